#include "campaign.h"

#include "keep.h"
#include "tally.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* Mapped into all the processes. */
typedef struct progress {
    atomic_uint_fast64_t next_batch;
    tally counts;
} progress;

typedef struct worker {
    const campaign *plan;
    progress *shared;
    bench bench;
    trial trial;
    fuzz_program batch[FUZZ_BATCH];
} worker;

static void print_differences(const trial *t)
{
    for (uint32_t warp = 0; warp < FUZZ_MAX_WARPS; warp++) {
        if (t->on_gpu.warps[warp] != t->on_emulator.warps[warp]) {
            printf("  warp %u: GPU %08x, emulator %08x\n", warp, t->on_gpu.warps[warp],
                   t->on_emulator.warps[warp]);
        }
    }
    if (t->on_gpu.global != t->on_emulator.global) {
        printf("  global memory: GPU %08x, emulator %08x\n", t->on_gpu.global,
               t->on_emulator.global);
    }
}

static void report_failure(worker *self, uint64_t number)
{
    static const char *const headlines[] = {[FINDING] = "the emulator has a finding",
                                            [MISMATCH] = "the emulator differs from the GPU",
                                            [GPU_FAULT] = "the GPU faults or hangs"};
    trial *t = &self->trial;
    const uint32_t length = t->program.length;
    shrink(&self->bench, t);
    char *name = case_name(self->plan->seed, number);
    printf("%s: FAILED: %s; shrunk from %u instructions to %u\n", name, headlines[t->trouble],
           length, t->program.length);
    if (t->trouble == MISMATCH) {
        print_differences(t);
    } else if (t->trouble == FINDING) {
        try_on_emulator(&self->bench, t);
    }
    print_case(stdout, name, &t->program);
    if (keep_case(self->plan->keep_in, name, t, &self->bench.judge.identity)) {
        printf("%s: kept in %s\n\n", name, self->plan->keep_in);
    }
    fflush(stdout);
    free(name);
}

static bool may_go_on(const worker *self)
{
    return count_failures(&self->shared->counts) < self->plan->most_failures;
}

/* If the GPU fails on the batch, each program is tried alone. */
static void try_batch(worker *self, uint32_t first, uint32_t count)
{
    const uint32_t seed = (uint32_t)self->plan->seed;
    fuzz_result results[FUZZ_BATCH] = {0};
    for (uint32_t i = 0; i < count; i++) {
        const fuzz_recipe recipe = fuzz_draw(seed, first + i);
        fuzz_compile(&recipe, &self->batch[i]);
    }
    const bool has_results = try_on_gpu(&self->bench, self->batch, count, results);
    trial *t = &self->trial;
    for (uint32_t i = 0; i < count && may_go_on(self); i++) {
        *t = (trial){fuzz_draw(seed, first + i), self->batch[i], .has_gpu_result = true,
                     .on_gpu = results[i]};
        has_results ? try_on_emulator(&self->bench, t) : try_recipe(&self->bench, t);
        count_trial(&self->shared->counts, t);
        if (t->trouble != NO_TROUBLE) {
            report_failure(self, first + i);
        }
    }
}

static void work(worker *self)
{
    const uint64_t begin = self->plan->first;
    const uint64_t end = begin + self->plan->programs;
    while (may_go_on(self)) {
        const uint64_t start = self->shared->next_batch++ * FUZZ_BATCH;
        const uint64_t first = start > begin ? start : begin;
        const uint64_t last = start + FUZZ_BATCH < end ? start + FUZZ_BATCH : end;
        if (first >= last) {
            break;
        }
        try_batch(self, (uint32_t)first, (uint32_t)(last - first));
    }
    (void)judge_stop(&self->bench.judge);
}

/* Each child starts a judge of its own when it first needs one. Returns whether all ended well. */
static bool work_in_parallel(worker *self)
{
    (void)judge_stop(&self->bench.judge);
    bool all_well = true;
    for (uint64_t job = 0; job < self->plan->jobs; job++) {
        const pid_t child = fork();
        if (child == 0) {
            work(self);
            _exit(OUTCOME_PASSED);
        }
        all_well &= child > 0;
    }
    for (int status = 0; wait(&status) > 0;) {
        all_well &= status == 0;
    }
    if (!all_well) {
        fputs("difftest: a job could not start, or crashed\n", stderr);
    }
    return all_well;
}

static outcome run_workers(worker *self)
{
    const campaign *plan = self->plan;
    judge *gpu = &self->bench.judge;
    const outcome start = plan->judge != NULL ? judge_start(gpu, plan->judge) : OUTCOME_PASSED;
    if (start != OUTCOME_PASSED) {
        puts(start == OUTCOME_SKIPPED ? "skipped: no GPU to compare with" : "FAILED");
        return start;
    }
    const judge_identity identity = gpu->identity;
    const bool all_well = work_in_parallel(self);
    print_tally(&self->shared->counts, plan->judge != NULL ? &identity : NULL);
    return all_well && count_failures(&self->shared->counts) == 0 ? OUTCOME_PASSED : OUTCOME_FAILED;
}

outcome run_campaign(const campaign *plan)
{
    progress *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) {
        perror("difftest: cannot share memory");
        return OUTCOME_FAILED;
    }
    signal(SIGPIPE, SIG_IGN); /* a judge that has ended is an outcome like any other */
    shared->next_batch = plan->first / FUZZ_BATCH;
    worker *self = allocate(1, sizeof *self);
    self->plan = plan;
    self->shared = shared;
    self->bench = (bench){.judge_path = plan->judge, .schedules = plan->schedules};
    const outcome result = run_workers(self);
    free(self);
    munmap(shared, sizeof *shared);
    return result;
}
