/* --bank-conflicts. The counts follow from the kernels' shapes: 3 blocks of 2 warps in subject.c.
 */
#include "../cli/shell.h"

#define RUN "drywarp run --bank-conflicts "
#define PTX "export DRYWARP_CACHE_DIR='" CACHE_DIRECTORY "'\n" RUN "'" HERE "/subject.ptx' "
/* Without padding and folders. */
#define PLAINLY " 2>err; status=$?; tr -s ' ' <err | sed 's|[^ ]*/subject|subject|'; exit $status"

static void a_column_conflicts_unless_rows_are_padded(void **state)
{
    (void)state;
    assert_contains(shell(0, RUN "conflicts_subject transpose" PLAINLY)->out,
                    "kernel `transpose`, 1 launch: bank conflicts cause 2976 of 3366 wavefronts\n"
                    " conflicts wavefronts requests access line\n"
                    " 2976 3072 96 4-byte load subject.c:25\n"
                    " at worst 32-way: lanes 0-31 in bank ");
    assert_contains(shell(0, RUN "conflicts_subject transpose" PLAINLY)->out,
                    " 0 96 96 4-byte store subject.c:19\n"
                    " 0 96 96 4-byte store subject.c:20\n"
                    " 0 6 6 4-byte load subject.c:23\n"
                    " 0 96 96 4-byte load subject.c:26\n"
                    "drywarp: wavefronts are not counted for ");
}

static void lanes_that_meet_count_anew(void **state)
{
    (void)state;
    assert_contains(shell(0, RUN "conflicts_subject in_turns" PLAINLY)->out,
                    " 0 12 12 4-byte store subject.c:37\n");
}

static void copies_matrices_and_atomics_count(void **state)
{
    (void)state;
    const char *table = shell(0, RUN "conflicts_subject wide" PLAINLY)->out;
    assert_contains(table, " 84 96 3 16-byte cp.async subject.c:50\n");
    assert_contains(table, " 42 48 3 8x8 matrices subject.c:53\n");
    assert_contains(table, " 0 6 3 8x8 matrices subject.c:55\n");
    assert_contains(table, " 93 96 3 4-byte atomic subject.c:57\n");
}

static void translated_vectors_count_whole(void **state)
{
    (void)state;
    const char *table = shell(0, PTX "vectors --block 32" PLAINLY)->out;
    assert_contains(table, " 4 8 1 16-byte store app.cu:10\n");
    assert_contains(table, " 6 8 1 8-byte load app.cu:11\n");
    assert_contains(table, " 0 2 1 16-byte load app.cu:12\n");
    assert_contains(shell(0, PTX "lone --block 32" PLAINLY)->out,
                    " 0 100000 100000 4-byte store app.cu:20\n");
}

static void only_each_chosen_launchs_first_schedule_counts(void **state)
{
    (void)state;
    static const char once[] = "1 launch: bank conflicts cause 2976 of 3366 wavefronts";
    expect_stderr(0, RUN "--schedules 3 --seed 5 --workers 3 conflicts_subject transpose", once);
    expect_stderr(0, RUN "--no-check --workers 1 conflicts_subject transpose", once);
    expect_stderr(0, RUN "--max-launches 1 conflicts_subject transpose transpose", once);
    expect_stderr(0, "DRYWARP_BANK_CONFLICTS=1 conflicts_subject transpose wide transpose",
                  "2 launches: bank conflicts cause 5952 of 6732 wavefronts");
}

static void the_verdict_is_the_same(void **state)
{
    (void)state;
    const shell_output *output = shell(0, "drywarp run conflicts_subject transpose wide\n" RUN
                                          "conflicts_subject transpose wide 2>&1 | tail -1");
    assert_contains(output->err, ": 2 launches, 0 errors, 0 warnings");
    assert_string_equal(output->out, output->err);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_column_conflicts_unless_rows_are_padded),
        cmocka_unit_test(lanes_that_meet_count_anew),
        cmocka_unit_test(copies_matrices_and_atomics_count),
        cmocka_unit_test(translated_vectors_count_whole),
        cmocka_unit_test(only_each_chosen_launchs_first_schedule_counts),
        cmocka_unit_test(the_verdict_is_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
