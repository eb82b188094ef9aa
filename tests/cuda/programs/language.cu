/* CUDA C++ beyond straight-line code. It is also built with -G. */
#include "program.cuh"

#include <cassert>

constexpr int threads = 64;

__constant__ float weights[4] = {0.5F, -1.25F, 3, 7};
__device__ int primes[5] = {2, 3, 5, 7, 11};
__device__ int *later_primes = &primes[2];

struct shape {
    __device__ virtual float area(float size) const = 0;
};

struct square : shape {
    __device__ float area(float size) const override
    {
        return size * size;
    }
};

struct circle : shape {
    __device__ float area(float size) const override
    {
        return 3.14159F * size * size;
    }
};

struct span {
    double low, high;
    char tag;
};

__device__ __noinline__ span widened(span range, float by)
{
    return {range.low - by, range.high + by, static_cast<char>(range.tag + 1)};
}

__device__ __noinline__ int paths(int steps)
{
    return steps < 2 ? 1 : paths(steps - 1) + paths(steps - 2);
}

__global__ void with_calls(const float *in, float *out, span range)
{
    const square one;
    const circle other;
    const shape *shapes[] = {&one, &other};
    float recent[8];
    for (int i = 0; i < 8; i++) {
        recent[i] = in[(threadIdx.x + i) % threads] * weights[i % 4];
    }
    const int pick = __float_as_uint(in[threadIdx.x]) >> 8 & 7;
    assert(range.tag == 'a');
    range = widened(range, shapes[pick % 2]->area(recent[pick]));
    out[threadIdx.x] = static_cast<float>(range.high / range.low) +
                       static_cast<float>(paths(pick) + later_primes[pick % 3] + range.tag);
    if (threadIdx.x == 5) {
        printf("thread %u: %s %5.3f %lld %c\n", threadIdx.x, "has", out[5], -1LL << 40, range.tag);
    }
}

/* These functions of the math library use only operations that are exact. */
__global__ void with_mathematics(const float *in, double *out)
{
    const float x = in[threadIdx.x] * 100;
    out[threadIdx.x] = sin(static_cast<double>(x)) + exp(x / 50.0) + sqrt(fabs(x * 1.0)) + cosf(x) +
                       logf(fabsf(x)) + __float2ll_rd(x * 1e9F) % 1001;
}

__global__ void with_warps_and_atomics(const float *in, unsigned long long *out)
{
    __shared__ unsigned largest;
    if (threadIdx.x == 0) {
        largest = 0;
    }
    const int positive = __syncthreads_count(in[threadIdx.x] > 0);
    unsigned bits = __float_as_uint(in[threadIdx.x]);
    for (int distance = 16; distance > 0; distance /= 2) {
        bits = __brev(bits) + __shfl_xor_sync(0xFFFFFFFF, bits, distance);
    }
    atomicMax(&largest, bits);
    __syncthreads();
    atomicAdd(out, static_cast<unsigned long long>(largest) * positive);
    out[1 + threadIdx.x] = __ballot_sync(0xFFFFFFFF, bits % 3 == 0);
}

int main()
{
    const buffer<float> in(threads, random_float);
    const buffer<float> floats(threads);
    const buffer<double> doubles(threads);
    const buffer<unsigned long long> words(threads + 1);
    const float last_weight = 9.5F;
    CHECK(cudaMemcpyToSymbol(weights, &last_weight, sizeof last_weight, 3 * sizeof(float)));
    with_calls<<<1, threads>>>(in.data(), floats.data(), {-2, 5, 'a'});
    CHECK(cudaDeviceSynchronize());
    floats.print("calls");
    with_mathematics<<<1, threads>>>(in.data(), doubles.data());
    doubles.print("mathematics");
    with_warps_and_atomics<<<1, threads>>>(in.data(), words.data());
    words.print("warps and atomics");
}
