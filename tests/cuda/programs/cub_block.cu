/* CUB's warp and block algorithms, on whole and partial tiles. */
#include "program.cuh"

#include <cub/block/block_histogram.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

constexpr int threads = 96;
constexpr int items = 4;
constexpr int tile = threads * items;

template <cub::BlockScanAlgorithm Algorithm>
__global__ void scan(const float *in, float *out, int valid)
{
    using load = cub::BlockLoad<float, threads, items, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
    using scanner = cub::BlockScan<float, threads, Algorithm>;
    using store = cub::BlockStore<float, threads, items, cub::BLOCK_STORE_TRANSPOSE>;
    __shared__ union {
        typename load::TempStorage loading;
        typename scanner::TempStorage scanning;
        typename store::TempStorage storing;
    } room;
    float values[items];
    load(room.loading).Load(in, values, valid, 0.0F);
    __syncthreads();
    scanner(room.scanning).ExclusiveSum(values, values);
    __syncthreads();
    store(room.storing).Store(out, values, valid);
}

template <cub::BlockReduceAlgorithm Algorithm>
__global__ void reduce(const float *in, float *out, int valid)
{
    using reducer = cub::BlockReduce<float, threads, Algorithm>;
    __shared__ typename reducer::TempStorage room;
    const float sum = reducer(room).Sum(in[threadIdx.x], valid);
    if (threadIdx.x == 0) {
        *out = sum;
    }
}

__global__ void sort_by_digits(const float *in, float *out)
{
    using sorter = cub::BlockRadixSort<float, threads, items, int>;
    __shared__ sorter::TempStorage room;
    float keys[items];
    int origins[items] = {0, 1, 2, 3};
    cub::LoadDirectBlocked(threadIdx.x, in, keys);
    sorter(room).SortDescendingBlockedToStriped(keys, origins);
    keys[0] += static_cast<float>(origins[1]);
    cub::StoreDirectStriped<threads>(threadIdx.x, out, keys);
}

__global__ void sort_by_merging(const float *in, float *out)
{
    using sorter = cub::BlockMergeSort<float, 64, items>;
    __shared__ sorter::TempStorage room;
    float keys[items];
    cub::LoadDirectBlocked(threadIdx.x, in, keys);
    sorter(room).Sort(keys, [](float a, float b) { return a < b; });
    cub::StoreDirectBlocked(threadIdx.x, out, keys);
}

template <cub::BlockHistogramAlgorithm Algorithm>
__global__ void histogram(const float *in, float *out)
{
    using counter = cub::BlockHistogram<unsigned char, threads, items, threads, Algorithm>;
    __shared__ typename counter::TempStorage room;
    __shared__ unsigned bins[threads];
    unsigned char samples[items];
    for (int i = 0; i < items; i++) {
        samples[i] = __float_as_uint(in[threadIdx.x * items + i]) % threads;
    }
    counter(room).Histogram(samples, bins);
    __syncthreads();
    out[threadIdx.x] = static_cast<float>(bins[threadIdx.x]);
}

/* A width that is no power of two goes through shared memory instead of shuffles. */
template <int Width> __global__ void within_a_warp(const float *in, float *out)
{
    __shared__ typename cub::WarpScan<float, Width>::TempStorage scanning;
    __shared__ typename cub::WarpReduce<float, Width>::TempStorage reducing;
    cub::WarpScan<float, Width>(scanning).InclusiveSum(in[threadIdx.x], out[threadIdx.x]);
    const float sum = cub::WarpReduce<float, Width>(reducing).Sum(in[threadIdx.x]);
    if (threadIdx.x == 0) {
        out[Width] = sum;
    }
}

int main()
{
    const buffer<float> in(tile, random_float);
    const buffer<float> out(tile);
    scan<cub::BLOCK_SCAN_RAKING><<<1, threads>>>(in.data(), out.data(), tile);
    out.print("raking scan");
    scan<cub::BLOCK_SCAN_WARP_SCANS><<<1, threads>>>(in.data(), out.data(), tile - 35);
    out.print("scan by warps");
    reduce<cub::BLOCK_REDUCE_RAKING><<<1, threads>>>(in.data(), out.data(), 70);
    reduce<cub::BLOCK_REDUCE_WARP_REDUCTIONS><<<1, threads>>>(in.data(), out.data() + 1, 41);
    out.print("reductions");
    sort_by_digits<<<1, threads>>>(in.data(), out.data());
    out.print("radix sort");
    sort_by_merging<<<1, 64>>>(in.data(), out.data());
    out.print("merge sort");
    histogram<cub::BLOCK_HISTO_ATOMIC><<<1, threads>>>(in.data(), out.data());
    histogram<cub::BLOCK_HISTO_SORT><<<1, threads>>>(in.data(), out.data() + threads);
    out.print("histograms");
    within_a_warp<32><<<1, 32>>>(in.data(), out.data());
    within_a_warp<19><<<1, 19>>>(in.data(), out.data() + 40);
    out.print("warp algorithms");
}
