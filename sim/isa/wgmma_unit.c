#include "isa/wgmma_unit.h"

#include <string.h>

dw_wgmma_unit *dw_unit_of(const dw_warp *warp)
{
    dw_wgmma_unit **unit = &dw_warpgroups_of(warp->cta)->units[dw_group_index(warp)];
    if (*unit == NULL) {
        *unit = dw_cluster_take_lines(warp->cta->cluster, sizeof **unit);
    }
    return *unit;
}

static dw_accumulators *obtain_accumulators(dw_cluster *cluster, dw_wgmma_unit *unit, uint32_t n)
{
    const uint32_t strips = n / DW_PANEL_LINES;
    dw_accumulators *fresh = unit->spare_accumulators[strips - 1];
    if (fresh == NULL) {
        fresh = dw_cluster_take_lines(cluster, sizeof *fresh + strips * sizeof *fresh->strips);
    }
    unit->spare_accumulators[strips - 1] = fresh->next_spare;
    fresh->strip_count = strips;
    fresh->holders = DW_WARPGROUP_SIZE;
    return fresh;
}

void dw_accumulators_release(const dw_warp *warp, dw_accumulators *accumulators)
{
    if (--accumulators->holders == 0) {
        dw_accumulators **spares =
            &dw_unit_of(warp)->spare_accumulators[accumulators->strip_count - 1];
        accumulators->next_spare = *spares;
        *spares = accumulators;
    }
}

dw_wgmma *dw_wgmma_enqueue(const dw_warp *warp, const dw_wgmma_operands *operands)
{
    dw_cluster *cluster = warp->cta->cluster;
    dw_wgmma_unit *unit = dw_unit_of(warp);
    dw_wgmma *wgmma = unit->spares != NULL ? unit->spares : dw_cluster_take(cluster, sizeof *wgmma);
    unit->spares = wgmma->next;
    wgmma->next = NULL;
    wgmma->operands = *operands;
    wgmma->serial = ++unit->issued;
    wgmma->group = dw_wgmma_state_of(warp)->commits + 1;
    wgmma->waiters = 0;
    wgmma->is_computed = false;
    if (operands->accumulators == NULL) {
        wgmma->operands.accumulators = obtain_accumulators(cluster, unit, operands->variant.n);
    }
    *(unit->oldest != NULL ? &unit->newest->next : &unit->oldest) = wgmma;
    unit->newest = wgmma;
    return wgmma;
}

void dw_wgmma_compute(dw_wgmma_unit *unit, dw_wgmma *wgmma, const uint8_t *window)
{
    const dw_wgmma_operands *operands = &wgmma->operands;
    dw_accumulators *d = operands->accumulators;
    const dw_wgmma_matrix a = dw_matrix_a(operands);
    const dw_wgmma_matrix b = dw_matrix_b(operands);
    for (uint32_t row = 0; !operands->a_in_registers && row < DW_WGMMA_M; row += DW_PANEL_LINES) {
        dw_wgmma_read_panel(&a, row / DW_PANEL_LINES, window, &wgmma->a[row]);
    }
    if (!operands->scale_d) {
        memset(d->strips, 0, d->strip_count * sizeof *d->strips);
    }
    dw_wgmma_multiply(&operands->variant, wgmma->a, &b, window, d->strips, &unit->workspace);
    wgmma->is_computed = true;
}

static void retire(dw_wgmma_unit *unit, uint32_t all_warps)
{
    while (unit->oldest != NULL && unit->oldest->waiters == all_warps) {
        dw_wgmma *done = unit->oldest;
        unit->oldest = done->next;
        done->next = unit->spares;
        unit->spares = done;
    }
}

bool dw_wgmma_complete(const dw_warp *warp, uint32_t newest)
{
    dw_wgmma_unit *unit = dw_unit_of(warp);
    dw_wgmma_warp *own = dw_wgmma_state_of(warp);
    const uint32_t before = own->completed;
    for (dw_wgmma *wgmma = unit->oldest; wgmma != NULL && wgmma->group + newest <= own->commits;
         wgmma = wgmma->next) {
        if (!wgmma->is_computed) {
            dw_wgmma_compute(unit, wgmma, warp->cta->window);
        }
        wgmma->waiters |= 1U << warp->index;
        own->completed = wgmma->serial > before ? wgmma->serial : before;
    }
    retire(unit, dw_group_warps(warp));
    return own->completed != before;
}
