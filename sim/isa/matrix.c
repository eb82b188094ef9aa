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

static inline void rows_to_registers(const dw_matrix_rows *rows, uint32_t lane, size_t matrices,
                                     bool transpose, uint32_t *registers)
{
    const dw_cell low = dw_ldmatrix_cell(lane, 0, transpose);
    const dw_cell high = dw_ldmatrix_cell(lane, 1, transpose);
    const uint16_t *lows = &rows->elements[low.row * MATRIX_ROWS + low.col];
    const uint16_t *highs = &rows->elements[high.row * MATRIX_ROWS + high.col];
#pragma GCC unroll 4
    for (size_t matrix = 0; matrix < matrices; matrix++) {
        const size_t first = matrix * MATRIX_ROWS * MATRIX_ROWS;
        const uint32_t word = lows[first] | (uint32_t)highs[first] << 16;
        memcpy(&registers[matrix], &word, sizeof word);
    }
}

static void registers_to_rows(const uint32_t *registers, uint32_t lane, size_t matrices,
                              bool transpose, dw_matrix_rows *rows)
{
    const dw_cell low = dw_ldmatrix_cell(lane, 0, transpose);
    const dw_cell high = dw_ldmatrix_cell(lane, 1, transpose);
    for (size_t matrix = 0; matrix < matrices; matrix++) {
        uint16_t *first = &rows->elements[matrix * MATRIX_ROWS * MATRIX_ROWS];
        first[low.row * MATRIX_ROWS + low.col] = (uint16_t)registers[matrix];
        first[high.row * MATRIX_ROWS + high.col] = (uint16_t)(registers[matrix] >> 16);
    }
}

/* A lane brings the address of its row, and a meeting's qualifiers count the matrices. */
static inline dw_place locate_row(const dw_thread *thread, const char *what)
{
    return dw_locate(thread, *(const dw_address *)thread->operands,
                     (dw_demand){what, ROW_BYTES, ROW_BYTES, DW_SPACE_OWN_SHARED});
}

static void complete_ldmatrix(dw_warp *warp, const dw_meeting *meeting)
{
    static const dw_access load = {.kind = DW_READ};
    dw_require_full_warp(warp, meeting);
    const dw_run *run = warp->cta->cluster->run;
    const size_t rows = meeting->qualifiers * MATRIX_ROWS;
    for (size_t lane = 0; lane < rows; lane++) {
        dw_thread *thread = &warp->lanes[lane];
        const dw_place place = locate_row(thread, "an `ldmatrix` row");
        DW_OBSERVE(run, lane_access, thread, &place, DW_BANK_MATRIX);
        dw_touch(thread, &place, &load);
        memcpy(&warp->isa->loaded.elements[lane * MATRIX_ROWS], place.host, ROW_BYTES);
    }
    /* Turing faults on a bad address even in a lane that supplies no row. */
    for (size_t lane = rows; run->target->sm == 75 && lane < DW_WARP_SIZE; lane++) {
        locate_row(&warp->lanes[lane], "on sm_75, even an unused `ldmatrix` row");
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
    const dw_tray *tray = dw_tray_of(self);
    dw_meet(self, &ldmatrix, matrices, DW_FULL_MASK, DW_CALLERS(self), &row);
    if (!dw_are_plain_registers(self, registers)) {
        dw_access_registers(self, registers, matrices * sizeof *registers, DW_WRITE);
    }
    /* With constants, this is a few moves. */
    if (matrices != MOST_MATRICES) {
        rows_to_registers(&tray->loaded, self->lane, matrices, transpose, registers);
    } else if (transpose) {
        rows_to_registers(&tray->loaded, self->lane, MOST_MATRICES, true, registers);
    } else {
        rows_to_registers(&tray->loaded, self->lane, MOST_MATRICES, false, registers);
    }
}

/* A row counts as written by the lane that gives its address. */
static void complete_stmatrix(dw_warp *warp, const dw_meeting *meeting)
{
    static const dw_access store = {.kind = DW_WRITE};
    dw_require_full_warp(warp, meeting);
    for (size_t lane = 0; lane < meeting->qualifiers * MATRIX_ROWS; lane++) {
        const dw_place place = locate_row(&warp->lanes[lane], "an `stmatrix` row");
        DW_OBSERVE(warp->cta->cluster->run, lane_access, &warp->lanes[lane], &place,
                   DW_BANK_MATRIX);
        dw_touch(&warp->lanes[lane], &place, &store);
        memcpy(place.host, &warp->isa->given.elements[lane * MATRIX_ROWS], ROW_BYTES);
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
    dw_access_registers(self, registers, matrices * sizeof *registers, DW_READ);
    registers_to_rows(registers, self->lane, matrices, transpose, &dw_tray_of(self)->given);
    dw_meet(self, &stmatrix, matrices, DW_FULL_MASK, DW_CALLERS(self), &row);
}

static void complete_movmatrix(dw_warp *warp, const dw_meeting *meeting)
{
    dw_require_full_warp(warp, meeting);
    warp->isa->loaded = warp->isa->given;
    dw_part(warp, meeting, false);
}

uint32_t dw_op_movmatrix(const dw_site *site, uint32_t fragment)
{
    static const dw_collective movmatrix = {"movmatrix", complete_movmatrix, false};
    dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return 0;
    }
    dw_tray *tray = dw_tray_of(self);
    registers_to_rows(&fragment, self->lane, 1, false, &tray->given);
    dw_meet(self, &movmatrix, 0, DW_FULL_MASK, DW_CALLERS(self), NULL);
    rows_to_registers(&tray->loaded, self->lane, 1, true, &fragment);
    return fragment;
}
