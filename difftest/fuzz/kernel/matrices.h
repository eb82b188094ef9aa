/* Matrix operations. c: the operand that is stored, or A, is the last fragment as it is. */
#ifndef FUZZ_MATRICES_H
#define FUZZ_MATRICES_H

#include "thread.h"

/* Registers, under the names that the tables of forms give their types. */
typedef union registers {
    chunk chunks[4];
    uint32_t F16[16];
    int32_t S32[16];
    float F32[16];
    double F64[8];
} registers;

#define FACTORS_F16 F16
#define FACTORS_S32 F16
#define FACTORS_F32 F16
#define FACTORS_F64 F64

/* a: the tile. b: the order of its rows. */
DW_DEVICE void load_matrices(thread *self, const fuzz_instruction *in)
{
    const uint32_t row = shared_at(self, chunk_in(self, in->a, in->b));
    chunk loaded = self->fragment;
    switch (in->form) {
    case 0: dw_ldmatrix_x1(loaded.words, row); break;
    case 1: dw_ldmatrix_x2(loaded.words, row); break;
    case 2: dw_ldmatrix_x4(loaded.words, row); break;
    case 3: dw_ldmatrix_x1_trans(loaded.words, row); break;
    case 4: dw_ldmatrix_x2_trans(loaded.words, row); break;
    default: dw_ldmatrix_x4_trans(loaded.words, row); break;
    }
    absorb_fragment(self, loaded);
}

DW_DEVICE void store_matrices(const thread *self, const fuzz_instruction *in)
{
    const uint32_t row = shared_at(self, chunk_in(self, in->a, in->b));
    const chunk stored = operand_of(self, in->c);
    switch (in->form) {
    case 0: dw_stmatrix_x1(row, stored.words); break;
    case 1: dw_stmatrix_x2(row, stored.words); break;
    case 2: dw_stmatrix_x4(row, stored.words); break;
    case 3: dw_stmatrix_x1_trans(row, stored.words); break;
    case 4: dw_stmatrix_x2_trans(row, stored.words); break;
    default: dw_stmatrix_x4_trans(row, stored.words); break;
    }
}

DW_DEVICE void draw_registers(const thread *self, registers *all, uint32_t chunks, uint32_t salt)
{
    for (uint32_t i = 0; i < chunks; i++) {
        all->chunks[i] = data_of(self, salt + i);
    }
}

DW_DEVICE void absorb_registers(thread *self, const registers *all, uint32_t chunks)
{
    for (uint32_t i = chunks; i > 0; i--) {
        absorb_fragment(self, all->chunks[i - 1]);
    }
}

#define MMA(name, m, k, layouts, d_type, a_type, b_type, c_type, ...)                              \
    case DW_MMA_##name:                                                                            \
        dw_mma_sync(DW_MMA_##name, d.d_type, a.FACTORS_##d_type, b.FACTORS_##d_type, c.c_type);    \
        break;

/* NOLINTNEXTLINE(readability-function-size): a case for each row of the table */
DW_DEVICE void multiply(thread *self, const fuzz_instruction *in)
{
    registers a;
    registers b;
    registers c;
    draw_registers(self, &a, 4, 1);
    draw_registers(self, &b, 2, 5);
    draw_registers(self, &c, 2, 7);
    a.chunks[0] = operand_of(self, in->c);
    registers d = a;
    switch (in->form) {
        DW_MMA_FORMS(MMA)
    default: break;
    }
    absorb_registers(self, &d, 2);
}

/* From the lowest bits: 10 of the start and 8 of each offset, in 16 bytes, and the swizzle. */
DW_DEVICE uint64_t descriptor_of(const thread *self, uint32_t packed)
{
    return dw_wgmma_descriptor(&self->shared->tiles[(size_t)(packed & 0x3FF) * 16],
                               (packed >> 10 & 0xFF) * 16, (packed >> 18 & 0xFF) * 16,
                               (dw_swizzle)(packed >> 26));
}

/* Two wgmma in a chain, the first of which may discard D. */
#define CHAIN(issue, form, n, d, a, modifiers)                                                     \
    (dw_wgmma_pin(d, 16), dw_wgmma_fence(),                                                        \
     issue(DW_WGMMA_##form, n, d, a, b, scale_d, modifiers),                                       \
     issue(DW_WGMMA_##form, n, d, a, b, true, modifiers), dw_wgmma_commit_group(),                 \
     dw_wgmma_wait_group(0), dw_wgmma_pin(d, 16))
#define WGMMA_SS(name, form, n, type, modifiers)                                                   \
    case FUZZ_##name:                                                                              \
        CHAIN(dw_wgmma_ss_explicit, form, n, d->type, a, modifiers);                               \
        break;
#define WGMMA_RS(name, form, n, type, modifiers)                                                   \
    case FUZZ_##name:                                                                              \
        CHAIN(dw_wgmma_rs_explicit, form, n, d->type, a.words,                                     \
              (modifiers) & ~DW_WGMMA_TRANSPOSE_A);                                                \
        break;

/* NOLINTNEXTLINE(readability-function-size): a case for each row of the table */
DW_DEVICE void multiply_shared(uint32_t row, registers *d, uint64_t a, uint64_t b, bool scale_d)
{
    switch (row) {
        FUZZ_WGMMAS(WGMMA_SS)
    default: break;
    }
}

/* NOLINTNEXTLINE(readability-function-size): a case for each row of the table */
DW_DEVICE void multiply_registers(uint32_t row, registers *d, chunk a, uint64_t b, bool scale_d)
{
    dw_wgmma_pin(a.words, 4);
    switch (row) {
        FUZZ_WGMMAS(WGMMA_RS)
    default: break;
    }
}

/* a, b: the descriptors. d: scale-d. */
DW_DEVICE void multiply_in_warpgroup(thread *self, const fuzz_instruction *in)
{
    const uint64_t b = descriptor_of(self, in->b);
    registers d;
    draw_registers(self, &d, 4, 1);
    if (in->op == FUZZ_WGMMA_SS) {
        multiply_shared(in->form, &d, descriptor_of(self, in->a), b, in->d != 0);
    } else {
        multiply_registers(in->form, &d, operand_of(self, in->c), b, in->d != 0);
    }
    absorb_registers(self, &d, 4);
}

DW_DEVICE void run_matrix(thread *self, const fuzz_instruction *in)
{
    switch (in->op) {
    case FUZZ_LDMATRIX: load_matrices(self, in); break;
    case FUZZ_STMATRIX: store_matrices(self, in); break;
    case FUZZ_MOVMATRIX: absorb(self, dw_movmatrix_trans(operand_of(self, in->c).words[0])); break;
    case FUZZ_MMA: multiply(self, in); break;
    default: multiply_in_warpgroup(self, in); break;
    }
}

#endif
