/* What a differential case is written against.
 *
 * A case is a host function in a file of cases/, built for both back ends. It launches kernels
 * and reports tables of 32-bit words: a row for each thread, with its inputs and its outputs. It
 * holds no expected value: the emulator's tables must equal the GPU's.
 *
 *     DW_KERNEL(ballot, case_args, args)
 *     {
 *         case_out(args)[0] = dw_vote_sync_ballot(DW_FULL_MASK, case_in(args)[0] & 1U);
 *     }
 *
 *     CASE(warp_ballot)
 *     {
 *         const case_launch launch = case_shape(&ballot, 1, 64, 1, 1);
 *         case_run(test, "two warps", &launch);
 *     }
 *
 * All cases link into one program, so the names of cases and of kernels must be unique. A file of
 * cases/ that defines no case is ordinary optimised C, shared by both back ends: generate large
 * inputs there. */
#ifndef DIFFTEST_CASE_H
#define DIFFTEST_CASE_H

#include <drywarp/drywarp.h>

typedef struct case_context case_context;

/* Defines a case whose outputs are all recorded and replayed. Its body sees `test`. */
#define CASE(name) CASE_DEFINE(name, 0, 0)

/* Defines a large case. Its body runs once for each `batch` below `batches`, with random words of
 * that batch's own, drawn from a seed that each live run chooses afresh. A live run compares every
 * word. A recording keeps the seed, a digest of each table, and the first 64 rows of the tables
 * of the first `replayed` batches; only those batches run in every replay, so keep them to about
 * a second in all. */
#define CASE_BULK(name, batches, replayed) CASE_DEFINE(name, batches, replayed)

#define CASE_LENGTH(array) (sizeof(array) / sizeof((array)[0]))

/* The next random word. The sequence is the same on both back ends. */
DW_EXTERN uint32_t case_random(case_context *test);

/* Zeroed host memory that lives until the body returns; never NULL. */
DW_EXTERN uint32_t *case_words(case_context *test, size_t count);

/* A formatted label of up to 199 characters, which lives as long. */
DW_EXTERN const char *case_text(case_context *test, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* What an output word holds if no thread wrote it. */
#define CASE_UNWRITTEN 0xCDCDCDCDU

/* The arguments of a kernel that case_run launches. The buffers are aligned to 256 bytes. */
typedef struct case_args {
    const uint32_t *in; /* input_words for each thread of the grid */
    uint32_t *out;      /* output_words for each */
    uint32_t *scratch;  /* zeroed global memory, which is not compared */
    uint32_t input_words;
    uint32_t output_words;
    uint32_t variant;
} case_args;

typedef struct case_launch {
    const dw_kernel *kernel;
    dw_launch_config config;
    uint32_t input_words;
    uint32_t output_words;
    const uint32_t *inputs; /* a row for each thread; NULL for random words */
    uint32_t scratch_words;
    uint32_t variant;      /* passed on to the kernel */
    bool show_warp_inputs; /* a mismatch lists the inputs of all 32 lanes */
    bool may_fail;         /* the launch's status is compared too, instead of having to be DW_OK */
} case_launch;

/* A one-dimensional launch on random inputs. Change its fields for anything else. */
DW_EXTERN case_launch case_shape(const dw_kernel *kernel, uint32_t ctas, uint32_t threads,
                                 uint32_t input_words, uint32_t output_words);

/* Launches the kernel and reports its table under `label`, one line of text. A finding fails the
 * case, unless it explains a launch that may fail and did. */
DW_EXTERN void case_run(case_context *test, const char *label, const case_launch *launch);

/* The same, and reports the lines that the kernel prints too, sorted. */
DW_EXTERN void case_run_printing(case_context *test, const char *label, const case_launch *launch);

/* Begins PTX text, and then its kernel, which must be named `k` and take these parameters: the
 * fields of a case_args. */
#define CASE_PTX_HEADER ".version 8.7\n.target sm_90a\n.address_size 64\n"
#define CASE_PTX_ENTRY                                                                             \
    ".visible .entry k(.param .u64 in, .param .u64 out, .param .u64 scratch,\n"                    \
    "    .param .u32 input_words, .param .u32 output_words, .param .u32 variant)\n"

/* Begins the body of a one-dimensional launch's kernel: %in and %out are then the addresses of the
 * thread's own rows, and %row, %scratch and %variant are set. */
#define CASE_PTX_ROWS                                                                              \
    ".reg .b64 %in, %out, %scratch; .reg .b32 %row, %variant;\n"                                   \
    "{ .reg .b32 %a, %b, %c; mov.u32 %a, %ctaid.x; mov.u32 %b, %ntid.x; mov.u32 %c, %tid.x;\n"     \
    "mad.lo.u32 %row, %a, %b, %c; shl.b32 %a, %row, 2;\n"                                          \
    "ld.param.u64 %in, [in]; ld.param.u32 %b, [input_words]; mad.wide.u32 %in, %a, %b, %in;\n"     \
    "ld.param.u64 %out, [out]; ld.param.u32 %b, [output_words];\n"                                 \
    "mad.wide.u32 %out, %a, %b, %out; }\n"                                                         \
    "ld.param.u64 %scratch, [scratch]; ld.param.u32 %variant, [variant];\n"

/* As case_run, for the kernel in `text`; the launch's own is ignored. The GPU's driver may fuse a
 * mul and an add unless one of them has a rounding modifier. */
DW_EXTERN void case_run_ptx(case_context *test, const char *label, const char *text,
                            const case_launch *launch);

/* Reports one word, such as a status. */
DW_EXTERN void case_report_word(case_context *test, const char *label, uint32_t word);

/* For cases that launch by other means. */
typedef struct case_table {
    const char *label;
    size_t rows;
    uint32_t rows_per_cta; /* 0 if rows are not threads */
    uint32_t input_words;
    uint32_t output_words;
    bool show_warp_inputs;
    const uint32_t *inputs;
    const uint32_t *outputs;
} case_table;

DW_EXTERN void case_report(case_context *test, const case_table *table);

/* The table that case_run_ptx would report. Its outputs are NULL if the launch failed. */
DW_EXTERN case_table case_compute_ptx(case_context *test, const char *label, const char *text,
                                      const case_launch *launch);

/* A one-dimensional launch's defaults, with the schedule seed of this run. */
DW_EXTERN dw_launch_config case_config(const case_context *test, uint32_t ctas, uint32_t threads);

/* For after a launch: fails the case unless `status` is DW_OK and there is no finding. */
DW_EXTERN void case_require_ok(case_context *test, const char *what, dw_status status);

DW_EXTERN void case_fail(case_context *test, const char *what, const char *why);

/* The calling thread's row: CTAs in order, x running fastest, and threads likewise. */
DW_DEVICE size_t case_row(void)
{
    const dw_dim3 cta = dw_ctaid();
    const dw_dim3 grid = dw_nctaid();
    const dw_dim3 block = dw_ntid();
    const size_t ctas_before = ((size_t)cta.z * grid.y + cta.y) * grid.x + cta.x;
    return ctas_before * block.x * block.y * block.z + dw_linear_tid();
}

DW_DEVICE const uint32_t *case_in(const case_args *args)
{
    return args->in + case_row() * args->input_words;
}

DW_DEVICE uint32_t *case_out(const case_args *args)
{
    return args->out + case_row() * args->output_words;
}

/* Appends a word, or the two words of a wider value, to a row of outputs. */
DW_DEVICE void case_put(uint32_t **out, uint32_t word)
{
    *(*out)++ = word;
}

DW_DEVICE void case_put64(uint32_t **out, uint64_t value)
{
    case_put(out, (uint32_t)(value >> 32));
    case_put(out, (uint32_t)value);
}

/* The value whose high and low words are at `in`. */
DW_DEVICE uint64_t case_get64(const uint32_t *in)
{
    return (uint64_t)in[0] << 32 | in[1];
}

/* The rest of this file is not for direct use. */

typedef struct case_entry {
    const char *name;
    void (*body)(case_context *test, uint32_t batch);
    uint32_t batches; /* 0 unless the case is bulk */
    uint32_t replayed;
    struct case_entry *next;
} case_entry;

DW_EXTERN void case_register(case_entry *entry);

#define CASE_DEFINE(name, batches, replayed)                                                       \
    static void case_body_##name(case_context *, uint32_t);                                        \
    __attribute__((constructor)) static void case_register_##name(void)                            \
    {                                                                                              \
        static case_entry entry = {#name, case_body_##name, batches, replayed, NULL};              \
        case_register(&entry);                                                                     \
    }                                                                                              \
    static void case_body_##name(case_context *test, uint32_t batch DW_MAYBE_UNUSED)

#endif
