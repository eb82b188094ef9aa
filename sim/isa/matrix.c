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

DW_INLINE void rows_to_registers(const dw_matrix_rows *rows, uint32_t lane, size_t matrices,
                                 bool transpose, uint32_t *registers)
{
    const dw_cell low = dw_ldmatrix_cell(lane, 0, transpose);
    const dw_cell high = dw_ldmatrix_cell(lane, 1, transpose);
    const uint16_t *lows = &rows->elements[low.row * MATRIX_ROWS + low.col];
    const uint16_t *highs = &rows->elements[high.row * MATRIX_ROWS + high.col];
#pragma GCC unroll 4
    for (size_t matrix = 0; matrix < matrices; matrix++) {
        const size_t first = matrix * MATRIX_ROWS * MATRIX_ROWS;
        uint32_t word = lows[first] | (uint32_t)highs[first] << 16;
        if (!transpose) { /* the halves are neighbours, and hosts are little-endian */
            memcpy(&word, &lows[first], sizeof word);
        }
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

/* A meeting's qualifiers. */
static uint64_t form_of(uint32_t matrices, bool transpose)
{
    return matrices * 2 + transpose;
}

static size_t rows_of(const dw_meeting *meeting)
{
    return meeting->qualifiers / 2 * MATRIX_ROWS;
}

DW_INLINE dw_place locate_row(const dw_warp *warp, size_t lane, const char *what)
{
    return dw_locate(&warp->lanes[lane], warp->isa->rows[lane],
                     (dw_demand){what, ROW_BYTES, ROW_BYTES, DW_SPACE_OWN_SHARED});
}

DW_INLINE void deal(const dw_warp *warp, size_t matrices, bool transpose)
{
    const dw_matrix_rows *rows = &warp->isa->loaded;
    const dw_thread *lanes = warp->lanes;
#pragma GCC unroll 4
    for (uint32_t lane = 0; lane < DW_WARP_SIZE; lane++) {
        if (lanes[lane].operands != NULL) {
            rows_to_registers(rows, lane, matrices, transpose, lanes[lane].operands);
        }
    }
}

static void load_rows(dw_warp *warp, size_t rows)
{
    static const dw_access load = {.kind = DW_READ};
    const dw_run *run = warp->cta->cluster->run;
    for (size_t lane = 0; lane < rows; lane++) {
        const dw_place place = locate_row(warp, lane, "an `ldmatrix` row");
        DW_OBSERVE(run, lane_access, &warp->lanes[lane], &place, DW_BANK_MATRIX);
        dw_touch(&warp->lanes[lane], &place, &load);
        memcpy(&warp->isa->loaded.elements[lane * MATRIX_ROWS], place.host, ROW_BYTES);
    }
    /* Turing faults on a bad address even in a lane that supplies no row. */
    for (size_t lane = rows; run->target->sm == 75 && lane < DW_WARP_SIZE; lane++) {
        locate_row(warp, lane, "on sm_75, even an unused `ldmatrix` row");
    }
}

static void complete_ldmatrix(dw_warp *warp, const dw_meeting *meeting)
{
    dw_require_full_warp(warp, meeting);
    load_rows(warp, rows_of(meeting));
    /* With constants, a lane's share is a few moves. */
    if (meeting->qualifiers == form_of(MOST_MATRICES, false)) {
        deal(warp, MOST_MATRICES, false);
    } else if (meeting->qualifiers == form_of(MOST_MATRICES, true)) {
        deal(warp, MOST_MATRICES, true);
    } else {
        deal(warp, meeting->qualifiers / 2, meeting->qualifiers % 2 != 0);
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
    dw_tray_of(self)->rows[self->lane] = row;
    const uint64_t callers = DW_CALLERS(self);
    if (dw_fits_own_stack(self, registers) && !dw_watches_stack(self)) {
        dw_meet(self, &ldmatrix, form_of(matrices, transpose), DW_FULL_MASK, callers, registers);
        return;
    }
    dw_meet(self, &ldmatrix, form_of(matrices, transpose), DW_FULL_MASK, callers, NULL);
    dw_access_registers(self, registers, matrices * sizeof *registers, DW_WRITE);
    rows_to_registers(&self->warp->isa->loaded, self->lane, matrices, transpose, registers);
}

/* A row counts as written by the lane that gives its address. */
static void complete_stmatrix(dw_warp *warp, const dw_meeting *meeting)
{
    static const dw_access store = {.kind = DW_WRITE};
    dw_require_full_warp(warp, meeting);
    for (size_t lane = 0; lane < rows_of(meeting); lane++) {
        const dw_place place = locate_row(warp, lane, "an `stmatrix` row");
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
    dw_tray *tray = dw_tray_of(self);
    tray->rows[self->lane] = row;
    registers_to_rows(registers, self->lane, matrices, transpose, &tray->given);
    dw_meet(self, &stmatrix, form_of(matrices, transpose), DW_FULL_MASK, DW_CALLERS(self), NULL);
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
