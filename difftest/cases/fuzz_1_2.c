/* What the fuzzer shrank a planted fault in cp.async to. */
#include "fuzz/run.h"

CASE(fuzz_1_2)
{
    static const fuzz_setting setting = {
        .ctas = 1, .warps = 1, .seed = 0x96b70322, .tame = 1, .polls = 0};
    static const fuzz_instruction code[] = {
        /* op, form, warps, lanes, a, b, c, d */
        {FUZZ_STORE, 0, 0x1, 0xffffffff, 0xa00, 0, 0, 0},
        {FUZZ_PROXY_FENCE, 1, 0x1, 0xffffffff, 0, 0, 0, 0},
        {FUZZ_CP_ASYNC, 0, 0x1, 0xffffffff, 0xa00, 0x49, 0x40000200, 0x1},
        {FUZZ_CP_COMMIT, 0, 0x1, 0xffffffff, 0, 0, 0, 0},
        {FUZZ_CP_WAIT, 0, 0x1, 0xffffffff, 0, 0, 0, 0},
        {FUZZ_LOAD, 0, 0x1, 0xffffffff, 0xa00, 0x3fa, 0, 0},
    };
    fuzz_report_listing(test, &setting, code, CASE_LENGTH(code));
}
