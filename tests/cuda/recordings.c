/* That the program named on the command line prints what it printed on a GPU, with no finding. */
#include "../cli/shell.h"

#include <stdio.h>

static void prints_its_recording(void **state)
{
    char script[2048];
    snprintf(script, sizeof script,
             "program=%s; DRYWARP_CACHE_DIR='%s' drywarp run $program >out 2>log; status=$?\n"
             "cat log >&2; sed 1d '%s/'$program.txt | diff - out >&2 && exit $status",
             (const char *)*state, CACHE_DIRECTORY, RECORDINGS);
    const char *summary = shell(0, script)->err;
    print_message("%s", summary);
    assert_contains(summary, " 0 errors, 0 warnings");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(prints_its_recording, argv[1])};
    return argc == 2 ? cmocka_run_group_tests(tests, NULL, NULL) : 2;
}
