/* The same seed gives the same findings, to the letter, on any number of workers. */
#include "litmus.h"

#include <stdio.h>
#include <stdlib.h>

/* Uneven, and long enough for several workers to be busy at once. */
DW_DEVICE void keep_busy(scratch *s)
{
    for (uint32_t round = 0; round < 4 + dw_ctaid().x * 7 % 23; round++) {
        s->data[dw_linear_tid()] = round;
        dw_syncthreads();
    }
}

DW_KERNEL_WITH_SHARED(races_within_ctas, pair_args, args, scratch, s)
{
    keep_busy(s);
    if (dw_ctaid().x % 3 == 1) {
        s->data[dw_linear_tid() / 2] = dw_linear_tid();
    } else if (dw_ctaid().x % 5 == 2) {
        tally(args, s->data[SCRATCH_WORDS - 1]);
    }
}

/* Each cluster reads what the next one writes. What it reads decides which line it writes at. */
DW_KERNEL_WITH_SHARED(races_between_clusters, pair_args, args, scratch, s)
{
    uint32_t *words = &args->out[PAIR_RESULTS + dw_ctaid().x * 64 + dw_linear_tid()];
    keep_busy(s);
    if (words[(size_t)64 * dw_cluster_nctarank()] == 0) {
        *words = 1;
    } else {
        *words = 2;
    }
}

DW_KERNEL_WITH_SHARED(copy_against_another_cluster, pair_args, args, scratch, s)
{
    keep_busy(s);
    if (dw_ctaid().x % 8 == 5) {
        args->in[dw_linear_tid()] = dw_ctaid().x;
    } else {
        dw_cp_async_ca(&s->data[dw_linear_tid()], &args->in[dw_linear_tid()], 4);
        dw_cp_async_wait_all();
    }
}

/* The order of the tickets decides which clusters race. */
DW_KERNEL_WITH_SHARED(race_chosen_by_atomics, pair_args, args, scratch, s)
{
    keep_busy(s);
    if (dw_linear_tid() == 0 && dw_atom_add(args->out, 1U) % 9 == 4) {
        args->out[1] = dw_ctaid().x + 1;
    }
}

DW_KERNEL_WITH_SHARED(races_and_a_trap, pair_args, args, scratch, s)
{
    s->data[0] = dw_linear_tid();
    dw_syncthreads();
    keep_busy(s);
    dw_assert(dw_ctaid().x % 10 != 7);
}

/* The findings and the results, as a string that the caller frees. */
static char *outcome_on(pair launch, uint64_t seed, uint32_t workers)
{
    uint32_t results[PAIR_RESULTS];
    launch.options.workers = workers;
    assert_int_equal(launch_form(&launch, seed, true, results), DW_ERROR_KERNEL);
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    for (size_t i = 0; i < dw_finding_count(); i++) {
        fputs(dw_finding_at(i)->text, out);
    }
    fprintf(out, "results: %u, %u\n", results[0], results[1]);
    fclose(out);
    return text;
}

static void workers_do_not_matter(void **state)
{
    skip_unless_hooked();
    for (uint64_t seed = 1; seed <= 4; seed++) {
        char *alone = outcome_on(*(const pair *)*state, seed, 1);
        for (uint32_t workers = 2; workers <= 4; workers *= 2) {
            char *together = outcome_on(*(const pair *)*state, seed, workers);
            assert_string_equal(together, alone);
            free(together);
        }
        free(alone);
    }
}

int main(void)
{
    static pair launches[] = {
        {&races_within_ctas, .ctas = 40, .threads = 64},
        {&races_between_clusters, .ctas = 40, .threads = 64},
        {&races_between_clusters, .ctas = 40, .cluster = 4, .threads = 64},
        {&copy_against_another_cluster, .ctas = 40, .threads = 64},
        {&race_chosen_by_atomics, .ctas = 40, .threads = 64},
        {&races_and_a_trap, .ctas = 40, .threads = 64},
    };
    struct CMUnitTest tests[COUNT(launches)];
    for (size_t i = 0; i < COUNT(launches); i++) {
        tests[i] = (struct CMUnitTest){launches[i].kernel->name, workers_do_not_matter, NULL, NULL,
                                       &launches[i]};
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
