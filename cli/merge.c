/* `drywarp merge`. Whatever is wrong with the reports, every finding that can be read is kept. */
#include "command.h"
#include "flags.h"
#include "omissions.h"
#include "options/color.h"
#include "outcome.h"
#include "json/formats.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define INVOCATION "drywarp merge"

typedef struct merger {
    report all;
    const char *first_path; /* of the report that says which run this is */
} merger;

static int print_help(void)
{
    puts("Usage: drywarp merge [OPTIONS] REPORT...\n"
         "\n"
         "Joins the JSON reports of a search's shards. It prints each finding once, and sums up\n"
         "as `drywarp run` does.\n"
         "\n"
         "Options:");
    print_output_flags();
    print_option(find_option("--color"));
    puts("\n"
         "Exit status: as `drywarp run` gives, with 2 for a report that is unreadable or of\n"
         "another run, and 67 for a missing shard.\n"
         "\n"
         "Example:\n"
         "  drywarp run --schedules 9000 --shard 1/2 --json 1.json ./gemm\n"
         "  drywarp run --schedules 9000 --shard 2/2 --json 2.json ./gemm\n"
         "  drywarp merge --sarif gemm.sarif 1.json 2.json");
    return EXIT_SUCCESS;
}

static void complain(report *all, const char *problem)
{
    fprintf(stderr, "drywarp: %s\n", problem);
    word_list_add(&all->problems, problem);
}

static const char *quoted_word(const word_list *list, size_t index)
{
    return index < list->count ? keep_format("'%s'", list->words[index]) : "nothing";
}

static const char *list_difference(const char *what, const word_list *own, const word_list *first)
{
    for (size_t i = 0; i < own->count || i < first->count; i++)
        if (i >= own->count || i >= first->count || strcmp(own->words[i], first->words[i]) != 0)
            return keep_format("%s %s in place of %s", what, quoted_word(own, i),
                               quoted_word(first, i));
    return NULL;
}

/* NULL if `part` belongs to the same search. */
static const char *difference(const report *all, const report *part)
{
    const char *words = list_difference("its command has", &part->command, &all->command);
    if (!words)
        words = list_difference("its options have", &part->options, &all->options);
    if (words)
        return words;
    if (strcmp(part->release, all->release) != 0)
        return keep_format("it is from drywarp %s, not %s", part->release, all->release);
    if (part->shard_count != all->shard_count)
        return keep_format("its count of shards is %u, not %u", part->shard_count,
                           all->shard_count);
    if (part->launches.digest && all->launches.digest &&
        strcmp(part->launches.digest, all->launches.digest) != 0)
        return "its program made other launches";
    return NULL;
}

/* Returns whether all of them were new. */
static bool add_shards(report *all, const report *part, const char *path)
{
    bool all_new = true;
    for (uint32_t shard = 1; shard <= all->shard_count; shard++) {
        if (part->has_shard[shard] && all->has_shard[shard]) {
            fprintf(stderr, "drywarp: '%s' repeats shard %u of %u, which counts once\n", path,
                    shard, all->shard_count);
            all_new = false;
        }
        all->has_shard[shard] |= part->has_shard[shard];
    }
    return all_new;
}

/* Each shard makes the same launches, and tries its own schedules of them. */
static void add_launches(launches *all, const launches *part, bool is_new)
{
    all->schedules += is_new ? part->schedules : 0;
    all->count = part->count > all->count ? part->count : all->count;
    all->exhaustive = part->exhaustive < all->exhaustive ? part->exhaustive : all->exhaustive;
    all->worst = part->worst < all->worst ? part->worst : all->worst;
    all->assume_leader |= part->assume_leader;
    all->unchecked = all->unchecked ? all->unchecked : part->unchecked;
    all->digest = all->digest ? all->digest : part->digest;
}

static void add_findings(report *all, const report *part, bool is_new)
{
    for (const finding *each = part->findings; each; each = each->next)
        if (is_new || !report_has(all, each))
            report_add(all, each);
    for (size_t i = 0; i < part->problems.count; i++)
        complain(all, part->problems.words[i]);
}

static void add_part(merger *joined, const report *part, const char *path)
{
    report *all = &joined->all;
    const char *why = difference(all, part);
    if (why) {
        complain(all, keep_format("'%s' is of another run than '%s': %s", path, joined->first_path,
                                  why));
        add_findings(all, part, true);
        return;
    }
    const bool is_new = add_shards(all, part, path);
    add_launches(&all->launches, &part->launches, is_new);
    omissions_merge(&all->skipped, &part->skipped);
    add_findings(all, part, is_new);
    all->signal = all->signal != 0 ? all->signal : part->signal;
    all->exit_status = all->exit_status != 0 ? all->exit_status : part->exit_status;
}

static void add_file(merger *joined, const char *path)
{
    report part;
    const char *problem = read_json(path, &part);
    if (problem) {
        complain(&joined->all, keep_format("cannot read '%s': %s", path, problem));
    } else if (joined->first_path) {
        add_part(joined, &part, path);
    } else {
        const report nothing = joined->all;
        *joined = (merger){part, path};
        joined->all.merged = true;
        joined->all.problems = nothing.problems;
        for (size_t i = 0; i < part.problems.count; i++)
            complain(&joined->all, part.problems.words[i]);
    }
}

static int merge_files(const word_list *paths, const outputs *wanted)
{
    signal(SIGPIPE, SIG_IGN); /* the files must be written even if nobody reads stderr */
    merger joined = {report_create(0), NULL};
    for (size_t i = 0; i < paths->count; i++)
        add_file(&joined, paths->words[i]);
    for (const finding *each = joined.all.findings; each; each = each->next)
        if (each->text)
            dw_print_finding(each->text);
    fprintf(stderr, "drywarp: %s\n", outcome_summary(&joined.all));
    /* With nothing read there is no run to report on, and no reason to replace a file. */
    return joined.first_path ? outputs_write(wanted, &joined.all) : EXIT_USAGE;
}

/* In `drywarp merge --json *.json`, the output's name was forgotten. */
static bool is_a_shard(const char *path)
{
    struct stat status;
    report part;
    return path && stat(path, &status) == 0 && S_ISREG(status.st_mode) && !read_json(path, &part) &&
           !part.merged;
}

static int check_and_merge(const word_list *paths, const outputs *wanted)
{
    if (paths->count == 0)
        return usage_error(INVOCATION, "give the reports to merge");
    if (!formats_available())
        return EXIT_GAVE_UP;
    const char *endangered = is_a_shard(wanted->json) ? wanted->json : wanted->sarif;
    if (is_a_shard(endangered))
        return usage_error(INVOCATION, "'%s' is a shard's report, and would be overwritten",
                           endangered);
    const int status = outputs_check(wanted, INVOCATION);
    return status == EXIT_SUCCESS ? merge_files(paths, wanted) : status;
}

static int merge_main(char **words)
{
    outputs wanted = {NULL, NULL};
    word_list paths = {NULL, 0};
    int status = EXIT_SUCCESS;
    while (status == EXIT_SUCCESS && *words && strcmp(*words, "--") != 0) {
        if (asks_for_help(*words))
            return print_help();
        if (**words != '-')
            word_list_add(&paths, *words++);
        else if (find_option(*words) && !is_flag(*words, "color"))
            status = usage_error(INVOCATION, "'%s' is an option of `drywarp run`", *words);
        else
            status = take_flag(&words, &wanted, INVOCATION);
    }
    if (status != EXIT_SUCCESS)
        return status;
    while (*words && *++words)
        word_list_add(&paths, *words);
    return check_and_merge(&paths, &wanted);
}

const command merge_command = {
    .name = "merge",
    .summary = "join the JSON reports of a search's shards",
    .main = merge_main,
};
