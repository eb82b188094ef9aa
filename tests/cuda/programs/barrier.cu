/* cuda::barrier: phases, a completion function, memcpy_async, and a tensor copy. */
#include "program.cuh"

#include <cuda.h>
#include <cuda/barrier>
#include <cuda/ptx>

using block_barrier = cuda::barrier<cuda::thread_scope_block>;

constexpr int threads = 128;
constexpr int steps = 6;

#pragma nv_diag_suppress static_var_with_dynamic_init

/* The first warp produces, and the others consume. */
__global__ void hand_over(const uint32_t *in, uint32_t *out)
{
    __shared__ block_barrier full[2];
    __shared__ block_barrier empty[2];
    __shared__ uint32_t slots[2][32];
    if (threadIdx.x < 2) {
        init(&full[threadIdx.x], threads);
        init(&empty[threadIdx.x], threads);
    }
    __syncthreads();
    uint32_t sum = 0;
    for (int step = 0; step < steps; step++) {
        if (threadIdx.x < 32) {
            empty[step % 2].arrive_and_wait();
            slots[step % 2][threadIdx.x] = in[step * 32 + threadIdx.x];
            full[step % 2].arrive_and_wait();
        } else {
            empty[step % 2].wait(empty[step % 2].arrive());
            full[step % 2].arrive_and_wait();
            sum = sum * 31 + slots[step % 2][(threadIdx.x + step) % 32];
        }
    }
    out[blockIdx.x * threads + threadIdx.x] = sum;
}

struct add_up {
    uint32_t *values;
    uint32_t *total;

    __device__ void operator()() const
    {
        for (int i = 0; i < 32; i++) {
            *total += values[i];
        }
    }
};

__global__ void with_completion(const uint32_t *in, uint32_t *out)
{
    using summing_barrier = cuda::barrier<cuda::thread_scope_block, add_up>;
    __shared__ alignas(summing_barrier) char room[sizeof(summing_barrier)];
    __shared__ uint32_t values[32];
    __shared__ uint32_t total;
    if (threadIdx.x == 0) {
        total = 0;
        new (room) summing_barrier(32, add_up{values, &total});
    }
    __syncthreads();
    values[threadIdx.x] = in[threadIdx.x];
    reinterpret_cast<summing_barrier *>(room)->arrive_and_wait();
    out[threadIdx.x] = total + threadIdx.x;
}

/* The alignment decides between cp.async and a bulk copy. */
template <size_t Alignment> __global__ void copy_and_reverse(const uint32_t *in, uint32_t *out)
{
    __shared__ block_barrier landed;
    __shared__ alignas(16) uint32_t tile[4 * threads];
    if (threadIdx.x == 0) {
        init(&landed, threads);
    }
    __syncthreads();
    const size_t own = 4 * threadIdx.x;
    cuda::memcpy_async(&tile[own], &in[own], cuda::aligned_size_t<Alignment>(16), landed);
    landed.arrive_and_wait();
    out[threadIdx.x] = tile[4 * (threads - 1 - threadIdx.x) + threadIdx.x % 4];
}

__global__ void add_to_tile(const __grid_constant__ CUtensorMap map)
{
    namespace ptx = cuda::ptx;
    __shared__ alignas(128) uint32_t tile[4][32];
    __shared__ block_barrier landed;
    const int32_t corner[2] = {static_cast<int32_t>(blockIdx.x) * 32, 4};
    if (threadIdx.x == 0) {
        init(&landed, threads);
    }
    __syncthreads();
    if (threadIdx.x == 0) {
        ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, tile, &map, corner,
                                  cuda::device::barrier_native_handle(landed));
        landed.wait(cuda::device::barrier_arrive_tx(landed, 1, sizeof tile));
    } else {
        landed.arrive_and_wait();
    }
    tile[threadIdx.x / 32][threadIdx.x % 32] += threadIdx.x;
    ptx::fence_proxy_async(ptx::space_shared);
    __syncthreads();
    if (threadIdx.x == 0) {
        ptx::cp_async_bulk_tensor(ptx::space_global, ptx::space_shared, &map, corner, tile);
        ptx::cp_async_bulk_commit_group();
        ptx::cp_async_bulk_wait_group_read(ptx::n32_t<0>());
    }
}

static CUtensorMap map_of(uint32_t *matrix, cuuint64_t columns, cuuint64_t rows)
{
    void *entry = nullptr;
    CHECK(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &entry, 12000,
                                           cudaEnableDefault, nullptr));
    const cuuint64_t dims[] = {columns, rows};
    const cuuint64_t strides[] = {columns * sizeof *matrix};
    const cuuint32_t box[] = {32, 4};
    const cuuint32_t element_strides[] = {1, 1};
    CUtensorMap map;
    const CUresult result = reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(entry)(
        &map, CU_TENSOR_MAP_DATA_TYPE_UINT32, 2, matrix, dims, strides, box, element_strides,
        CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_NONE, CU_TENSOR_MAP_L2_PROMOTION_NONE,
        CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    std::printf("cuTensorMapEncodeTiled: %d\n", result);
    return map;
}

int main()
{
    const buffer<uint32_t> in(4 * threads, random_word);
    const buffer<uint32_t> out(2 * threads);
    hand_over<<<2, threads>>>(in.data(), out.data());
    out.print("two stages");
    with_completion<<<1, 32>>>(in.data(), out.data());
    out.print("a completion function");
    copy_and_reverse<4><<<1, threads>>>(in.data(), out.data());
    out.print("memcpy_async of words");
    copy_and_reverse<16><<<1, threads>>>(in.data(), out.data() + threads);
    out.print("memcpy_async of 16 bytes");
    add_to_tile<<<3, threads>>>(map_of(in.data(), 72, 7));
    in.print("tensor copies");
}
