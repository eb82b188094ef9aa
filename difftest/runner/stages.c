#include "stages.h"

#include "compare.h"
#include "settings.h"

#include <errno.h>
#include <inttypes.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Only bulk cases get fresh inputs, so that recording the others again changes nothing. */
enum { FIXED_INPUT_SEED = 1 };

stage_options stage_defaults(void)
{
    return (stage_options){.recordings = difftest_settings.recordings,
                           .gpu_program = difftest_settings.gpu_program,
                           .input_seed = (uint64_t)time(NULL),
                           .schedules = 3,
                           .shown = 4};
}

static outcome announce_failure(const case_entry *entry)
{
    printf("%s: FAILED\n", entry->name);
    return OUTCOME_FAILED;
}

static bool ignore_table(void *receiver, uint32_t batch, const case_table *table)
{
    (void)receiver;
    (void)batch;
    (void)table;
    return true;
}

outcome stage_dry_run(const case_entry *entry, const stage_options *options)
{
    for (uint64_t seed = 1; seed <= options->schedules; seed++) {
        const case_plan plan = {entry, FIXED_INPUT_SEED, seed, options->all_batches, ignore_table,
                                NULL};
        if (!case_execute(&plan)) {
            return announce_failure(entry);
        }
    }
    printf("%s: ran with no finding; nothing was compared\n", entry->name);
    return OUTCOME_PASSED;
}

/* How many outputs there are, if all match on every schedule; otherwise 0. Only the first
 * schedule may run all batches. */
static uint64_t count_matches(const case_entry *entry, const recording *gpu,
                              const stage_options *options)
{
    uint64_t outputs = 0;
    for (uint64_t seed = 1; seed <= options->schedules; seed++) {
        const bool all_batches = options->all_batches && seed == 1;
        comparison progress = {.next = gpu->tables, .shown_per_table = options->shown};
        const case_plan plan = {entry,       gpu->origin.input_seed, seed,
                                all_batches, compare_table,          &progress};
        progress.plan = &plan;
        if (!case_execute(&plan) || !compare_is_complete(&progress) || progress.differs) {
            return 0;
        }
        outputs = seed == 1 ? progress.outputs : outputs;
    }
    return outputs;
}

static outcome compare_with_file(const case_entry *entry, const char *path, const char *source,
                                 const stage_options *options)
{
    recording *gpu = recording_read(path, entry->name);
    if (gpu == NULL) {
        return announce_failure(entry);
    }
    const uint64_t outputs = count_matches(entry, gpu, options);
    if (outputs != 0) {
        printf("%s: passed: %" PRIu64 " outputs equal those %s on %s (driver %s, nvcc %s)\n",
               entry->name, outputs, source, gpu->origin.gpu, gpu->origin.driver, gpu->origin.nvcc);
    }
    recording_free(gpu);
    return outputs != 0 ? OUTCOME_PASSED : announce_failure(entry);
}

outcome stage_replay(const case_entry *entry, const stage_options *options)
{
    char *path = recording_path(options->recordings, entry->name);
    outcome result = OUTCOME_SKIPPED;
    if (difftest_settings.skips_unrecorded && access(path, F_OK) != 0 && errno == ENOENT) {
        printf("%s: skipped: there is no recording %s\n  help: make it on a Hopper GPU with %s\n",
               entry->name, path, difftest_settings.record_command);
    } else {
        result = compare_with_file(entry, path, "recorded", options);
    }
    free(path);
    return result;
}

static outcome run_program(const char *const *words)
{
    pid_t child = 0;
    int status = 0;
    const int error = posix_spawn(&child, words[0], NULL, NULL, (char *const *)words, environ);
    if (error != 0 || waitpid(child, &status, 0) < 0) {
        fprintf(stderr, "difftest: cannot run %s: %s\n", words[0], strerror(error ? error : errno));
        return OUTCOME_FAILED;
    }
    if (WIFSIGNALED(status)) {
        fprintf(stderr, "difftest: %s ended by signal: %s\n", words[0],
                strsignal(WTERMSIG(status)));
        return OUTCOME_FAILED;
    }
    const int code = WEXITSTATUS(status);
    return code == OUTCOME_PASSED || code == OUTCOME_SKIPPED ? (outcome)code : OUTCOME_FAILED;
}

static outcome run_on_gpu(const case_entry *entry, const stage_options *options, const char *path)
{
    if (options->gpu_program[0] == '\0') {
        fprintf(stderr, "difftest: %s\n", difftest_settings.why_no_program);
        return OUTCOME_SKIPPED;
    }
    char *seed =
        format_text("%" PRIu64, entry->batches != 0 ? options->input_seed : FIXED_INPUT_SEED);
    const char *const words[] = {options->gpu_program, entry->name, seed, path,
                                 options->record_into, NULL};
    const outcome result = run_program(words);
    free(seed);
    return result;
}

static outcome live_through_file(const case_entry *entry, stage_options options, const char *path)
{
    switch (run_on_gpu(entry, &options, path)) {
    case OUTCOME_PASSED:
        options.all_batches = true;
        return compare_with_file(entry, path, "just computed", &options);
    case OUTCOME_SKIPPED:
        printf("%s: skipped: no GPU to compare with\n", entry->name);
        return OUTCOME_SKIPPED;
    default: return announce_failure(entry);
    }
}

outcome stage_live(const case_entry *entry, const stage_options *options)
{
    const char *folder = getenv("TMPDIR");
    char *path = format_text("%s/difftest-XXXXXX", folder != NULL ? folder : "/tmp");
    const int descriptor = mkstemp(path);
    outcome result = OUTCOME_FAILED;
    if (descriptor < 0) {
        fprintf(stderr, "difftest: cannot create %s: %s\n", path, strerror(errno));
        announce_failure(entry);
    } else {
        close(descriptor);
        result = live_through_file(entry, *options, path);
        unlink(path);
    }
    free(path);
    return result;
}
