/* Workers that are certain to be in the checker's shadow at once, for ThreadSanitizer to watch.
 * The accesses are API calls, since a sanitizer build has no hooks. */
#include "harness/testing.h"

#include <sched.h>
#include <stdatomic.h>

enum { WORKERS = 4, CTAS = 12, THREADS = 32, ROUNDS = 6, WORDS = 4 * THREADS };

typedef struct overlap_args {
    uint32_t *in;  /* WORDS, which every CTA reads */
    uint32_t *out; /* 4 words for each CTA, so that all write to one page of shadow */
    uint32_t *total;
    bool races;
} overlap_args;

typedef struct stage {
    alignas(16) uint32_t words[WORDS];
} stage;

static atomic_uint arrivals[ROUNDS];

/* Holds the first CTAs until each has a worker in this round. It is relaxed, so it orders nothing
 * and hides no race. The emulator's limit on spinning bounds it. */
static void gather_workers(uint32_t round)
{
    atomic_fetch_add_explicit(&arrivals[round], 1, memory_order_relaxed);
    while (atomic_load_explicit(&arrivals[round], memory_order_relaxed) < WORKERS) {
        sched_yield();
    }
}

/* Later reads are narrower, and split the cells that other workers are using. */
DW_DEVICE void read_input(const overlap_args *args, stage *s, uint32_t round)
{
    const size_t first = (size_t)4 * ((dw_linear_tid() + dw_ctaid().x) % THREADS);
    if (round < 2) {
        dw_cp_async_ca(&s->words[first], &args->in[first], 16);
    } else if (round < 4) {
        dw_cp_async_ca(&s->words[first], &args->in[first], 8);
    } else {
        dw_cp_async_ca(&s->words[first], &args->in[first], 4);
    }
    dw_cp_async_wait_all();
    dw_fence_proxy_async();
    dw_syncthreads();
}

DW_KERNEL_WITH_SHARED(shares_pages, overlap_args, args, stage, s)
{
    const bool leads = dw_linear_tid() == 0;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        if (leads) {
            gather_workers(round);
        }
        read_input(args, s, round);
        if (leads) {
            dw_cp_async_bulk_to_global(&args->out[(size_t)4 * dw_ctaid().x], s->words, 16);
            dw_cp_async_bulk_commit_group();
            dw_cp_async_bulk_wait_group(0);
        }
        dw_syncthreads();
    }
    dw_red(DW_ADD, args->total, 1U);
    /* In its turn, this is a race for the checker but none on the host. */
    if (args->races && leads) {
        dw_cp_async_bulk_to_global(&args->out[(size_t)4 * CTAS], s->words, 16);
        dw_cp_async_bulk_commit_group();
        dw_cp_async_bulk_wait_group(0);
    }
}

static dw_status launch(bool races, uint32_t *total)
{
    for (uint32_t round = 0; round < ROUNDS; round++) {
        atomic_store(&arrivals[round], 0);
    }
    const overlap_args args = {device_words(WORDS), device_words((size_t)4 * (CTAS + 1)),
                               device_words(1), races};
    dw_launch_config config = dw_config(CTAS, THREADS);
    config.workers = WORKERS;
    config.replay_dir = REPLAY_DIRECTORY;
    const dw_status status = dw_launch(&shares_pages, &config, &args);
    *total = read_word(args.total);
    dw_free(args.in);
    dw_free(args.out);
    dw_free(args.total);
    return status;
}

static void workers_share_pages_of_shadow(void **state)
{
    (void)state;
    uint32_t total = 0;
    assert_clean(launch(false, &total));
    assert_int_equal(total, CTAS * THREADS);
}

static void a_race_between_workers_is_found(void **state)
{
    (void)state;
    uint32_t total = 0;
    assert_int_equal(launch(true, &total), DW_ERROR_KERNEL);
    assert_string_equal(dw_finding_at(0)->kind, "async-race");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(workers_share_pages_of_shadow),
        cmocka_unit_test(a_race_between_workers_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
