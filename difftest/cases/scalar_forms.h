/* Lists of PTX instructions that only compute, and the kernels that try them.
 *
 * A pattern stands for several forms: `{a,b}` gives one with each alternative. In a form `$a`, `$b`
 * and `$c` are sources and `$d` is a result of the instruction's last type; `$A` to `$D` are those
 * of its first type. `$n` and `$m` are small counts, `$p` and `$q` are predicate results, `$t` is a
 * random predicate, `$w` and `$x` are results of 32 and 64 bits, and `$y` and `$z` are sources. */
#ifndef DIFFTEST_SCALAR_FORMS_H
#define DIFFTEST_SCALAR_FORMS_H

#include "case.h"

/* Each list ends with NULL. */
DW_EXTERN const char *const *scalar_integer_patterns(void);
DW_EXTERN const char *const *scalar_bit_patterns(void);
DW_EXTERN const char *const *scalar_comparison_patterns(void);
DW_EXTERN const char *const *scalar_float_patterns(void);
DW_EXTERN const char *const *scalar_approximate_patterns(void);
DW_EXTERN const char *const *scalar_approximate_kind_patterns(void);
DW_EXTERN const char *const *scalar_conversion_patterns(void);
DW_EXTERN const char *const *scalar_video_patterns(void);

typedef enum scalar_class {
    SCALAR_I16,
    SCALAR_I32,
    SCALAR_I64,
    SCALAR_F16,
    SCALAR_BF16,
    SCALAR_F32,
    SCALAR_F64,
    SCALAR_COUNT,
    SCALAR_CLASSES
} scalar_class;

enum {
    SCALAR_SOURCES = 3,
    SCALAR_INPUT_WORDS = 2 * SCALAR_SOURCES * SCALAR_CLASSES, /* each low word first */
    SCALAR_EDGES = 32,
    SCALAR_EDGE_ROWS = SCALAR_EDGES * SCALAR_EDGES,
    SCALAR_MOST_WORDS = 1024
};

/* The first SCALAR_EDGE_ROWS rows hold every pair of edge values. The rest are random. */
DW_EXTERN const uint32_t *scalar_inputs(case_context *test, size_t rows);

/* Whether an index of a floating-point edge value is that of a zero, an infinity or a NaN. */
DW_EXTERN bool scalar_is_special(size_t index);

typedef struct scalar_kernel {
    const char *text;                        /* for case_run_ptx */
    uint32_t words;                          /* that each thread writes */
    const char *patterns[SCALAR_MOST_WORDS]; /* whose word it is; NULL for padding */
} scalar_kernel;

DW_EXTERN const scalar_kernel *scalar_generate(case_context *test, const char *const *patterns);

#endif
