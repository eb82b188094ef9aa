/* trap, assert and printf. */
#include "isa/debug.h"

#include "engine/grid.h"
#include "isa/instruction.h"

/* A cluster that has printed this much waits for its turn and writes it out. */
enum { MOST_BUFFERED_BYTES = 1024 * 1024 };

void dw_op_trap(const dw_site *site)
{
    const dw_thread *self = dw_enter(site);
    if (self != NULL) {
        dw_fail(self, DW_KIND_TRAP, "the kernel trapped");
    }
}

/* The file and line are for the GPU, which has no sites. */
void dw_op_assert_fail(const dw_site *site, const char *condition, const char *file, uint32_t line)
{
    (void)file;
    (void)line;
    const dw_thread *self = dw_enter(site);
    if (self != NULL) {
        dw_fail(self, DW_KIND_ASSERT, "assertion `%s` failed", condition);
    }
}

void dw_op_printf(const dw_site *site, const char *format, ...)
{
    const dw_thread *self = dw_enter(site);
    if (self == NULL || self->cluster->run->muted) {
        return;
    }
    dw_cluster *cluster = self->cluster;
    va_list arguments;
    va_start(arguments, format);
    dw_text_vappend(&cluster->output, format, arguments);
    va_end(arguments);
    dw_after_printing(cluster);
}

void dw_after_printing(dw_cluster *cluster)
{
    if (cluster->output.truncated) {
        dw_cluster_out_of_memory(cluster);
    }
    if (cluster->run->muted) {
        cluster->output.length = 0;
    } else if (cluster->output.length > MOST_BUFFERED_BYTES) {
        dw_flush_output(cluster);
    }
}
