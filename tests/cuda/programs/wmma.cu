/* nvcuda::wmma: a tiled product for each input type, with an epilogue on the fragments. */
#include "program.cuh"

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <mma.h>

using namespace nvcuda;

constexpr int size = 64;

template <int M, int N, int K, class Element, class Stored, class Sum, class LayoutOfB>
__global__ void multiply(const Stored *a, const Stored *b, Sum *c)
{
    __shared__ alignas(32) Stored staged[M * size];
    const int top = blockIdx.y * M;
    const int left = blockIdx.x * N;
    for (int i = threadIdx.x; i < M * size; i += blockDim.x) {
        staged[i] = a[top * size + i];
    }
    __syncthreads();
    wmma::fragment<wmma::accumulator, M, N, K, Sum> sums;
    wmma::load_matrix_sync(sums, &c[top * size + left], size, wmma::mem_row_major);
    for (int k = 0; k < size; k += K) {
        wmma::fragment<wmma::matrix_a, M, N, K, Element, wmma::row_major> of_a;
        wmma::fragment<wmma::matrix_b, M, N, K, Element, LayoutOfB> of_b;
        const bool by_rows = std::is_same_v<LayoutOfB, wmma::row_major>;
        wmma::load_matrix_sync(of_a, &staged[k], size);
        wmma::load_matrix_sync(of_b, &b[by_rows ? k * size + left : left * size + k], size);
        wmma::mma_sync(sums, of_a, of_b, sums);
    }
    for (int i = 0; i < sums.num_elements; i++) {
        sums.x[i] = sums.x[i] * static_cast<Sum>(i + 1);
    }
    __syncwarp();
    wmma::store_matrix_sync(&c[top * size + left], sums, size, wmma::mem_row_major);
}

template <int M, int N, int K, class Element, class Stored, class Sum, class LayoutOfB>
static void try_form(const char *label, float scale = 1)
{
    const auto draw = [scale] { return random_float() * scale; };
    const buffer<Stored> a(size * size, draw);
    const buffer<Stored> b(size * size, draw);
    const buffer<Sum> c(size * size, draw);
    multiply<M, N, K, Element, Stored, Sum, LayoutOfB>
        <<<dim3(size / N, size / M), 32>>>(a.data(), b.data(), c.data());
    c.print(label);
}

int main()
{
    try_form<16, 16, 16, half, half, float, wmma::col_major>("f16 to f32");
    try_form<32, 8, 16, half, half, half, wmma::col_major>("f16 to f16");
    try_form<8, 32, 16, nv_bfloat16, nv_bfloat16, float, wmma::row_major>("bf16");
    try_form<16, 16, 8, wmma::precision::tf32, float, float, wmma::row_major>("tf32");
    try_form<16, 16, 16, signed char, signed char, int, wmma::col_major>("s8", 127);
    try_form<8, 8, 4, double, double, double, wmma::col_major>("f64");
}
