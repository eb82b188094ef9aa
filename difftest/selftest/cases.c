/* Cases that go wrong in the way that the variable FAULT names. */
#include "case.h"

#include <stdlib.h>
#include <string.h>

enum { THREADS = 64, ROWS = 2 * THREADS, WRONG_ROW = THREADS + 37 };
enum { SOUND, WRONG_OUTPUT, TRAP };

DW_KERNEL(add_inputs, case_args, args)
{
    const uint32_t *in = case_in(args);
    const bool is_wrong = args->variant == WRONG_OUTPUT && case_row() == WRONG_ROW;
    dw_assert(args->variant != TRAP);
    case_out(args)[0] = 0;
    case_out(args)[1] = in[0] + in[1] + (is_wrong ? 1 : 0);
}

static bool has_fault(const char *name)
{
    const char *fault = getenv("FAULT");
    return fault != NULL && strcmp(fault, name) == 0;
}

static case_launch make_launch(bool may_be_wrong)
{
    case_launch launch = case_shape(&add_inputs, 2, THREADS, 2, has_fault("shape") ? 3 : 2);
    if (may_be_wrong && has_fault("output")) {
        launch.variant = WRONG_OUTPUT;
    } else if (has_fault("trap")) {
        launch.variant = TRAP;
    }
    return launch;
}

CASE(small)
{
    uint32_t *inputs = case_words(test, (size_t)2 * ROWS);
    for (size_t row = 0; row < ROWS; row++) {
        inputs[2 * row] = (uint32_t)row;
        inputs[2 * row + 1] = has_fault("inputs") ? 0x2000 : 0x1000;
    }
    case_launch launch = make_launch(true);
    launch.inputs = inputs;
    case_run(test, "sums", &launch);
    if (!has_fault("fewer")) {
        case_report_word(test, "last", 7);
    }
    if (has_fault("more")) {
        case_report_word(test, "extra", 7);
    }
}

CASE_BULK(large, 3, 1)
{
    case_launch launch = make_launch(batch == 2);
    launch.show_warp_inputs = true;
    case_run(test, "sums", &launch);
}

/* A failed memory call leaves a finding behind, though the status that is passed on is good. */
CASE(quiet)
{
    uint32_t on_host = 0;
    if (has_fault("finding")) {
        dw_free(&on_host);
    }
    case_require_ok(test, "a call", DW_OK);
    if (!has_fault("silent")) {
        case_report_word(test, "word", 1);
    }
}
