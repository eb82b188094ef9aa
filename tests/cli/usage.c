/* The command line: help, options, and what is said about wrong ones. */
#include "shell.h"

static void expect_usage_error(const char *script, const char *message)
{
    const shell_output *output = shell(2, script);
    assert_string_equal(output->out, "");
    assert_contains(output->err, message);
}

static void help_and_version_go_to_stdout(void **state)
{
    (void)state;
    assert_contains(shell(0, "drywarp --help")->out, "\n  run ");
    assert_contains(shell(0, "drywarp run -h")->out, "Examples:");
    assert_contains(shell(0, "drywarp run --help")->out, "--stack-kib N");
    assert_contains(shell(0, "drywarp run --help")->out, "(default: sm_90a)");
    shell(0, "drywarp --version | grep -Ex 'drywarp [0-9]+[.][0-9]+[.][0-9]+'");
    assert_contains(shell(67, "drywarp --help >/dev/full")->err, "cannot write to stdout");
}

static void wrong_words_are_named(void **state)
{
    (void)state;
    expect_usage_error("drywarp", "give a command");
    expect_usage_error("drywarp walk", "there is no command 'walk'");
    expect_usage_error("drywarp run", "give a program");
    expect_usage_error("drywarp run --strict --", "give a program");
    expect_usage_error("drywarp run --see 1 echo", "there is no option '--see'");
    expect_usage_error("drywarp run -s echo", "there is no option '-s'");
    expect_usage_error("drywarp run --seed", "--seed needs a value");
}

static void a_wrong_value_stops_the_run_before_it_starts(void **state)
{
    (void)state;
    expect_usage_error("drywarp run --seed= echo", "--seed is '', but must be a whole number");
    expect_usage_error("drywarp run --workers 1025 echo", "'1025', but must be a whole number "
                                                          "from 1 to 1024");
    expect_usage_error("drywarp run --strict=yes echo", "--strict is 'yes', but must be 0 or 1");
    expect_usage_error("drywarp run --arch sm_70 echo", "--arch is 'sm_70', but must be sm_75,");
    expect_usage_error("drywarp run --shard 0/4 echo", "'0/4', but must be I/N, with I from 1");
    expect_usage_error("drywarp run --color red echo", "must be auto, always or never");
    expect_usage_error("drywarp run --replay absent echo", "cannot read the replay file 'absent'");
    expect_usage_error("DRYWARP_SEED=x drywarp run echo", "DRYWARP_SEED is 'x'");
}

static void a_program_that_cannot_start_is_explained(void **state)
{
    (void)state;
    expect_usage_error("drywarp run ./absent", "cannot run './absent': No such file");
    expect_usage_error("touch plain; drywarp run ./plain", "it is not an executable file");
    expect_usage_error("drywarp run /", "it is not an executable file");
    expect_usage_error("touch local-tool; drywarp run local-tool", "write ./local-tool");
    expect_usage_error("echo '#!/absent' >script; chmod +x script; drywarp run ./script",
                       "its interpreter does not");
}

static void options_become_variables(void **state)
{
    (void)state;
    const shell_output *output =
        shell(0, "drywarp run --seed 7 --workers=3 --arch 80 --no-check --strict --poll-budget 11 "
                 "--max-steps 12 --stack-kib 64 --spin-seconds 13 env "
                 "| grep '^DRYWARP_[^J]' | LC_ALL=C sort");
    assert_string_equal(output->out, "DRYWARP_ARCH=80\nDRYWARP_MAX_STEPS=12\nDRYWARP_NO_CHECK=1\n"
                                     "DRYWARP_POLL_BUDGET=11\nDRYWARP_SEED=7\n"
                                     "DRYWARP_SPIN_SECONDS=13\nDRYWARP_STACK_KIB=64\n"
                                     "DRYWARP_STRICT=1\nDRYWARP_WORKERS=3\n");
}

static void paths_become_absolute(void **state)
{
    (void)state;
    const shell_output *output =
        shell(0, "touch r s; DRYWARP_REPLAY_DIR=d drywarp run --replay r --suppressions s env "
                 "| grep '^DRYWARP_[^J]' | sed \"s|$(pwd -P)|HERE|\" | LC_ALL=C sort");
    assert_string_equal(output->out, "DRYWARP_REPLAY=HERE/r\nDRYWARP_REPLAY_DIR=HERE/d\n"
                                     "DRYWARP_SUPPRESSIONS=HERE/s\n");
}

static void a_flag_beats_its_variable(void **state)
{
    (void)state;
    assert_string_equal(shell(0, "drywarp run cli_subject target")->out, "sm_90\n");
    assert_string_equal(shell(0, "DRYWARP_ARCH=75 drywarp run cli_subject target")->out, "sm_75\n");
    assert_string_equal(shell(0, "DRYWARP_ARCH=x drywarp run --arch SM_86 cli_subject target")->out,
                        "sm_86\n");
}

static void words_after_the_program_are_its_own(void **state)
{
    (void)state;
    assert_string_equal(shell(67, "drywarp run -- printf '[%s]' --help '' 'a b' --seed")->out,
                        "[--help][][a b][--seed]");
}

static void the_replay_command_repeats_the_report(void **state)
{
    (void)state;
    const shell_output *output =
        shell(0, "drywarp run --workers 2 --seed 9 --arch 80 cli_subject trap \"it's\" '' 2>first\n"
                 "replay=$(sed -n 's/.*replay: //p' first); echo \"$replay\"\n"
                 "eval \"$replay\" 2>second; cmp first second");
    assert_string_equal(output->out,
                        "drywarp run --seed 9 --arch sm_80 cli_subject trap 'it'\\''s' ''\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_and_version_go_to_stdout),
        cmocka_unit_test(wrong_words_are_named),
        cmocka_unit_test(a_wrong_value_stops_the_run_before_it_starts),
        cmocka_unit_test(a_program_that_cannot_start_is_explained),
        cmocka_unit_test(options_become_variables),
        cmocka_unit_test(paths_become_absolute),
        cmocka_unit_test(a_flag_beats_its_variable),
        cmocka_unit_test(words_after_the_program_are_its_own),
        cmocka_unit_test(the_replay_command_repeats_the_report),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
