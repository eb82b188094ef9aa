/* Tensor-core instructions. PTX ISA: ldmatrix, mma. sim/tensor has the layouts and arithmetic. */
#include <string.h>

#include "engine/meeting.h"
#include "isa/instruction.h"
#include "tensor/layout.h"
#include "tensor/mma.h"

enum { MATRIX_ROWS = 8, ROW_BYTES = 16, MOST_MATRICES = 4, ACCUMULATORS = 4 };

static void require_full_warp(const dw_warp *warp, const dw_meeting *meeting)
{
    if (meeting->arrived != DW_FULL_MASK) {
        const dw_subject missing = dw_name_bits("lane", ~meeting->arrived);
        dw_fail(dw_first_lane(warp, meeting), DW_KIND_DIVERGENCE,
                "`%s` needs all 32 lanes, and %s of warp %u %s", meeting->collective->name,
                missing.phrase.text, warp->index,
                dw_verb(&missing, "has exited or does not exist", "have exited or do not exist"));
    }
}

typedef struct ldmatrix_call {
    uint32_t matrices;
    bool transpose;
    dw_address row;
    uint32_t registers[MOST_MATRICES];
} ldmatrix_call;

static void read_rows(const dw_warp *warp, uint32_t rows,
                      uint16_t elements[DW_WARP_SIZE][MATRIX_ROWS])
{
    /* Turing faults on a bad address even in a lane that supplies no row. */
    const uint32_t checked = warp->cta->cluster->run->target->sm == 75 ? DW_WARP_SIZE : rows;
    for (uint32_t lane = 0; lane < checked; lane++) {
        dw_thread *thread = &warp->lanes[lane];
        const ldmatrix_call *call = thread->operands;
        const char *what =
            lane < rows ? "an `ldmatrix` row" : "on sm_75, even an unused `ldmatrix` row";
        const dw_place place = dw_locate(
            thread, call->row, (dw_demand){what, ROW_BYTES, ROW_BYTES, DW_SPACE_OWN_SHARED});
        if (lane < rows) {
            dw_touch(thread, &place, &(dw_access){.kind = DW_READ});
            memcpy(elements[lane], place.host, ROW_BYTES);
        }
    }
}

static void complete_ldmatrix(dw_warp *warp, const dw_meeting *meeting)
{
    require_full_warp(warp, meeting);
    const ldmatrix_call *form = warp->lanes[0].operands;
    uint16_t elements[DW_WARP_SIZE][MATRIX_ROWS] = {{0}};
    read_rows(warp, form->matrices * MATRIX_ROWS, elements);
    for (uint32_t lane = 0; lane < DW_WARP_SIZE; lane++) {
        ldmatrix_call *call = warp->lanes[lane].operands;
        const dw_cell low = dw_ldmatrix_cell(lane, 0, form->transpose);
        const dw_cell high = dw_ldmatrix_cell(lane, 1, form->transpose);
        for (uint32_t matrix = 0; matrix < form->matrices; matrix++) {
            const uint32_t top = matrix * MATRIX_ROWS;
            call->registers[matrix] = elements[top + low.row][low.col] |
                                      (uint32_t)elements[top + high.row][high.col] << 16;
        }
    }
    dw_part(warp, meeting, false);
}

void dw_op_ldmatrix(const dw_site *site, uint32_t matrices, bool transpose, uint32_t *registers,
                    dw_address row)
{
    static const dw_collective ldmatrix = {"ldmatrix", complete_ldmatrix, false};
    dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return;
    }
    ldmatrix_call call = {matrices, transpose, row, {0}};
    dw_meet(self, &ldmatrix, 0, DW_FULL_MASK, DW_CALLERS(self), &call);
    dw_access_registers(self, registers, matrices * sizeof *registers, DW_WRITE);
    memcpy(registers, call.registers, matrices * sizeof *registers);
}

typedef struct mma_call {
    uint32_t a[4];
    uint32_t b[2];
    uint32_t accumulators[ACCUMULATORS];
} mma_call;

static void complete_mma(dw_warp *warp, const dw_meeting *meeting)
{
    require_full_warp(warp, meeting);
    dw_mma_inputs inputs;
    for (uint32_t lane = 0; lane < DW_WARP_SIZE; lane++) {
        const mma_call *call = warp->lanes[lane].operands;
        memcpy(inputs.a[lane], call->a, sizeof call->a);
        memcpy(inputs.b[lane], call->b, sizeof call->b);
        memcpy(inputs.c[lane], call->accumulators, sizeof call->accumulators);
    }
    uint32_t results[DW_WARP_SIZE][ACCUMULATORS];
    dw_mma_compute((dw_mma_form)meeting->qualifiers, warp->cta->cluster->run->target->sm, &inputs,
                   results);
    for (uint32_t lane = 0; lane < DW_WARP_SIZE; lane++) {
        mma_call *call = warp->lanes[lane].operands;
        memcpy(call->accumulators, results[lane], sizeof call->accumulators);
    }
    dw_part(warp, meeting, false);
}

static void read_registers(dw_thread *self, uint32_t *copy, const void *registers, uint32_t count)
{
    dw_access_registers(self, registers, count * sizeof *copy, DW_READ);
    memcpy(copy, registers, count * sizeof *copy);
}

void dw_op_mma(const dw_site *site, dw_mma_form form, float *d, const uint32_t *a,
               const uint32_t *b, const float *c)
{
    static const dw_collective mma = {"mma.sync", complete_mma, false};
    dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return;
    }
    const dw_mma_info *info = dw_mma_describe(form);
    dw_require_sm(self, info->min_sm, info->name);
    mma_call call = {{0}, {0}, {0}};
    read_registers(self, call.a, a, info->a_registers);
    read_registers(self, call.b, b, info->b_registers);
    read_registers(self, call.accumulators, c, ACCUMULATORS);
    dw_meet(self, &mma, form, DW_FULL_MASK, DW_CALLERS(self), &call);
    dw_access_registers(self, d, sizeof call.accumulators, DW_WRITE);
    memcpy(d, call.accumulators, sizeof call.accumulators);
}
