/* With twice.cu, a program of two files that uses CUDA before main starts and after it ends. */
#include <cstdio>

int twice(int value);

__device__ int seven;

__global__ void set_seven()
{
    seven = 7;
}

static struct scratch {
    void *memory = nullptr;
    scratch()
    {
        cudaMalloc(&memory, 64);
    }
    ~scratch()
    {
        cudaFree(memory);
    }
} kept;

int main()
{
    int value = 0;
    set_seven<<<1, 1>>>();
    cudaMemcpyFromSymbol(&value, seven, sizeof value);
    printf("%d %d\n", value, twice(value));
}
