/* Measures what a warp's access to shared memory costs on a GPU.
 *
 *     nvcc -arch=sm_90a bench/banks.cu -o banks && ./banks < PATTERNS
 *
 * A line of input is an instruction's name, its bytes for each lane, any number, and each lane's
 * element, or `-` for a lane that takes no part. The output is the same with that number replaced
 * by the cycles that one instruction takes while 32 warps keep the unit busy. */
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

enum { LANES = 32, WARPS = 32, ROUNDS = 64, UNROLL = 16, ROW_BYTES = 128, SHARED_BYTES = 40960 };
enum instruction { LD, ST, ATOM, LDMATRIX, STMATRIX, CP_ASYNC };

struct pattern {
    int32_t elements[LANES];
};

template <int Bytes> __device__ uint32_t load(uint32_t at)
{
    uint32_t a = 0, b = 0, c = 0, d = 0;
    if (Bytes == 1)
        asm volatile("ld.volatile.shared.u8 %0, [%1];" : "=r"(a) : "r"(at));
    if (Bytes == 2)
        asm volatile("ld.volatile.shared.u16 %0, [%1];" : "=r"(a) : "r"(at));
    if (Bytes == 4)
        asm volatile("ld.volatile.shared.u32 %0, [%1];" : "=r"(a) : "r"(at));
    if (Bytes == 8)
        asm volatile("ld.volatile.shared.v2.u32 {%0,%1}, [%2];" : "=r"(a), "=r"(b) : "r"(at));
    if (Bytes == 16)
        asm volatile("ld.volatile.shared.v4.u32 {%0,%1,%2,%3}, [%4];"
                     : "=r"(a), "=r"(b), "=r"(c), "=r"(d)
                     : "r"(at));
    return a ^ b ^ c ^ d;
}

template <int Bytes> __device__ void store(uint32_t at, uint32_t value)
{
    if (Bytes == 1)
        asm volatile("st.volatile.shared.u8 [%0], %1;" ::"r"(at), "r"(value));
    if (Bytes == 2)
        asm volatile("st.volatile.shared.u16 [%0], %1;" ::"r"(at), "r"(value));
    if (Bytes == 4)
        asm volatile("st.volatile.shared.u32 [%0], %1;" ::"r"(at), "r"(value));
    if (Bytes == 8)
        asm volatile("st.volatile.shared.v2.u32 [%0], {%1,%1};" ::"r"(at), "r"(value));
    if (Bytes == 16)
        asm volatile("st.volatile.shared.v4.u32 [%0], {%1,%1,%1,%1};" ::"r"(at), "r"(value));
}

template <instruction Op, int Bytes>
__device__ uint32_t access(uint32_t at, uint32_t value, const uint8_t *source)
{
    uint32_t a = 0, b = 0, c = 0, d = 0;
    if (Op == LD)
        a = load<Bytes>(at);
    if (Op == ST)
        store<Bytes>(at, value);
    if (Op == ATOM)
        asm volatile("atom.shared.add.u32 %0, [%1], %2;" : "=r"(a) : "r"(at), "r"(value));
    if (Op == LDMATRIX)
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                     : "=r"(a), "=r"(b), "=r"(c), "=r"(d)
                     : "r"(at));
    if (Op == STMATRIX)
        asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1,%1,%1,%1};" ::"r"(at),
                     "r"(value));
    if constexpr (Op == CP_ASYNC)
        asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(at), "l"(source),
                     "n"(Bytes));
    return a ^ b ^ c ^ d;
}

/* `zero` keeps the assembler from seeing that every round does the same. */
template <instruction Op, int Bytes>
__global__ void time_accesses(pattern lanes, uint32_t zero, const uint8_t *source, uint32_t *out)
{
    __shared__ __align__(ROW_BYTES) uint8_t memory[SHARED_BYTES];
    const uint32_t lane = threadIdx.x % LANES;
    const int32_t element = lanes.elements[lane];
    uint32_t at = (uint32_t)__cvta_generic_to_shared(memory) + element * Bytes;
    uint32_t sum = 0;
    __syncthreads();
    const uint32_t start = clock();
#pragma unroll 1
    for (int round = 0; round < ROUNDS && element >= 0; round++, at += zero) {
#pragma unroll
        for (int i = 0; i < UNROLL; i++)
            sum ^= access<Op, Bytes>(at + i * ROW_BYTES, lane, source + lane * Bytes);
    }
    asm volatile("cp.async.wait_all;" ::: "memory");
    out[1 + threadIdx.x] = sum;
    __syncthreads();
    out[0] = clock() - start;
}

struct form {
    const char *name;
    int bytes;
    void (*kernel)(pattern, uint32_t, const uint8_t *, uint32_t *);
};

/* clang-format off */
#define FORM(name, op, bytes) {name, bytes, time_accesses<op, bytes>}
static const form forms[] = {
    FORM("ld", LD, 1), FORM("ld", LD, 2), FORM("ld", LD, 4), FORM("ld", LD, 8), FORM("ld", LD, 16),
    FORM("st", ST, 1), FORM("st", ST, 2), FORM("st", ST, 4), FORM("st", ST, 8), FORM("st", ST, 16),
    FORM("atom", ATOM, 4), FORM("ldmatrix", LDMATRIX, 16), FORM("stmatrix", STMATRIX, 16),
    FORM("cp.async", CP_ASYNC, 4), FORM("cp.async", CP_ASYNC, 8), FORM("cp.async", CP_ASYNC, 16)};
/* clang-format on */

static void fail(const char *problem)
{
    fprintf(stderr, "banks: %s\n", problem);
    exit(EXIT_FAILURE);
}

static const form *find_form(const char *name, int bytes)
{
    for (const form &each : forms)
        if (strcmp(each.name, name) == 0 && each.bytes == bytes)
            return &each;
    fail("there is no such instruction");
    return nullptr;
}

static pattern read_pattern()
{
    pattern lanes;
    for (int32_t &element : lanes.elements) {
        char word[16];
        if (scanf("%15s", word) != 1)
            fail("a line has too few lanes");
        element = word[0] == '-' ? -1 : atoi(word);
    }
    return lanes;
}

/* The second run finds its code and data in the caches. */
static double measure(const form *chosen, const pattern &lanes, uint8_t *source, uint32_t *out)
{
    for (int run = 0; run < 2; run++)
        chosen->kernel<<<1, WARPS * LANES>>>(lanes, 0, source, out);
    uint32_t cycles = 0;
    const cudaError_t error = cudaMemcpy(&cycles, out, sizeof cycles, cudaMemcpyDeviceToHost);
    if (error != cudaSuccess)
        fail(cudaGetErrorString(error));
    return (double)cycles / (WARPS * ROUNDS * UNROLL);
}

int main()
{
    uint8_t *source = nullptr;
    uint32_t *out = nullptr;
    if (cudaMalloc(&source, LANES * 16) != cudaSuccess ||
        cudaMalloc(&out, (1 + WARPS * LANES) * sizeof *out) != cudaSuccess)
        fail("there is no GPU");
    char name[16];
    int bytes = 0;
    while (scanf("%15s %d %*s", name, &bytes) == 2) {
        const pattern lanes = read_pattern();
        printf("%s %d %.2f", name, bytes, measure(find_form(name, bytes), lanes, source, out));
        for (const int32_t element : lanes.elements)
            element < 0 ? printf(" -") : printf(" %d", element);
        putchar('\n');
    }
    return EXIT_SUCCESS;
}
