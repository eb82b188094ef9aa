/* A report from JSON. Members that this release does not know are skipped, but all that it knows
 * must be there: a damaged report must never pass for a clean one. */
#include "options/table.h"
#include "outcome.h"
#include "json/formats.h"
#include "json/values.h"

#include <errno.h>
#include <string.h>

/* Keeps the first thing that is wrong. After that, the values that are read mean nothing. */
typedef struct reader {
    const char *problem;
} reader;

static bool require(reader *in, bool holds, const char *name)
{
    if (!holds && !in->problem)
        in->problem = keep_format("its member '%s' is missing or wrong", name);
    return holds;
}

static const json_t *member(reader *in, const json_t *object, const char *name, json_type type)
{
    const json_t *value = json_object_get(object, name);
    return require(in, value && json_typeof(value) == type, name) ? value : NULL;
}

static uint64_t number(reader *in, const json_t *object, const char *name, uint64_t most)
{
    const uint64_t value = (uint64_t)json_integer_value(member(in, object, name, JSON_INTEGER));
    return require(in, value <= most, name) ? value : 0;
}

static bool truth(reader *in, const json_t *object, const char *name)
{
    const json_t *value = json_object_get(object, name);
    return require(in, json_is_boolean(value), name) && json_is_true(value);
}

static const char *text(reader *in, const json_t *object, const char *name)
{
    const json_t *value = member(in, object, name, JSON_STRING);
    return value ? keep_text(json_string_value(value)) : "";
}

static const char *text_or_null(reader *in, const json_t *object, const char *name)
{
    return json_is_null(json_object_get(object, name)) ? NULL : text(in, object, name);
}

static dw_record record(reader *in, const json_t *object, const char *name, dw_record first,
                        dw_record last)
{
    const dw_record value = dw_record_named(text(in, object, name));
    return require(in, value >= first && value <= last, name) ? value : first;
}

static word_list words(reader *in, const json_t *object, const char *name)
{
    word_list list = {NULL, 0};
    const json_t *array = member(in, object, name, JSON_ARRAY);
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *word = json_string_value(json_array_get(array, i));
        if (require(in, word != NULL, name))
            word_list_add(&list, word);
    }
    return list;
}

static place read_place(reader *in, const json_t *object, const char *name)
{
    if (json_is_null(json_object_get(object, name)))
        return (place){NULL, 0};
    const json_t *at = member(in, object, name, JSON_OBJECT);
    return (place){text(in, at, "file"), (uint32_t)number(in, at, "line", UINT32_MAX)};
}

static remark *read_remarks(reader *in, const json_t *array)
{
    remark *first = NULL;
    for (size_t i = json_array_size(array); i > 0; i--) {
        const json_t *object = json_array_get(array, i - 1);
        remark *added = keep(sizeof *added);
        *added = (remark){first, text(in, object, "label"), read_place(in, object, "at"),
                          text(in, object, "text")};
        first = added;
    }
    return first;
}

static finding read_finding(reader *in, const json_t *object, const finding_list *list)
{
    return (finding){.effect = record(in, object, "effect", list->first_effect, list->last_effect),
                     .kind = text(in, object, "kind"),
                     .at = read_place(in, object, "at"),
                     .other = read_place(in, object, "other"),
                     .callers = keep_text(json_string_value(json_object_get(object, "callers"))),
                     .occurrences = number(in, object, "occurrences", INT64_MAX),
                     .kernel = text_or_null(in, object, "kernel"),
                     .message = text_or_null(in, object, "message"),
                     .text = text_or_null(in, object, "text"),
                     .replay = text_or_null(in, object, "replay"),
                     .remarks = read_remarks(in, member(in, object, "remarks", JSON_ARRAY))};
}

static launches read_launches(reader *in, const json_t *object)
{
    return (launches){.count = number(in, object, "count", INT64_MAX),
                      .worst =
                          record(in, object, "worst_verdict", DW_RECORD_FAILED, DW_RECORD_PROVED),
                      .schedules = number(in, object, "schedules", INT64_MAX),
                      .exhaustive = number(in, object, "exhaustive", INT64_MAX),
                      .assume_leader = truth(in, object, "assume_leader"),
                      .unchecked = text_or_null(in, object, "unchecked"),
                      .digest = text_or_null(in, object, "digest")};
}

static omissions read_omissions(reader *in, const json_t *object)
{
    return (omissions){.unchecked = number(in, object, "unchecked_launches", INT64_MAX),
                       .not_run = number(in, object, "unrun_launches", INT64_MAX),
                       .kernels = words(in, object, "kernels"),
                       .sampled = number(in, object, "sampled_launches", INT64_MAX),
                       .widened = number(in, object, "widened_launches", INT64_MAX),
                       .clusters = number(in, object, "clusters", INT64_MAX),
                       .clusters_checked = number(in, object, "checked_clusters", INT64_MAX),
                       .clusters_run = number(in, object, "run_clusters", INT64_MAX),
                       .unmatched = words(in, object, "unmatched_patterns"),
                       .timed_out = truth(in, object, "timed_out")};
}

static report read_shards(reader *in, const json_t *object)
{
    report all = report_create((uint32_t)number(in, object, "count", DW_MOST_SHARDS));
    const json_t *present = member(in, object, "present", JSON_ARRAY);
    for (size_t i = 0; i < json_array_size(present); i++) {
        const json_int_t shard = json_integer_value(json_array_get(present, i));
        if (require(in, shard >= 1 && shard <= all.shard_count, "present"))
            all.has_shard[shard] = true;
    }
    all.merged = truth(in, object, "merged");
    all.problems = words(in, object, "problems");
    return all;
}

static void read_members(reader *in, const json_t *root, report *all)
{
    *all = read_shards(in, member(in, root, "shards", JSON_OBJECT));
    all->release = text(in, root, "release");
    all->command = words(in, root, "command");
    all->options = words(in, root, "options");
    all->launches = read_launches(in, member(in, root, "launches", JSON_OBJECT));
    if (json_object_get(root, "skipped")) /* the first reports had no such member */
        all->skipped = read_omissions(in, member(in, root, "skipped", JSON_OBJECT));
    const json_t *program = member(in, root, "program", JSON_OBJECT);
    all->exit_status = (int)number(in, program, "exit_status", UINT8_MAX);
    all->signal = (int)number(in, program, "signal", INT8_MAX);
    for (const finding_list *list = finding_lists; list < finding_lists + FINDING_LISTS; list++) {
        const json_t *array = member(in, root, list->name, JSON_ARRAY);
        for (size_t i = 0; i < json_array_size(array); i++) {
            const finding found = read_finding(in, json_array_get(array, i), list);
            report_add(all, &found);
        }
    }
    /* A later release may have had reasons for its verdict that this one cannot see. */
    const dw_record verdict = record(in, root, "verdict", DW_RECORD_FAILED, DW_RECORD_PROVED);
    if (verdict < outcome_verdict(all))
        all->launches.worst = verdict;
}

static const char *read_report(const json_t *root, report *all)
{
    reader in = {NULL};
    if (strcmp(text(&in, root, "format"), REPORT_FORMAT) != 0)
        return "it is not a report that --json wrote";
    const uint64_t version = number(&in, root, "version", INT64_MAX);
    if (!in.problem && version != REPORT_VERSION)
        return keep_format("its format has version %llu, and this release of drywarp reads %d",
                           (unsigned long long)version, REPORT_VERSION);
    read_members(&in, root, all);
    return in.problem;
}

/* Some editors add a byte order mark. */
static void skip_byte_order_mark(FILE *file)
{
    int byte = fgetc(file);
    if (byte == 0xef && fgetc(file) == 0xbb && fgetc(file) == 0xbf)
        byte = fgetc(file);
    ungetc(byte, file);
}

const char *read_json(const char *path, report *all)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return strerror(errno);
    skip_byte_order_mark(file);
    json_error_t error;
    json_t *root = json_loadf(file, JSON_REJECT_DUPLICATES, &error);
    const char *problem = ferror(file) ? strerror(errno) : NULL;
    fclose(file);
    if (!problem)
        problem = root
                      ? read_report(root, all)
                      : keep_format("it is not JSON in UTF-8: line %d: %s", error.line, error.text);
    json_decref(root);
    return problem;
}
