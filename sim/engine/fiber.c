#include "engine/fiber.h"

#include <string.h>

#define ASM_FUNCTION(name, body)                                                                   \
    __asm__(".pushsection .text\n.p2align 4\n.globl " name "\n.hidden " name "\n.type " name       \
            ", %function\n" name ":\n" body ".size " name ", .-" name "\n.popsection\n")

#if defined(__x86_64__) && !defined(DW_PORTABLE_FIBERS)

ASM_FUNCTION("dw_context_switch",
             "push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
             "mov %rsp, (%rdi)\n"
             "mov %rsi, %rsp\n"
             "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
             "ret\n");

/* The undefined return address ends a debugger's backtrace. */
ASM_FUNCTION("dw_context_start",
             ".cfi_startproc\n.cfi_undefined rip\ncall *%rbx\nud2\n.cfi_endproc\n");

#define HAS_ASSEMBLY
enum { FRAME_WORDS = 7, ENTRY_WORD = 4, RETURN_WORD = 6 };

#elif defined(__aarch64__) && !defined(DW_PORTABLE_FIBERS)

ASM_FUNCTION("dw_context_switch", "stp x19, x20, [sp, #-160]!\n"
                                  "stp x21, x22, [sp, #16]; stp x23, x24, [sp, #32]\n"
                                  "stp x25, x26, [sp, #48]; stp x27, x28, [sp, #64]\n"
                                  "stp x29, x30, [sp, #80]\n"
                                  "stp d8, d9, [sp, #96]; stp d10, d11, [sp, #112]\n"
                                  "stp d12, d13, [sp, #128]; stp d14, d15, [sp, #144]\n"
                                  "mov x2, sp; str x2, [x0]\n"
                                  "mov sp, x1\n"
                                  "ldp x21, x22, [sp, #16]; ldp x23, x24, [sp, #32]\n"
                                  "ldp x25, x26, [sp, #48]; ldp x27, x28, [sp, #64]\n"
                                  "ldp x29, x30, [sp, #80]\n"
                                  "ldp d8, d9, [sp, #96]; ldp d10, d11, [sp, #112]\n"
                                  "ldp d12, d13, [sp, #128]; ldp d14, d15, [sp, #144]\n"
                                  "ldp x19, x20, [sp], #160\n"
                                  "ret\n");

ASM_FUNCTION("dw_context_start",
             ".cfi_startproc\n.cfi_undefined x30\nblr x19\nbrk #0\n.cfi_endproc\n");

#define HAS_ASSEMBLY
enum { FRAME_WORDS = 20, ENTRY_WORD = 0, RETURN_WORD = 11 };

#endif

#ifdef HAS_ASSEMBLY

void dw_context_start(void);

/* Lays out the frame that dw_context_switch pops. */
static void *create_context(uint8_t *stack, size_t stack_bytes, void (*entry)(void))
{
    uintptr_t *frame = (uintptr_t *)(void *)(stack + stack_bytes) - FRAME_WORDS;
    memset(frame, 0, FRAME_WORDS * sizeof *frame);
    frame[ENTRY_WORD] = (uintptr_t)entry;
    frame[RETURN_WORD] = (uintptr_t)dw_context_start;
    return frame;
}

#else

#include <ucontext.h>

void dw_context_switch(void **from, void *to)
{
    ucontext_t saved;
    *from = &saved;
    (void)swapcontext(&saved, to);
}

static void *create_context(uint8_t *stack, size_t stack_bytes, void (*entry)(void))
{
    ucontext_t *context = (ucontext_t *)(void *)(stack + stack_bytes) - 1;
    (void)getcontext(context);
    context->uc_link = NULL;
    context->uc_stack = (stack_t){.ss_sp = stack, .ss_size = stack_bytes - sizeof *context};
    makecontext(context, entry, 0);
    return context;
}

#endif

#if defined(DW_UNDER_ASAN)

#include <pthread.h>
#include <sanitizer/asan_interface.h>

static void announce(dw_fiber *fiber, const uint8_t *stack, size_t stack_bytes)
{
    fiber->stack = stack;
    fiber->stack_bytes = stack_bytes;
}

void dw_fiber_adopt(dw_fiber *fiber)
{
    static _Thread_local void *stack;
    static _Thread_local size_t stack_bytes;
    pthread_attr_t attributes;
    if (stack == NULL && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        (void)pthread_attr_getstack(&attributes, &stack, &stack_bytes);
        (void)pthread_attr_destroy(&attributes);
    }
    announce(fiber, stack, stack_bytes);
}

void dw_fiber_started(void)
{
    __sanitizer_finish_switch_fiber(NULL, NULL, NULL);
}

/* Frames that never returned have left their red zones behind. */
void dw_fiber_destroy(dw_fiber *fiber)
{
    __asan_unpoison_memory_region(fiber->stack, fiber->stack_bytes);
}

void dw_fiber_switch(dw_fiber *from, const dw_fiber *to, bool forever)
{
    void *fake_stack = NULL;
    __sanitizer_start_switch_fiber(forever ? NULL : &fake_stack, to->stack, to->stack_bytes);
    dw_context_switch(&from->context, to->context);
    __sanitizer_finish_switch_fiber(fake_stack, NULL, NULL);
}

#elif defined(DW_UNDER_TSAN)

#include <sanitizer/tsan_interface.h>

static void announce(dw_fiber *fiber, const uint8_t *stack, size_t stack_bytes)
{
    (void)stack;
    (void)stack_bytes;
    fiber->sanitizer = __tsan_create_fiber(0);
}

void dw_fiber_adopt(dw_fiber *fiber)
{
    fiber->sanitizer = __tsan_get_current_fiber();
}

void dw_fiber_started(void)
{
}

void dw_fiber_destroy(dw_fiber *fiber)
{
    __tsan_destroy_fiber(fiber->sanitizer);
}

void dw_fiber_switch(dw_fiber *from, const dw_fiber *to, bool forever)
{
    (void)forever;
    void *context = to->context;
    __tsan_switch_to_fiber(to->sanitizer, 0);
    dw_context_switch(&from->context, context);
}

#else

static void announce(dw_fiber *fiber, const uint8_t *stack, size_t stack_bytes)
{
    (void)fiber;
    (void)stack;
    (void)stack_bytes;
}

#endif

void dw_fiber_create(dw_fiber *fiber, uint8_t *stack, size_t stack_bytes, void (*entry)(void))
{
    announce(fiber, stack, stack_bytes);
    fiber->context = create_context(stack, stack_bytes, entry);
}
