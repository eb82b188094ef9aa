/* The judge's own side; see judge.h. */
#include "fuzz/generator/generate.h"
#include "fuzz/run.h"
#include "gpu/identify.h"
#include "judge.h"

#include <unistd.h>

enum { MOST_SECONDS = 60 };

static bool introduce(void)
{
    recording_origin origin = {0};
    if (!identify_gpu(&origin)) {
        return false;
    }
    judge_identity identity = {0};
    snprintf(identity.gpu, sizeof identity.gpu, "%s", origin.gpu);
    snprintf(identity.driver, sizeof identity.driver, "%s", origin.driver);
    snprintf(identity.nvcc, sizeof identity.nvcc, "%s", origin.nvcc);
    snprintf(identity.target, sizeof identity.target, "%s", origin.target);
    return fwrite(&identity, sizeof identity, 1, stdout) == 1 && fflush(stdout) == 0;
}

static bool read_program(fuzz_program *program)
{
    return fread(program, offsetof(fuzz_program, code), 1, stdin) == 1 &&
           program->length <= FUZZ_MAX_LENGTH &&
           fread(program->code, sizeof *program->code, program->length, stdin) == program->length;
}

static bool answer(uint32_t count)
{
    static fuzz_program programs[FUZZ_BATCH];
    fuzz_result results[FUZZ_BATCH];
    for (uint32_t i = 0; i < count; i++) {
        if (i == FUZZ_BATCH || !read_program(&programs[i])) {
            return false;
        }
    }
    const dw_launch_config options = {.workers = 1, .no_check = 1};
    alarm(MOST_SECONDS); /* a kernel that hangs at a barrier ends with its process */
    const dw_status status = fuzz_run(programs, count, &options, results);
    alarm(0);
    return status == DW_OK && fwrite(results, sizeof *results, count, stdout) == count &&
           fflush(stdout) == 0;
}

int main(void)
{
    if (!introduce()) {
        return OUTCOME_SKIPPED;
    }
    for (uint32_t count = 0; fread(&count, sizeof count, 1, stdin) == 1;) {
        if (!answer(count)) {
            return OUTCOME_FAILED;
        }
    }
    return OUTCOME_PASSED;
}
