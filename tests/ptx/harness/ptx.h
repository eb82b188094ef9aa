/* Running PTX text in a test.
 *
 *     ptx_run run = {.text = PTX_KERNEL("st.global.u32 [%out], %variant;\n"), .variant = 7};
 *     ptx_assert_words(&run, (uint32_t[]){7}, 1);
 *
 * A line may end in a C comment that holds `@name`, for assert_findings and assert_report. Each
 * distinct text is compiled once, so let `variant` choose between the forms of one kernel. */
#ifndef TESTS_PTX_HARNESS_H
#define TESTS_PTX_HARNESS_H

#include "harness/testing.h"

#define PTX_HEADER ".version 8.8\n.target sm_90a\n.address_size 64\n"

/* The kernel `k`. Its body finds %in, %out, %variant and %thread (%tid.x) set, and has the
 * registers %p, %h (16 bits), %r, %rd, %f and %fd, each numbered from 0 to 255. */
#define PTX_KERNEL(body) PTX_KERNEL_WITH("", body)
#define PTX_KERNEL_WITH(directives, body)                                                          \
    ".visible .entry k(.param .u64 in, .param .u64 out, .param .u32 variant) " directives "\n{\n"  \
    ".reg .pred %p<256>; .reg .b16 %h<256>; .reg .b32 %r<256>; .reg .b64 %rd<256>;\n"              \
    ".reg .f32 %f<256>; .reg .f64 %fd<256>; .reg .b64 %in, %out; .reg .b32 %variant, %thread;\n"   \
    "ld.param.u64 %in, [in]; ld.param.u64 %out, [out]; ld.param.u32 %variant, [variant];\n"        \
    "mov.u32 %thread, %tid.x;\n" body "\nret;\n}\n"

enum { PTX_WORDS = 4096 };

typedef struct ptx_run {
    const char *text;   /* gets PTX_HEADER unless it starts with .version */
    const char *kernel; /* NULL means "k" */
    uint32_t variant;
    uint32_t ctas; /* 0 means 1, here and in the next two */
    uint32_t threads;
    uint32_t cluster;
    dw_launch_config options; /* a shape given here goes before those three */

    const void *input; /* for the start of `in`, whose other words are their index plus 1 */
    size_t input_bytes;
    size_t words; /* of `in`, and of `out`, which starts as zeros; 0 means PTX_WORDS */
} ptx_run;

/* Loads a text from a file of its own, which reports then name. The caller unloads it. */
dw_module *ptx_load(const char *text);

/* Launches, and copies the first `bytes` of `out` to `output`, which may be NULL. */
dw_status ptx_launch(const ptx_run *run, void *output, size_t bytes);

/* That the launch finds nothing, and leaves these words at the start of `out`. */
void ptx_assert_words(const ptx_run *run, const uint32_t *expected, size_t count);

/* That the launch's findings fit an outline, as assert_findings has it; "" if there are none. */
void ptx_assert_findings(const ptx_run *run, const char *outline);

/* That the kernel `k` is refused with a message that holds `words`, at the line labelled
 * `@refused` if there is one. Nothing is compiled. */
void ptx_assert_refused(const char *text, const char *words);

/* That the newest finding's report holds these words. */
void ptx_assert_says(const char *words);

#endif
