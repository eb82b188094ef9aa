/* Local memory. Its frames grow up from the bottom of a thread's stack, toward the host's own, so
 * that an address needs little checking and is the same under every C compiler. */
#include <string.h>

#include "engine/pages.h"
#include "isa/instruction.h"
#include "ptx/runtime/thread.h"

/* Between two frames, so that a small overrun of one does not reach the next. */
enum { GAP_BYTES = 16 };

/* Ends the launch unless the emulator, and one more of the kernel's functions, still fit. */
static uint8_t *take(const dw_rt_thread *c, const dw_thread *self, uint64_t bytes,
                     uint32_t alignment)
{
    const uintptr_t top = c->frame != NULL ? (uintptr_t)c->frame->bytes + c->frame->size + GAP_BYTES
                                           : (uintptr_t)self->stack->bottom;
    const uintptr_t start = (top + alignment - 1) & ~(uintptr_t)(alignment - 1);
    const uintptr_t limit = (uintptr_t)__builtin_frame_address(0) - DW_STACK_RESERVE -
                            dw_translation_of(self->cluster->run->kernel)->spill_bytes;
    if (start > limit || bytes > limit - start) {
        dw_stack_overflow(self);
    }
    return memset((void *)start, DW_POISON, bytes);
}

uint8_t *dw_rt_enter(dw_rt_thread *c, const dw_site *site, dw_rt_frame *frame, uint64_t bytes,
                     uint32_t alignment)
{
    *frame = (dw_rt_frame){c->frame, take(c, dw_enter_pure(site), bytes, alignment), bytes};
    c->frame = frame;
    return frame->bytes;
}

uint64_t dw_rt_stacksave(const dw_rt_thread *c)
{
    return (uintptr_t)c->frame->bytes + c->frame->size - c->local_window;
}

uint64_t dw_rt_alloca(dw_rt_thread *c, const dw_site *site, uint64_t bytes, uint32_t alignment)
{
    const uint8_t *start = take(c, dw_enter(site), bytes, alignment);
    c->frame->size = (size_t)(start - c->frame->bytes) + bytes;
    return (uintptr_t)start - c->local_window;
}

void dw_rt_stackrestore(dw_rt_thread *c, const dw_site *site, uint64_t saved, uint64_t fixed_bytes)
{
    const uint64_t size = c->local_window + saved - (uintptr_t)c->frame->bytes;
    if (size < fixed_bytes || size > c->frame->size) {
        dw_rt_crash(site, "`stackrestore` is given a value that no live `stacksave` of this "
                          "function gave");
    }
    c->frame->size = size;
}
