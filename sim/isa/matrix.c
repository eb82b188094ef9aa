/* Moving fragments. PTX ISA: ldmatrix, stmatrix, movmatrix. sim/tensor has the layouts. */
#include "isa/matrix.h"

#include <string.h>

#include "isa/instruction.h"
#include "tensor/layout.h"

enum { MATRIX_ROWS = 8, ROW_BYTES = 16, MOST_MATRICES = 4 };

void dw_require_full_warp(const dw_warp *warp, const dw_meeting *meeting)
{
    if (meeting->arrived != DW_FULL_MASK) {
        const dw_subject missing = dw_name_bits("lane", ~meeting->arrived);
        dw_fail(dw_first_lane(warp, meeting), DW_KIND_DIVERGENCE,
                "`%s` needs all 32 lanes, and %s of warp %u %s", meeting->collective->name,
                missing.phrase.text, warp->index,
                dw_verb(&missing, "has exited or does not exist", "have exited or do not exist"));
    }
}

typedef struct matrix_call {
    uint32_t matrices;
    bool transpose;
    dw_address row;
    uint32_t registers[MOST_MATRICES];
} matrix_call;

/* The matrices as they lie in memory, one below another. */
typedef struct matrix_rows {
    uint16_t elements[DW_WARP_SIZE][MATRIX_ROWS];
} matrix_rows;

static void rows_to_registers(const matrix_rows *rows, bool transpose, dw_warp *warp)
{
    for (uint32_t lane = 0; lane < DW_WARP_SIZE; lane++) {
        matrix_call *call = warp->lanes[lane].operands;
        const dw_cell low = dw_ldmatrix_cell(lane, 0, transpose);
        const dw_cell high = dw_ldmatrix_cell(lane, 1, transpose);
        for (uint32_t matrix = 0; matrix < call->matrices; matrix++) {
            const uint32_t top = matrix * MATRIX_ROWS;
            call->registers[matrix] = rows->elements[top + low.row][low.col] |
                                      (uint32_t)rows->elements[top + high.row][high.col] << 16;
        }
    }
}

static void registers_to_rows(const dw_warp *warp, bool transpose, matrix_rows *rows)
{
    for (uint32_t lane = 0; lane < DW_WARP_SIZE; lane++) {
        const matrix_call *call = warp->lanes[lane].operands;
        const dw_cell low = dw_ldmatrix_cell(lane, 0, transpose);
        const dw_cell high = dw_ldmatrix_cell(lane, 1, transpose);
        for (uint32_t matrix = 0; matrix < call->matrices; matrix++) {
            const uint32_t top = matrix * MATRIX_ROWS;
            rows->elements[top + low.row][low.col] = (uint16_t)call->registers[matrix];
            rows->elements[top + high.row][high.col] = (uint16_t)(call->registers[matrix] >> 16);
        }
    }
}

static dw_place locate_row(dw_thread *thread, const char *what)
{
    const matrix_call *call = thread->operands;
    return dw_locate(thread, call->row,
                     (dw_demand){what, ROW_BYTES, ROW_BYTES, DW_SPACE_OWN_SHARED});
}

static void complete_ldmatrix(dw_warp *warp, const dw_meeting *meeting)
{
    dw_require_full_warp(warp, meeting);
    const matrix_call *form = warp->lanes[0].operands;
    matrix_rows rows = {{{0}}};
    for (uint32_t lane = 0; lane < DW_WARP_SIZE; lane++) {
        dw_thread *thread = &warp->lanes[lane];
        if (lane < form->matrices * MATRIX_ROWS) {
            const dw_place place = locate_row(thread, "an `ldmatrix` row");
            DW_OBSERVE(thread->cluster->run, lane_access, thread, &place, DW_BANK_MATRIX);
            dw_touch(thread, &place, &(dw_access){.kind = DW_READ});
            memcpy(rows.elements[lane], place.host, ROW_BYTES);
        } else if (warp->cta->cluster->run->target->sm == 75) {
            /* Turing faults on a bad address even in a lane that supplies no row. */
            locate_row(thread, "on sm_75, even an unused `ldmatrix` row");
        }
    }
    rows_to_registers(&rows, form->transpose, warp);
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
    matrix_call call = {matrices, transpose, row, {0}};
    dw_meet(self, &ldmatrix, 0, DW_FULL_MASK, DW_CALLERS(self), &call);
    dw_access_registers(self, registers, matrices * sizeof *registers, DW_WRITE);
    memcpy(registers, call.registers, matrices * sizeof *registers);
}

/* A row counts as written by the lane that gives its address. */
static void complete_stmatrix(dw_warp *warp, const dw_meeting *meeting)
{
    dw_require_full_warp(warp, meeting);
    const matrix_call *form = warp->lanes[0].operands;
    matrix_rows rows = {{{0}}};
    registers_to_rows(warp, form->transpose, &rows);
    for (uint32_t lane = 0; lane < form->matrices * MATRIX_ROWS; lane++) {
        const dw_place place = locate_row(&warp->lanes[lane], "an `stmatrix` row");
        DW_OBSERVE(warp->cta->cluster->run, lane_access, &warp->lanes[lane], &place,
                   DW_BANK_MATRIX);
        dw_touch(&warp->lanes[lane], &place, &(dw_access){.kind = DW_WRITE});
        memcpy(place.host, rows.elements[lane], ROW_BYTES);
    }
    dw_part(warp, meeting, false);
}

void dw_op_stmatrix(const dw_site *site, uint32_t matrices, bool transpose, dw_address row,
                    const uint32_t *registers)
{
    static const dw_collective stmatrix = {"stmatrix", complete_stmatrix, false};
    dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return;
    }
    dw_require_sm(self, 90, stmatrix.name);
    matrix_call call = {matrices, transpose, row, {0}};
    dw_access_registers(self, registers, matrices * sizeof *registers, DW_READ);
    memcpy(call.registers, registers, matrices * sizeof *registers);
    dw_meet(self, &stmatrix, 0, DW_FULL_MASK, DW_CALLERS(self), &call);
}

static void complete_movmatrix(dw_warp *warp, const dw_meeting *meeting)
{
    dw_require_full_warp(warp, meeting);
    matrix_rows rows = {{{0}}};
    registers_to_rows(warp, false, &rows);
    rows_to_registers(&rows, true, warp);
    dw_part(warp, meeting, false);
}

uint32_t dw_op_movmatrix(const dw_site *site, uint32_t fragment)
{
    static const dw_collective movmatrix = {"movmatrix", complete_movmatrix, false};
    dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return 0;
    }
    matrix_call call = {.matrices = 1, .registers = {fragment}};
    dw_meet(self, &movmatrix, 0, DW_FULL_MASK, DW_CALLERS(self), &call);
    return call.registers[0];
}
