/* Execution contexts. A switch saves only the registers that a call preserves. Machines other
 * than x86-64 and AArch64, and builds with DW_PORTABLE_FIBERS, use ucontext. */
#ifndef DW_ENGINE_FIBER_H
#define DW_ENGINE_FIBER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__has_feature)
#define DW_HAS_FEATURE(feature) __has_feature(feature)
#else
#define DW_HAS_FEATURE(feature) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || DW_HAS_FEATURE(address_sanitizer)
#define DW_UNDER_ASAN
#elif defined(__SANITIZE_THREAD__) || DW_HAS_FEATURE(thread_sanitizer)
#define DW_UNDER_TSAN
#endif

typedef struct dw_fiber {
    void *context;
#if defined(DW_UNDER_ASAN)
    const void *stack;
    size_t stack_bytes;
#elif defined(DW_UNDER_TSAN)
    void *sanitizer;
#endif
} dw_fiber;

/* Prepares a fiber to run `entry`, which must call dw_fiber_started first and never return. */
void dw_fiber_create(dw_fiber *fiber, uint8_t *stack, size_t stack_bytes, void (*entry)(void));

/* Saves the running context in `from`, and continues `to`. */
void dw_context_switch(void **from, void *to);

#if defined(DW_UNDER_ASAN) || defined(DW_UNDER_TSAN)

/* Lets the calling pthread's own stack take part in switches. */
void dw_fiber_adopt(dw_fiber *fiber);
void dw_fiber_started(void);
void dw_fiber_destroy(dw_fiber *fiber);

/* With `forever`, `from` will not be continued. */
void dw_fiber_switch(dw_fiber *from, const dw_fiber *to, bool forever);

#else

static inline void dw_fiber_adopt(dw_fiber *fiber)
{
    (void)fiber;
}

static inline void dw_fiber_started(void)
{
}

static inline void dw_fiber_destroy(dw_fiber *fiber)
{
    (void)fiber;
}

static inline void dw_fiber_switch(dw_fiber *from, const dw_fiber *to, bool forever)
{
    (void)forever;
    dw_context_switch(&from->context, to->context);
}

#endif

#endif
