#include "isa/instruction.h"

#include "isa/state.h"
#include "isa/wgmma_registers.h"

__attribute__((cold, noinline)) void dw_called_outside_kernel(const dw_site *site)
{
    dw_diagnoses diagnoses = {0};
    dw_diagnose(&diagnoses, DW_KIND_OUTSIDE_KERNEL, dw_where_site(site),
                "host code calls a device function");
    (void)dw_publish_host_findings(&diagnoses);
}

void dw_require_host(const char *function, const void *return_address)
{
    if (dw_current != NULL) {
        dw_step(dw_current, dw_where_called(return_address));
        dw_fail(dw_current, DW_KIND_UNSUPPORTED, "%s is a host function, and a kernel calls it",
                function);
    }
}

/* Otherwise a kernel that calls exit would leave only the clean launches before it on record. */
__attribute__((destructor)) static void report_exit_from_kernel(void)
{
    const dw_thread *self = dw_current;
    if (self != NULL) {
        dw_current = NULL;
        const dw_kernel *kernel = self->cluster->run->kernel;
        dw_diagnoses diagnoses = {0};
        dw_diagnose(&diagnoses, DW_KIND_UNSUPPORTED, dw_where_site(&kernel->site),
                    "kernel `%s` calls exit, which ends the program: use dw_trap", kernel->name);
        (void)dw_publish_host_findings(&diagnoses);
    }
}

void dw_lacks(const dw_thread *self, uint32_t sm, const char *feature)
{
    dw_fail(self, DW_KIND_TARGET, "`%s` needs sm_%u, and the target is sm_%u", feature, sm,
            self->cluster->run->target->sm);
}

void dw_access_registers(dw_thread *self, const void *registers, size_t bytes, dw_access_kind kind)
{
    if (dw_is_on_own_stack(self, (uintptr_t)registers, bytes)) {
        dw_touch_stack(self, registers, bytes, kind, self->where);
        return;
    }
    const dw_demand demand = {"an operand", bytes, bytes < sizeof(uint32_t) ? 1 : sizeof(uint32_t),
                              kind == DW_READ ? DW_SPACE_ANY : DW_SPACE_WRITABLE};
    const dw_place place = dw_locate(self, dw_address_of_pointer(registers), demand);
    dw_touch(self, &place, &(dw_access){.kind = kind});
}

static void warp_exited(dw_warp *warp)
{
    dw_warpgroups_after_exit(warp);
    dw_barriers_after_exit(warp->cta);
    dw_cluster_barrier_after_exit(warp->cta->cluster);
}

static void cta_exited(dw_cta *cta)
{
    dw_remote_stores_after_exit(cta);
    dw_mbarriers_after_exit(cta);
    dw_copies_after_exit(cta);
    dw_bulk_groups_after_exit(cta);
}

const dw_exit_handlers dw_isa_exit_handlers = {warp_exited, cta_exited};
