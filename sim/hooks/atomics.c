/* -fsanitize=thread turns the host language's atomics into calls. Host code that shares a file
 * with kernels needs them to work; in a kernel they are refused. */
#include "hooks/hooks.h"

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming,bugprone-macro-parentheses,readability-non-const-parameter)

/* The strongest order serves for all. */
#define ATOMIC_HOOK(type, name, parameters, result)                                                \
    DW_HOOK(type name parameters)                                                                  \
    {                                                                                              \
        dw_hook_host_atomic(__builtin_return_address(0));                                          \
        result;                                                                                    \
    }
#define ORDER int order __attribute__((unused))
#define ORDERS ORDER, int failure_order __attribute__((unused))

#define UPDATE_HOOK(bits, name, builtin)                                                           \
    ATOMIC_HOOK(uint##bits##_t, __tsan_atomic##bits##_##name,                                      \
                (volatile uint##bits##_t * at, uint##bits##_t value, ORDER),                       \
                return builtin(at, value, __ATOMIC_SEQ_CST))

#define COMPARE_HOOK(bits, name)                                                                   \
    ATOMIC_HOOK(                                                                                   \
        int, __tsan_atomic##bits##_##name,                                                         \
        (volatile uint##bits##_t * at, uint##bits##_t * expected, uint##bits##_t value, ORDERS),   \
        return __atomic_compare_exchange_n(at, expected, value, false, __ATOMIC_SEQ_CST,           \
                                           __ATOMIC_SEQ_CST))

#define ATOMIC_HOOKS(bits)                                                                         \
    ATOMIC_HOOK(uint##bits##_t, __tsan_atomic##bits##_load,                                        \
                (const volatile uint##bits##_t *at, ORDER),                                        \
                return __atomic_load_n(at, __ATOMIC_SEQ_CST))                                      \
    ATOMIC_HOOK(void, __tsan_atomic##bits##_store,                                                 \
                (volatile uint##bits##_t * at, uint##bits##_t value, ORDER),                       \
                __atomic_store_n(at, value, __ATOMIC_SEQ_CST))                                     \
    ATOMIC_HOOK(                                                                                   \
        uint##bits##_t, __tsan_atomic##bits##_compare_exchange_val,                                \
        (volatile uint##bits##_t * at, uint##bits##_t expected, uint##bits##_t value, ORDERS),     \
        return __sync_val_compare_and_swap(at, expected, value))                                   \
    COMPARE_HOOK(bits, compare_exchange_strong)                                                    \
    COMPARE_HOOK(bits, compare_exchange_weak)                                                      \
    UPDATE_HOOK(bits, exchange, __atomic_exchange_n)                                               \
    UPDATE_HOOK(bits, fetch_add, __atomic_fetch_add)                                               \
    UPDATE_HOOK(bits, fetch_sub, __atomic_fetch_sub)                                               \
    UPDATE_HOOK(bits, fetch_and, __atomic_fetch_and)                                               \
    UPDATE_HOOK(bits, fetch_or, __atomic_fetch_or)                                                 \
    UPDATE_HOOK(bits, fetch_xor, __atomic_fetch_xor)                                               \
    UPDATE_HOOK(bits, fetch_nand, __atomic_fetch_nand)

ATOMIC_HOOKS(8)
ATOMIC_HOOKS(16)
ATOMIC_HOOKS(32)
ATOMIC_HOOKS(64)
ATOMIC_HOOK(void, __tsan_atomic_thread_fence, (ORDER), __atomic_thread_fence(__ATOMIC_SEQ_CST))
ATOMIC_HOOK(void, __tsan_atomic_signal_fence, (ORDER), __atomic_signal_fence(__ATOMIC_SEQ_CST))

// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming,bugprone-macro-parentheses,readability-non-const-parameter)
