/* What every instruction begins with. */
#ifndef DW_ISA_INSTRUCTION_H
#define DW_ISA_INSTRUCTION_H

#include "engine/address.h"
#include "engine/blame.h"
#include "engine/callers.h"
#include "engine/cluster.h"
#include "engine/events.h"
#include "engine/probe.h"
#include "engine/scheduler.h"
#include "engine/stepper.h"
#include "isa/state.h"

void dw_called_outside_kernel(const dw_site *site);

/* The calling thread, which has begun a step. NULL, after a report, if host code is calling. */
static inline dw_thread *dw_enter(const dw_site *site)
{
    dw_thread *self = dw_current;
    if (__builtin_expect(self == NULL, 0)) {
        dw_called_outside_kernel(site);
        return NULL;
    }
    dw_step(self, dw_where_site(site));
    return self;
}

/* The same for an instruction that only computes, and so may run on a pretended answer. */
static inline dw_thread *dw_enter_pure(const dw_site *site)
{
    if (__builtin_expect(dw_is_probing(dw_current), 0)) {
        dw_probe_passes_step(dw_current);
        return dw_current;
    }
    return dw_enter(site);
}

/* In an instruction that the kernel has called: the bottom of the kernel's frames, if they hold
 * all its state. They do where it has hooks, since it is then not optimised. */
#define DW_KERNEL_FRAMES(self)                                                                     \
    (dw_is_unoptimised((self)->cluster->run->kernel) ? __builtin_dwarf_cfa() : NULL)

/* Ends the launch if a kernel is calling this host function. */
void dw_require_host(const char *function, const void *return_address);

_Noreturn void dw_lacks(const dw_thread *self, uint32_t sm, const char *feature);

/* Ends the launch unless the target is at least `sm`. `feature` is spelt as in PTX. */
static inline void dw_require_sm(const dw_thread *self, uint32_t sm, const char *feature)
{
    if (self->cluster->run->target->sm < sm) {
        dw_lacks(self, sm, feature);
    }
}

static inline void dw_require_scope(const dw_thread *self, dw_scope scope)
{
    if (scope == DW_SCOPE_CLUSTER) {
        dw_require_sm(self, 90, ".cluster");
    }
}

/* Checks an array that stands for registers. The kernel may keep it anywhere. */
void dw_access_registers(dw_thread *self, const void *registers, size_t bytes, dw_access_kind kind);

/* Whether 16 bytes from there are on the thread's stack. Unless that is watched, they need no
 * check. */
static inline bool dw_fits_own_stack(const dw_thread *self, const void *registers)
{
    const uintptr_t bottom = self->stack_floor - DW_STACK_RESERVE;
    return (uintptr_t)registers - bottom <= self->stack_top - bottom - 16;
}

extern const dw_exit_handlers dw_isa_exit_handlers;

#endif
