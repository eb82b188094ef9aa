/* What passes from one cluster or launch to the next, and how much is held at once. */
#include "harness/testing.h"

enum { THREADS = 64, LOCALS = 512, MARK = 0x5EED1E55, CHAIN = 1000, FEW_WAITING = 100 };

typedef struct words_args {
    uint32_t *words;
} words_args;

DW_DEVICE uint32_t replace_by_marks(volatile uint32_t *locals)
{
    uint32_t found = 0;
    for (uint32_t i = 0; i < LOCALS; i++) {
        found += locals[i] == MARK; // NOLINT(clang-analyzer-core.*): what is left there is the test
        locals[i] = MARK;
    }
    return found;
}

DW_KERNEL(mark_stack, words_args, args)
{
    uint32_t locals[LOCALS];
    dw_red(DW_ADD, &args->words[0], replace_by_marks(locals));
    dw_syncthreads();
    dw_red(DW_ADD, &args->words[1], replace_by_marks(locals));
}

static void a_launch_finds_nothing_on_its_stacks(void **state)
{
    (void)state;
    const dw_launch_config config = dw_config(1, THREADS);
    for (uint32_t launch = 0; launch < 3; launch++) {
        const words_args args = {device_words(2)};
        assert_clean(dw_launch(&mark_stack, &config, &args));
        assert_int_equal(read_word(&args.words[0]), 0);
        assert_int_equal(read_word(&args.words[1]), THREADS * LOCALS);
        dw_free(args.words);
    }
}

enum { ALIVE, MOST_ALIVE, FLAGS };

DW_KERNEL(follow_predecessor, words_args, args)
{
    uint32_t *words = args->words;
    const uint32_t cta = dw_ctaid().x;
    dw_red(DW_MAX, &words[MOST_ALIVE], dw_atom_add(&words[ALIVE], 1U) + 1);
    while (cta > 0 && dw_ld_acquire(&words[FLAGS + cta - 1], DW_SCOPE_GPU) == 0) {
    }
    dw_st_release(&words[FLAGS + cta], 1U, DW_SCOPE_GPU);
    dw_red(DW_ADD, &words[ALIVE], UINT32_MAX);
}

/* Else a single-pass scan would take time in the square of its length. */
static void clusters_that_wait_in_a_chain_do_not_pile_up(void **state)
{
    (void)state;
    dw_launch_config config = dw_config(CHAIN, 1);
    config.schedules = 1;
    const words_args args = {device_words(FLAGS + CHAIN)};
    assert_clean(dw_launch(&follow_predecessor, &config, &args));
    assert_int_equal(read_word(&args.words[FLAGS + CHAIN - 1]), 1);
    assert_in_range(read_word(&args.words[MOST_ALIVE]), 2, FEW_WAITING);
    dw_free(args.words);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_launch_finds_nothing_on_its_stacks),
        cmocka_unit_test(clusters_that_wait_in_a_chain_do_not_pile_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
