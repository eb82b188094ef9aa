/* Chooses the vector path, and gives it the floating-point environment that it needs. */
#include "tensor/vector.h"

#ifdef __x86_64__

#include "tensor/avx2.h"

#include <cpuid.h>

/* MXCSR with every exception masked and nothing flushed. */
enum { TO_NEAREST = 0x1F80, TOWARD_ZERO = 0x7F80 };

static uint64_t exchange_environment(uint32_t wanted)
{
    const uint32_t before = _mm_getcsr();
    _mm_setcsr(wanted);
    return before;
}

static uint64_t enter(void)
{
    return exchange_environment(TOWARD_ZERO);
}

static void leave(uint64_t environment)
{
    _mm_setcsr((uint32_t)environment);
}

static void add(const dw_float_format *format, uint32_t *sums, const uint32_t *addends,
                uint32_t count)
{
    const uint64_t environment = exchange_environment(TO_NEAREST);
    dw_avx2_add(format, sums, addends, count);
    leave(environment);
}

static const dw_vector_path *chosen_path;

/* cpuid is slow, above all in a virtual machine, so it is asked once. */
__attribute__((constructor)) static void choose_path(void)
{
    static const dw_vector_path avx2 = {"AVX2", dw_avx2_decode, enter, leave, dw_avx2_compute, add};
    unsigned unused = 0;
    unsigned features = 0;
    __builtin_cpu_init();
    __get_cpuid(1, &unused, &unused, &features, &unused);
    if (__builtin_cpu_supports("avx2") && (features & bit_F16C)) {
        chosen_path = &avx2;
    }
}

const dw_vector_path *dw_host_vector_path(void)
{
    return chosen_path;
}

#elif defined(__aarch64__)

#include "tensor/neon.h"

const dw_vector_path *dw_host_vector_path(void)
{
    return &dw_neon_path;
}

#else

const dw_vector_path *dw_host_vector_path(void)
{
    return NULL;
}

#endif
