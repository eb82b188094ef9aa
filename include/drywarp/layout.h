/* Which lane holds which cell of a matrix, and where a cell lies in shared memory: the lookups of
 * `drywarp layout`, from the tables that the emulator executes. They are host functions of both
 * back ends, and need no GPU. docs/layouts.md has the conventions.
 *
 *     const dw_layout *a = dw_layout_open("m16n8k16.f16", "A", NULL, 0);
 *     const dw_layout_entry *a2 = dw_layout_held(a, 5, 2);        row 9, column 2
 *     const dw_layout_entry *who = dw_layout_holder(a, 0, 9, 3);  lane 5, element 3
 *     dw_layout_close(a);
 *
 * A is m by k, B is k by n, and C and D are m by n. The library owns both structs, and later
 * releases may add fields at their ends. */
#ifndef DRYWARP_LAYOUT_H
#define DRYWARP_LAYOUT_H

#include <drywarp/swizzle.h>

typedef enum dw_layout_family {
    DW_LAYOUT_MMA = 1,
    DW_LAYOUT_WGMMA = 2,
    DW_LAYOUT_LDMATRIX = 3, /* the matrices are stacked: lane r gives the address of row r */
    DW_LAYOUT_STMATRIX = 4,
    DW_LAYOUT_MOVMATRIX = 5, /* rows and columns are the source's, for A and for D */
    DW_LAYOUT_SWIZZLE = 6    /* one period: 8 rows, each as wide as the swizzle */
} dw_layout_family;

typedef struct dw_layout {
    dw_layout_family family;
    const char *form;     /* the shortest name, such as "m16n8k16.f16" */
    const char *spelling; /* the whole PTX opcode */
    const char *operand; /* "A", "B", "C" or "D"; "R" for ldmatrix and stmatrix; "" for a swizzle */
    const char *type;    /* of an element, such as "f16" */
    uint32_t element_bits;
    uint32_t rows, cols;
    uint32_t products; /* 1, but m8n8k4 with f16 factors is 4 products, each with such a matrix */
    uint32_t m, n, k;  /* of an mma or wgmma; otherwise 0 */

    /* In registers. All are 0 for a matrix in shared memory. */
    uint32_t lanes;     /* 32, or the 128 threads of a warpgroup */
    uint32_t registers; /* of each lane, as PTX lists them: an f64 is one */
    uint32_t elements;  /* of each lane */

    /* In shared memory, from an address that is a multiple of 1,024. `bytes` is 0 otherwise. */
    uint32_t bytes;
    dw_swizzle swizzle;
    bool transposed;                      /* M-major or N-major */
    uint32_t leading_bytes, stride_bytes; /* of the wgmma descriptor that reads it so */
} dw_layout;

/* One cell, and its place. */
typedef struct dw_layout_entry {
    uint32_t product, row, col;
    uint32_t lane, reg;
    uint32_t element; /* the ISA's number, which runs on through the lane's registers: 5 is a5 */
    uint32_t offset;  /* in shared memory, in bytes */
    uint32_t bit;     /* its lowest, in the register or in that byte */
} dw_layout_entry;

enum { DW_LAYOUT_NAME_SIZE = 96, DW_LAYOUT_ERROR_SIZE = 512 };

/* `form` is a name, a PTX instruction or the name of a constant of this API, in any letter case.
 * `operand` may be NULL where there is only one. wgmma's A and B in shared memory take qualifiers:
 * "A.shared", "B.swizzle128", "B.swizzle64.trans". On failure this returns NULL and says why, with
 * the nearest forms, in `error`, unless that is NULL. */
DW_API const dw_layout *dw_layout_open(const char *form, const char *operand, char *error,
                                       size_t error_size);

/* Frees the layout and its entries. NULL is allowed. */
DW_API void dw_layout_close(const dw_layout *layout);

/* Writes the name of form number `index`. False past the last. Releases may renumber them. */
DW_API bool dw_layout_form_name(size_t index, char name[DW_LAYOUT_NAME_SIZE]);

/* The lookups return NULL if there is no such entry. */

/* All products * rows * cols entries, by lane and then element, or by address. */
DW_API const dw_layout_entry *dw_layout_entry_at(const dw_layout *layout, size_t index);

DW_API const dw_layout_entry *dw_layout_held(const dw_layout *layout, uint32_t lane,
                                             uint32_t element);
DW_API const dw_layout_entry *dw_layout_holder(const dw_layout *layout, uint32_t product,
                                               uint32_t row, uint32_t col);

/* The entry that covers a bit, 0 to 7, of a byte of shared memory. */
DW_API const dw_layout_entry *dw_layout_stored(const dw_layout *layout, uint32_t offset,
                                               uint32_t bit);

/* What `output`, an entry of D, takes from `input`, another operand of its form: the factor at `k`
 * from A or from B, or the addend from C, whatever `k` is. */
DW_API const dw_layout_entry *dw_layout_input(const dw_layout *input, const dw_layout_entry *output,
                                              uint32_t k);

#endif
