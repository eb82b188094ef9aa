/* The reader's own CUDA program, which the README calls app.cu. */
__global__ void reverse(int *out)
{
    __shared__ int row[64];
    row[threadIdx.x] = (int)threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = row[63 - threadIdx.x];
}

int main()
{
    int *out = nullptr;
    int first = 0;
    cudaMalloc(&out, 64 * sizeof *out);
    reverse<<<1, 64>>>(out);
    cudaMemcpy(&first, out, sizeof first, cudaMemcpyDeviceToHost);
    return first == 63 ? 0 : 1;
}
