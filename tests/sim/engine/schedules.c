/* The seed decides everything, and the number of workers nothing. What may be late is late. */
#include "harness/testing.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CTAS = 48, THREADS = 40, SEEDS = 4 };

typedef struct words_args {
    uint32_t *words;
} words_args;

typedef struct ring {
    dw_mbarrier bar;
    uint32_t tickets;
    alignas(16) uint32_t data[4];
} ring;

DW_KERNEL_WITH_SHARED(prints_alone, words_args, args, ring, s)
{
    if (dw_linear_tid() == 0) {
        s->tickets = 0;
    }
    dw_syncthreads();
    dw_printf("%u.%u:%u ", dw_ctaid().x, dw_linear_tid(), dw_atom_add(&s->tickets, 1U));
}

/* Even CTAs also wait for the next one, so that some are resumed. */
DW_KERNEL(prints_tickets, words_args, args)
{
    const uint32_t cta = dw_ctaid().x;
    dw_st_relaxed(&args->words[1 + cta], 1U, DW_SCOPE_GPU);
    while (cta % 2 == 0 && dw_ld_relaxed(&args->words[2 + cta], DW_SCOPE_GPU) == 0) {
    }
    dw_printf("%u.%u:%u ", cta, dw_linear_tid(), dw_atom_add(args->words, 1U));
}

DW_KERNEL(fails_in_many_places, words_args, args)
{
    dw_printf("%u.%u ", dw_ctaid().x, dw_linear_tid());
    dw_assert(dw_ctaid().x < CTAS / 2);
}

/* All that a launch shows: its output, and then its findings. */
static char *observe(const dw_kernel *kernel, uint64_t seed, uint32_t workers)
{
    dw_launch_config config = dw_config(CTAS, THREADS);
    config.seed = seed;
    config.workers = workers;
    const words_args args = {device_words(1 + CTAS)};
    const capture begun = capture_begin(STDOUT_FILENO);
    const dw_status status = dw_launch(kernel, &config, &args);
    for (size_t i = 0; i < dw_finding_count(); i++) {
        print_message("%.*s",
                      (int)(strstr(dw_finding_at(i)->text, "replay") - dw_finding_at(i)->text),
                      dw_finding_at(i)->text);
    }
    char *shown = capture_end(begun);
    assert_int_equal(status, kernel == &fails_in_many_places ? DW_ERROR_KERNEL : DW_OK);
    dw_free(args.words);
    return shown;
}

static void only_the_seed_decides(void **state)
{
    const dw_kernel *kernel = *state;
    char *shown[SEEDS];
    for (uint32_t i = 0; i < SEEDS; i++) {
        shown[i] = observe(kernel, i + 1, 1);
        for (uint32_t workers = 1; workers <= 4; workers *= 2) {
            char *again = observe(kernel, i + 1, workers);
            assert_int_equal(strcmp(again, shown[i]), 0);
            free(again);
        }
        for (uint32_t earlier = 0; earlier < i; earlier++) {
            assert_int_not_equal(strcmp(shown[earlier], shown[i]), 0);
        }
    }
    for (uint32_t i = 0; i < SEEDS; i++) {
        free(shown[i]);
    }
}

/* The next two peek at memory that is in flight, so they run unchecked. */
DW_KERNEL_WITH_SHARED(peeks_at_copies, words_args, args, ring, s)
{
    s->data[0] = s->data[1] = 0;
    args->words[8] = 7;
    for (uint32_t i = 0; i < 2; i++) {
        dw_cp_async_ca(&s->data[i], &args->words[8], 4);
        dw_cp_async_commit_group();
    }
    dw_nanosleep(1000000);
    dw_syncthreads();
    args->words[0] = s->data[0] + s->data[1];
    dw_cp_async_wait_group(1);
    args->words[1] = s->data[0] + s->data[1];
    dw_cp_async_wait_group(0);
    args->words[2] = s->data[0] + s->data[1];
}

DW_KERNEL_WITH_SHARED(peeks_at_stores, words_args, args, ring, s)
{
    s->data[0] = 0;
    dw_mbarrier_init(&s->bar, 1);
    dw_cluster_sync();
    if (dw_cluster_ctarank() == 1) {
        ring *peer = dw_mapa(s, 0);
        dw_st_async(peer->data, 7U, &peer->bar);
        dw_nanosleep(1000000);
    }
    dw_cluster_sync();
    if (dw_cluster_ctarank() == 0) {
        args->words[0] = s->data[0];
        const dw_token token = dw_mbarrier_arrive_expect_tx(&s->bar, 4);
        args->words[1] = s->data[0];
        dw_mbarrier_wait(&s->bar, token);
        args->words[2] = s->data[0];
    }
}

static void assert_peeks(const dw_kernel *kernel, uint32_t ctas, const uint32_t expected[3])
{
    dw_launch_config config = dw_config(ctas, 1);
    config.cluster.x = ctas;
    config.no_check = 1;
    const words_args args = {device_words(9)};
    for (config.seed = 1; config.seed <= SEEDS; config.seed++) {
        assert_clean(dw_launch(kernel, &config, &args));
        assert_int_equal(dw_last_verdict(), DW_VERDICT_INCOMPLETE);
        for (uint32_t i = 0; i < 3; i++) {
            assert_int_equal(read_word(&args.words[i]), expected[i]);
        }
    }
    dw_free(args.words);
}

static void async_operations_land_late(void **state)
{
    (void)state;
    assert_peeks(&peeks_at_copies, 1, (const uint32_t[]){0, 7, 14});
    assert_peeks(&peeks_at_stores, 2, (const uint32_t[]){0, 0, 7});
}

DW_KERNEL_WITH_SHARED(tries_once, words_args, args, ring, s)
{
    if (dw_linear_tid() == 0) {
        dw_mbarrier_init(&s->bar, 1);
    }
    dw_syncthreads();
    if (dw_linear_tid() == 0) {
        dw_mbarrier_arrive(&s->bar);
    } else {
        dw_red(DW_ADD, &args->words[dw_mbarrier_try_wait_parity(&s->bar, 0)], 1U);
    }
}

static void a_try_wait_may_pass_or_fail(void **state)
{
    (void)state;
    const dw_launch_config config = dw_config(100, 2);
    const words_args args = {device_words(2)};
    assert_clean(dw_launch(&tries_once, &config, &args));
    assert_in_range(read_word(&args.words[0]), 1, 99);
    assert_in_range(read_word(&args.words[1]), 1, 99);
    dw_free(args.words);
}

#define WITH_KERNEL(kernel)                                                                        \
    {                                                                                              \
        "only_the_seed_decides: " #kernel, only_the_seed_decides, NULL, NULL, (void *)&(kernel)    \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_KERNEL(prints_alone),
        WITH_KERNEL(prints_tickets),
        WITH_KERNEL(fails_in_many_places),
        cmocka_unit_test(async_operations_land_late),
        cmocka_unit_test(a_try_wait_may_pass_or_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
