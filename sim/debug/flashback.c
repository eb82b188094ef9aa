#include "debug/flashback.h"

#include <stdlib.h>
#include <string.h>

/* The debugger may call the program's functions on it. */
enum { ASIDE_STACK_BYTES = 64 * 1024 };

/* Work on threads' stacks, which is done from another. */
typedef struct errand {
    void (*work)(const struct errand *);
    dw_flashback *kept;
    void (*look)(void);
    dw_fiber caller;
    dw_fiber own;
} errand;

static _Thread_local errand *under_way;

static void errand_main(void)
{
    dw_fiber_started();
    under_way->work(under_way);
    dw_fiber_switch(&under_way->own, &under_way->caller, true);
}

static bool run_aside(errand job)
{
    uint8_t *stack = malloc(ASIDE_STACK_BYTES);
    if (stack == NULL) {
        return false;
    }
    under_way = &job;
    dw_fiber_create(&job.own, stack, ASIDE_STACK_BYTES, errand_main);
    dw_fiber_switch(&job.caller, &job.own, false);
    under_way = NULL;
    free(stack);
    return true;
}

static void copy_stack(const errand *job)
{
    dw_thread *thread = dw_current;
    uint8_t *context = job->caller.context;
    const size_t bytes = thread->stack_top - (uintptr_t)context;
    uint8_t *copy = malloc(bytes);
    if (copy != NULL) {
        memcpy(copy, context, bytes);
        *job->kept = (dw_flashback){thread, thread->where, thread->stack, context, bytes, copy};
    }
}

void dw_flashback_take(dw_flashback *kept)
{
    dw_flashback_release(kept);
    /* A sanitizer keeps state of its own for a stack, which cannot be put back. */
#if defined(DW_UNDER_ASAN) || defined(DW_UNDER_TSAN)
    (void)copy_stack;
#else
    (void)run_aside((errand){.work = copy_stack, .kept = kept});
#endif
}

static void trade_stacks(uint8_t *stack, uint8_t *copy, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++) {
        const uint8_t byte = stack[i];
        stack[i] = copy[i];
        copy[i] = byte;
    }
}

/* The errand itself may lie in the bytes that are traded, so it is read first. */
static void put_back(const errand *job)
{
    const dw_flashback kept = *job->kept;
    void (*look)(void) = job->look;
    dw_thread *running = dw_current;
    dw_stack *running_stack = running != NULL ? running->stack : NULL;
    const dw_thread present = *kept.thread;
    if (running != NULL) {
        running->fiber.context = job->caller.context;
        /* If it has inherited the stack, it had not started by then. */
        running->stack = running_stack != kept.stack ? running_stack : NULL;
    }
    kept.thread->fiber.context = kept.context;
    kept.thread->stack = kept.stack;
    kept.thread->where = kept.where;
    kept.thread->state = DW_THREAD_READY;
    dw_current = NULL;
    trade_stacks(kept.context, kept.copy, kept.bytes);
    look();
    trade_stacks(kept.context, kept.copy, kept.bytes);
    dw_current = running;
    *kept.thread = present;
    if (running != NULL) {
        running->stack = running_stack;
    }
}

void dw_flashback_show(dw_flashback *kept, void (*look)(void))
{
    if (!run_aside((errand){.work = put_back, .kept = kept, .look = look})) {
        look();
    }
}

void dw_flashback_release(dw_flashback *kept)
{
    free(kept->copy);
    *kept = (dw_flashback){0};
}
