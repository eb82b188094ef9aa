/* The reduction of ../workloads.c. */
kernel void reduce(global const uint *numbers, global uint *out)
{
    local uint sums[THREADS];
    const uint cta = get_group_id(0);
    const uint thread = get_local_id(0);
    sums[thread] = numbers[cta * THREADS + thread];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint stride = THREADS / 2; stride > 0; stride /= 2) {
        if (thread < stride)
            sums[thread] += sums[thread + stride];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (thread == 0)
        out[cta] = sums[0];
}
