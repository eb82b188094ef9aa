/* <drywarp/difftest.h>: a user's test is a case, with a table for each buffer. */
#include "common.h"
#include "context.h"

#include <drywarp/difftest.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

typedef struct buffer {
    struct buffer *next;
    const char *label;
    void *device;
    size_t bytes;
    bool is_output;
} buffer;

struct dw_difftest {
    case_context *context;
    buffer *buffers, **end;
    jmp_buf failed;
};

typedef struct own_test {
    case_entry entry;
    void (*body)(dw_difftest *);
} own_test;

static size_t words_in(size_t bytes)
{
    return (bytes + sizeof(uint32_t) - 1) / sizeof(uint32_t);
}

static void end_if_failed(dw_difftest *test)
{
    if (case_has_failed(test->context)) {
        longjmp(test->failed, 1);
    }
}

static _Noreturn void fail(dw_difftest *test, const char *what, const char *why)
{
    case_fail(test->context, what, why);
    longjmp(test->failed, 1);
}

static void require_ok(dw_difftest *test, const char *what, dw_status status)
{
    if (status != DW_OK) {
        fail(test, what, dw_status_string(status));
    }
}

void dw_difftest_fail(dw_difftest *test, const char *file, uint32_t line, const char *condition)
{
    fail(test, condition, case_text(test->context, "false at %s:%u", file, line));
}

uint32_t dw_difftest_random(dw_difftest *test)
{
    return case_random(test->context);
}

/* The table's one output is the size. Its inputs are what tells a stale recording. */
static void report_contents(dw_difftest *test, const buffer *made, const void *contents)
{
    uint32_t *words = case_words(test->context, words_in(made->bytes));
    memcpy(words, contents, made->bytes);
    const uint32_t size = (uint32_t)made->bytes;
    case_report(test->context,
                &(case_table){.label = case_text(test->context, "input %s", made->label),
                              .rows = 1,
                              .input_words = (uint32_t)words_in(made->bytes),
                              .output_words = 1,
                              .inputs = words,
                              .outputs = &size});
    end_if_failed(test);
}

static void *add_buffer(dw_difftest *test, buffer wanted, const void *contents)
{
    if (wanted.label == NULL || wanted.label[0] == '\0') {
        fail(test, "a buffer", "it needs a label");
    }
    if (wanted.bytes == 0 || wanted.bytes > UINT32_MAX) {
        fail(test, wanted.label, "a buffer has at least one byte, and less than 4 GiB");
    }
    if (contents == NULL && !wanted.is_output) {
        fail(test, wanted.label, "an input needs contents");
    }
    buffer *made = *test->end = allocate(1, sizeof *made);
    test->end = &made->next;
    *made = wanted;
    made->label = case_text(test->context, "%s", wanted.label);
    made->device = dw_malloc(made->bytes);
    require_ok(test, made->label, made->device != NULL ? DW_OK : DW_ERROR_OUT_OF_MEMORY);
    if (contents == NULL) {
        require_ok(test, made->label, dw_memset(made->device, CASE_UNWRITTEN & 0xFF, made->bytes));
    } else {
        require_ok(test, made->label, dw_memcpy_to_device(made->device, contents, made->bytes));
        report_contents(test, made, contents);
    }
    return made->device;
}

void *dw_difftest_input(dw_difftest *test, const char *label, const void *contents, size_t bytes)
{
    return add_buffer(test, (buffer){.label = label, .bytes = bytes}, contents);
}

void *dw_difftest_output(dw_difftest *test, const char *label, const void *contents, size_t bytes)
{
    return add_buffer(test, (buffer){.label = label, .bytes = bytes, .is_output = true}, contents);
}

void dw_difftest_launch_sized(dw_difftest *test, const char *file, uint32_t line,
                              const dw_kernel *kernel, const dw_launch_config *config,
                              const void *args, size_t args_bytes)
{
    const char *what = case_text(test->context, "the launch at %s:%u", file, line);
    if (config == NULL) {
        fail(test, what, "it needs a config");
    }
    dw_launch_config seeded = *config;
    seeded.seed = config->seed != 0 ? config->seed : case_config(test->context, 1, 1).seed;
    case_require_ok(test->context, what,
                    dw_host_launch(file, line, kernel, &seeded, sizeof seeded, args, args_bytes));
    end_if_failed(test);
}

const void *dw_difftest_read(dw_difftest *test, const void *buffer_start)
{
    for (const buffer *each = test->buffers; each != NULL; each = each->next) {
        if (each->device == buffer_start) {
            uint32_t *words = case_words(test->context, words_in(each->bytes));
            require_ok(test, each->label, dw_memcpy_to_host(words, each->device, each->bytes));
            return words;
        }
    }
    fail(test, "dw_difftest_read", "this is not the start of an input or an output of the test");
}

/* In rows of one word, so that a mismatch gives its index. */
static void report_outputs(dw_difftest *test)
{
    bool has_output = false;
    for (const buffer *each = test->buffers; each != NULL; each = each->next) {
        if (each->is_output) {
            case_report(test->context,
                        &(case_table){.label = each->label,
                                      .rows = words_in(each->bytes),
                                      .output_words = 1,
                                      .outputs = dw_difftest_read(test, each->device)});
            has_output = true;
        }
    }
    if (!has_output) {
        fail(test, "the test", "it has no dw_difftest_output, so there is nothing to compare");
    }
}

static void run_body(dw_difftest *test, const own_test *own)
{
    if (setjmp(test->failed) == 0) {
        own->body(test);
        report_outputs(test);
    }
}

static void run_own_test(case_context *context, uint32_t batch)
{
    (void)batch;
    dw_difftest test = {.context = context, .end = &test.buffers};
    run_body(&test, (const own_test *)case_entry_of(context));
    while (test.buffers != NULL) {
        buffer *next = test.buffers->next;
        dw_free(test.buffers->device);
        free(test.buffers);
        test.buffers = next;
    }
}

void dw_difftest_register(const char *name, void (*body)(dw_difftest *))
{
    own_test *own = allocate(1, sizeof *own);
    *own = (own_test){{.name = name, .body = run_own_test}, body};
    case_register(&own->entry);
}
