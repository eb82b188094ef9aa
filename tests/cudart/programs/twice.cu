__device__ int result;

__global__ void set_twice(int value)
{
    result = 2 * value;
}

int twice(int value)
{
    set_twice<<<1, 1>>>(value);
    cudaMemcpyFromSymbol(&value, result, sizeof value);
    return value;
}
