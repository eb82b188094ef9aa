/* Cooperative groups: tiles, partitions, clusters and the grid. */
#include "program.cuh"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

constexpr int threads = 128;
constexpr int blocks = 4;

template <unsigned Size> __global__ void in_tiles(const uint32_t *in, uint32_t *out)
{
    const auto tile = cg::tiled_partition<Size>(cg::this_thread_block());
    const uint32_t own = in[threadIdx.x];
    uint32_t mixed = cg::reduce(tile, own, cg::plus<uint32_t>());
    mixed = mixed * 31 + cg::inclusive_scan(tile, own);
    mixed = mixed * 31 + tile.shfl(own, 3) + tile.any(own % 64 == 0);
    tile.sync();
    const float sum = cg::reduce(tile, static_cast<float>(own), cg::plus<float>());
    out[threadIdx.x] = mixed ^ __float_as_uint(sum);
}

__global__ void in_partitions(const uint32_t *in, uint32_t *out)
{
    const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    const uint32_t own = in[threadIdx.x];
    const cg::coalesced_group alike = cg::labeled_partition(warp, own % 5);
    out[threadIdx.x] = cg::reduce(alike, own, cg::greater<uint32_t>()) + alike.thread_rank() +
                       cg::exclusive_scan(cg::binary_partition(warp, own % 2 == 0), own);
}

__device__ void count_in_cluster(const uint32_t *in, uint32_t *out)
{
    __shared__ uint32_t bins[threads];
    const cg::cluster_group cluster = cg::this_cluster();
    const size_t index = cg::this_grid().thread_rank();
    bins[threadIdx.x] = 0;
    cluster.sync();
    const uint32_t own = in[index];
    atomicAdd(cluster.map_shared_rank(&bins[own % threads], own / threads % cluster.num_blocks()),
              own);
    cluster.barrier_wait(cluster.barrier_arrive());
    const uint32_t next = (cluster.block_rank() + 1) % cluster.num_blocks();
    out[index] = cluster.map_shared_rank(bins, next)[threadIdx.x];
    cluster.sync();
}

__global__ void __cluster_dims__(2, 1, 1) in_fixed_clusters(const uint32_t *in, uint32_t *out)
{
    count_in_cluster(in, out);
}

__global__ void in_chosen_clusters(const uint32_t *in, uint32_t *out)
{
    count_in_cluster(in, out);
}

__global__ void in_the_grid(uint32_t *values)
{
    const cg::grid_group grid = cg::this_grid();
    const size_t index = grid.thread_rank();
    for (size_t round = 1; round <= 3; round++) {
        const uint32_t other = values[(index + 77 * round) % grid.size()];
        grid.sync();
        values[index] = values[index] * 3 + other;
        grid.sync();
    }
}

static void launch_in_clusters_of_four(const uint32_t *in, uint32_t *out)
{
    cudaLaunchAttribute shape = {};
    shape.id = cudaLaunchAttributeClusterDimension;
    shape.val.clusterDim = {4, 1, 1};
    const cudaLaunchConfig_t config = {dim3(blocks), dim3(threads), 0, nullptr, &shape, 1};
    CHECK(cudaLaunchKernelEx(&config, in_chosen_clusters, in, out));
}

int main()
{
    const buffer<uint32_t> in(blocks * threads, random_word);
    const buffer<uint32_t> out(blocks * threads);
    in_tiles<8><<<1, threads>>>(in.data(), out.data());
    in_tiles<32><<<1, threads>>>(in.data(), out.data() + threads);
    out.print("tiles within a warp");
    in_tiles<64><<<1, threads>>>(in.data(), out.data());
    out.print("tiles of two warps");
    in_partitions<<<1, threads>>>(in.data(), out.data());
    out.print("partitions");
    in_fixed_clusters<<<blocks, threads>>>(in.data(), out.data());
    out.print("clusters of two");
    launch_in_clusters_of_four(in.data(), out.data());
    out.print("clusters of four");
    uint32_t *values = in.data();
    void *parameters[] = {&values};
    CHECK(cudaLaunchCooperativeKernel(reinterpret_cast<void *>(in_the_grid), blocks, threads,
                                      parameters));
    in.print("grid sync");
}
