/* Chooses the language support and the back end. Not for direct use.
 *
 * An API macro reaches its back end through DW_OP(name, operands...) or, with compile-time
 * qualifiers, DW_OPQ(name, (qualifiers...), operands...); DW_OP0 and DW_OPQ0 take no operands.
 * The emulator gets the site and the qualifiers as arguments, the GPU as template arguments. */
#ifndef DRYWARP_DETAIL_BACKEND_H
#define DRYWARP_DETAIL_BACKEND_H

#include <drywarp/detail/forms.h>

#define DW_LIST(...) __VA_ARGS__
#define DW_JOIN_EXPANDED(a, b) a##b
#define DW_JOIN(a, b) DW_JOIN_EXPANDED(a, b)
/* A variable name that nested API calls cannot shadow. */
#define DW_UNIQUE DW_JOIN(dw_operand_, __COUNTER__)
#define DW_MAYBE_UNUSED __attribute__((unused))

/* An expression that compiles only if the condition is a constant, and true. */
#define DW_REQUIRE(condition, message)                                                             \
    ((void)__extension__({                                                                         \
        DW_STATIC_ASSERT(condition, message);                                                      \
        0;                                                                                         \
    }))
#define DW_IS_BETWEEN(value, low, high) ((int)(value) >= (int)(low) && (int)(value) <= (int)(high))
#define DW_IS(value, constant) ((int)(value) == (int)(constant))
#define DW_REQUIRE_SCOPE(scope)                                                                    \
    DW_REQUIRE(DW_IS_BETWEEN(scope, DW_SCOPE_CTA, DW_SCOPE_SYS),                                   \
               "the scope must be a DW_SCOPE_ constant")

#define DW_DECLARE_MAXNREG_KERNEL(name, registers)                                                 \
    DW_STATIC_ASSERT(DW_IS_BETWEEN(registers, 24, 255),                                            \
                     "a thread starts with 24 to 255 registers");                                  \
    DW_DECLARE_KERNEL(name)

#ifdef __cplusplus
#include <drywarp/detail/language_cxx.h>
#else
#include <drywarp/detail/language_c.h>
#endif

#ifdef __CUDACC__
#include <drywarp_hw.cuh>
#else
#include <drywarp/detail/sim.h>
#endif

#endif
