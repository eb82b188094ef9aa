/* cuda::pipeline for a thread and for a block, and the memcpy_async of cooperative groups. */
#include "program.cuh"

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda/pipeline>

namespace cg = cooperative_groups;

constexpr int threads = 64;
constexpr int stages = 2;
constexpr int steps = 5;

#pragma nv_diag_suppress static_var_with_dynamic_init

__global__ void for_a_thread(const float *in, float *out)
{
    __shared__ float tiles[stages][threads];
    auto pipe = cuda::make_pipeline();
    float sum = 0;
    for (int step = 0, fetched = 0; step < steps; step++) {
        for (; fetched < steps && fetched < step + stages; fetched++) {
            pipe.producer_acquire();
            cuda::memcpy_async(&tiles[fetched % stages][threadIdx.x],
                               &in[fetched * threads + threadIdx.x], sizeof(float), pipe);
            pipe.producer_commit();
        }
        pipe.consumer_wait();
        __syncthreads();
        sum = sum * 0.75F + tiles[step % stages][threads - 1 - threadIdx.x];
        __syncthreads();
        pipe.consumer_release();
    }
    out[threadIdx.x] = sum;
}

__global__ void for_a_block(const float *in, float *out)
{
    __shared__ float tiles[stages][threads];
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, stages> state;
    const cg::thread_block block = cg::this_thread_block();
    auto pipe = cuda::make_pipeline(block, &state);
    float sum = 0;
    for (int step = 0, fetched = 0; step < steps; step++) {
        for (; fetched < steps && fetched < step + stages; fetched++) {
            pipe.producer_acquire();
            cuda::memcpy_async(block, tiles[fetched % stages], &in[fetched * threads],
                               sizeof tiles[0], pipe);
            pipe.producer_commit();
        }
        pipe.consumer_wait();
        sum = sum / 3 + tiles[step % stages][(threadIdx.x * 7) % threads];
        pipe.consumer_release();
    }
    out[threadIdx.x] = sum;
}

__global__ void with_roles(const float *in, float *out)
{
    __shared__ float tiles[stages][32];
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, stages> state;
    const bool produces = threadIdx.x < 32;
    auto pipe = cuda::make_pipeline(cg::this_thread_block(), &state,
                                    produces ? cuda::pipeline_role::producer
                                             : cuda::pipeline_role::consumer);
    float sum = 0;
    for (int step = 0; step < steps; step++) {
        if (produces) {
            pipe.producer_acquire();
            cuda::memcpy_async(&tiles[step % stages][threadIdx.x], &in[step * 32 + threadIdx.x],
                               sizeof(float), pipe);
            pipe.producer_commit();
        } else {
            pipe.consumer_wait();
            sum = sqrtf(fabsf(sum)) + tiles[step % stages][(threadIdx.x + step) % 32];
            pipe.consumer_release();
        }
    }
    out[threadIdx.x] = sum;
}

__global__ void for_a_group(const float *in, float *out, int count)
{
    extern __shared__ float tile[];
    const cg::thread_block block = cg::this_thread_block();
    cg::memcpy_async(block, tile, in + 1, count * sizeof(float));
    cg::wait(block);
    out[threadIdx.x] = tile[count - 1 - threadIdx.x] * tile[threadIdx.x];
}

int main()
{
    const buffer<float> in(steps * threads, random_float);
    const buffer<float> out(threads);
    for_a_thread<<<1, threads>>>(in.data(), out.data());
    out.print("a thread's pipeline");
    for_a_block<<<1, threads>>>(in.data(), out.data());
    out.print("a block's pipeline");
    with_roles<<<1, threads>>>(in.data(), out.data());
    out.print("producers and consumers");
    for_a_group<<<1, threads, 201 * sizeof(float)>>>(in.data(), out.data(), 201);
    out.print("a group's copy");
}
