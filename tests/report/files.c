/* --json and --sarif. */
#include "../cli/shell.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#define RESULT "runs/0/results/0/"
#define URI "physicalLocation/artifactLocation/uri"
#define THEN_SHOW_IT "; status=$?; cat report; exit $status"

static json_t *document;

static void load(int status, const char *script)
{
    json_error_t error;
    json_decref(document);
    document = json_loads(shell(status, script)->out, JSON_REJECT_DUPLICATES, &error);
    if (!document)
        fail_msg("`%s` gave no JSON: line %d: %s", script, error.line, error.text);
}

/* The value at a path such as "findings/0/kind" must hold `part`, when written as JSON. */
static void expect(const char *path, const char *part)
{
    char *names = strdup(path);
    const json_t *value = document;
    for (char *rest = names; rest;) {
        const char *name = strsep(&rest, "/");
        value = json_is_array(value) ? json_array_get(value, strtoul(name, NULL, 10))
                                     : json_object_get(value, name);
    }
    free(names);
    char *text = json_dumps(value, JSON_ENCODE_ANY);
    if (!json_is_number(value))
        assert_contains(text ? text : "absent", part);
    else
        assert_string_equal(text, part);
    free(text);
}

static void a_finding_comes_with_its_parts(void **state)
{
    (void)state;
    load(66, "drywarp run --seed 3 --json /dev/stdout report_subject clean racy_too");
    expect("format", "\"drywarp-report\"");
    expect("version", "1");
    expect("verdict", "\"failed\"");
    expect("exit_status", "66");
    expect("command", "[\"report_subject\", \"clean\", \"racy_too\"]");
    expect("options/0", "\"--seed=3\"");
    expect("launches/count", "2");
    expect("findings/0", "\"kind\": \"race\", \"effect\": \"error\"");
    expect("findings/0/at", "{\"file\": \"src/k.c\", \"line\": 18}");
    expect("findings/0/kernel", "\"racy_too\"");
    expect("findings/0/remarks/1", "\"note\", \"at\": {\"file\": \"src/k.c\", \"line\": 18}");
    expect("findings/0/replay", "\"drywarp run --seed 3 report_subject clean racy_too\"");
    expect("findings/0/text", "\"src/k.c:18: error[race]: ");
    expect("findings/1", "absent");
}

static void a_crash_loses_nothing_and_programs_fold(void **state)
{
    (void)state;
    load(66, "drywarp run --json report --suppress k.c:18 sh -c "
             "'report_subject racy abort; report_subject leave racy racy racy_too; kill -KILL "
             "$$'" THEN_SHOW_IT);
    expect("findings/0/occurrences", "12");
    expect("findings/1", "absent");
    expect("suppressed/0/at/line", "18");
    expect("program/signal", "9");
}

static void what_stopped_the_job_is_no_finding(void **state)
{
    (void)state;
    load(67, "drywarp run --max-steps 1000 --json /dev/stdout cli_subject long");
    expect("verdict", "\"incomplete\"");
    expect("findings", "[]");
    expect("obstacles/0", "\"kind\": \"limit\", \"effect\": \"gave-up\"");
    load(2, "echo stale >report; drywarp run --sarif report ./absent" THEN_SHOW_IT);
    expect("runs/0/invocations/0/executionSuccessful", "false");
    expect("runs/0/invocations/0/toolExecutionNotifications/0", "cannot run './absent'");
}

/* The name holds quotes, a tab, a percent sign, a stray byte, an e-acute and a surrogate. */
static void any_bytes_survive(void **state)
{
    (void)state;
    load(66, "drywarp run --json /dev/stdout report_subject awkward \"$(printf '\\303\\n\\1')\"");
    expect("findings/0/at/file",
           "\"/elsewhere/a \\\"b\\\"\\t%41\uFFFD\u00E9\uFFFD\uFFFD\uFFFD.c\"");
    expect("command/2", "\"\uFFFD\\n\\u0001\"");
    load(66, "drywarp run --sarif /dev/stdout report_subject awkward");
    expect(RESULT "locations/0/" URI,
           "\"file:///elsewhere/a%20%22b%22%09%2541%FF%C3%A9%ED%A0%80.c\"");
    expect(RESULT "message/text", "== '{{'");
}

static void sarif_has_rules_and_linked_locations(void **state)
{
    (void)state;
    load(66, "drywarp run --sarif /dev/stdout --suppress k.c:11 report_subject racy_too racy rare");
    expect("version", "\"2.1.0\"");
    expect("runs/0/tool/driver/rules/1/id", "\"assert\"");
    expect("runs/0/tool/driver/rules/1/shortDescription/text", "A dw_assert failed.");
    expect("runs/0/results/1", "\"ruleId\": \"assert\", \"ruleIndex\": 1, \"level\": \"error\"");
    expect("runs/0/results/2", "absent");
    expect(RESULT "locations/0/" URI, "\"src/k.c\"");
    expect(RESULT "locations/0/physicalLocation/region/startLine", "18");
    expect(RESULT "relatedLocations/0/id", "1");
    expect(RESULT "message/text", "([line 18](1))");
    expect("runs/0/properties/suppressed", "1");
    expect("runs/0/invocations/0/executionSuccessful", "true");
}

/* In the build directory of a repository, a program reports an error in `file`. */
#define REPORTING(flags, file)                                                                     \
    "mkdir -p repo/.git repo/src repo/build; touch repo/src/k.c; ln -s repo link; cd repo/build\n" \
    "drywarp run --sarif /dev/stdout " flags " sh -c "                                             \
    "'printf \"error\\tat=7:%s\\n\" \"$0\" >>\"$DRYWARP_JOURNAL\"' " file

static void paths_are_relative_to_the_repository(void **state)
{
    (void)state;
    const char *const scripts[] = {
        REPORTING("", "\"$PWD/../src/k.c\""), REPORTING("", "\"$scratch/link/src/k.c\""),
        REPORTING("", "../src/k.c"), REPORTING("", "../../../src/k.c"), REPORTING("", "./src/k.c")};
    for (size_t i = 0; i < sizeof scripts / sizeof scripts[0]; i++) {
        load(66, scripts[i]);
        expect(RESULT "locations/0/" URI, "\"src/k.c\"");
    }
    load(66, REPORTING("--source-root ../..", "../src/k.c"));
    expect(RESULT "locations/0/" URI, "\"repo/src/k.c\"");
}

static void a_file_is_replaced_whole_or_not_at_all(void **state)
{
    (void)state;
    assert_string_equal(shell(0, "umask 027; echo old >real; ln real before; ln -s real link\n"
                                 "drywarp run --json link report_subject clean\n"
                                 "cat before; head -n 1 real; stat -c %a real; ls")
                            ->out,
                        "old\n{\n640\nbefore\nlink\nreal\n");
    const shell_output *output =
        shell(67, "echo old >report; (trap '' XFSZ; ulimit -f 1; "
                  "drywarp run --json report report_subject clean $(seq 500))\n"
                  "status=$?; cat report; ls; exit $status");
    assert_string_equal(output->out, "old\nreport\n");
    assert_contains(output->err, "cannot write 'report': File too large");
    shell(66, "drywarp run --json /dev/full report_subject racy");
}

static void a_bad_destination_stops_the_run_before_it_starts(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"drywarp run --json no/report echo ran", "cannot write 'no/report': No such file"},
        {"drywarp run --sarif . echo ran", "cannot write '.': Is a directory"},
        {"drywarp run --json= echo ran", "cannot write ''"},
        {"drywarp run --json a --sarif ./a echo ran", "both name 'a'"},
        {"echo '#!/bin/sh' >test; drywarp run --json ./test echo ran", "'./test' is a program"},
        {"drywarp run --source-root absent echo ran", "--source-root is 'absent'"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        const shell_output *output = shell(2, cases[i][0]);
        assert_string_equal(output->out, "");
        assert_contains(output->err, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_finding_comes_with_its_parts),
        cmocka_unit_test(a_crash_loses_nothing_and_programs_fold),
        cmocka_unit_test(what_stopped_the_job_is_no_finding),
        cmocka_unit_test(any_bytes_survive),
        cmocka_unit_test(sarif_has_rules_and_linked_locations),
        cmocka_unit_test(paths_are_relative_to_the_repository),
        cmocka_unit_test(a_file_is_replaced_whole_or_not_at_all),
        cmocka_unit_test(a_bad_destination_stops_the_run_before_it_starts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
