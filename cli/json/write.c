/* A report as JSON. docs/reports.md describes each member. */
#include "outcome.h"
#include "json/formats.h"
#include "json/values.h"

static json_t *place_value(place at)
{
    if (!at.file)
        return json_null();
    return json_pack("{s:o, s:I}", "file", value_of_text(at.file), "line", (json_int_t)at.line);
}

static json_t *remarks_value(const remark *remarks)
{
    json_t *array = json_array();
    for (const remark *each = remarks; each; each = each->next)
        value_append(array, json_pack("{s:o, s:o, s:o}", "label", value_of_text(each->label), "at",
                                      place_value(each->at), "text", value_of_text(each->text)));
    return array;
}

/* clang-format off */
static json_t *finding_value(const finding *found)
{
    return json_pack("{s:o, s:s, s:o, s:o, s:s*, s:I, s:o, s:o, s:o, s:o, s:o}",
                     "kind", value_of_text(found->kind),
                     "effect", dw_record_name(found->effect),
                     "at", place_value(found->at),
                     "other", place_value(found->other),
                     "callers", found->callers,
                     "occurrences", (json_int_t)found->occurrences,
                     "kernel", value_of_text(found->kernel),
                     "message", value_of_text(found->message),
                     "remarks", remarks_value(found->remarks),
                     "replay", value_of_text(found->replay),
                     "text", value_of_text(found->text));
}

static json_t *launches_value(const launches *all)
{
    return json_pack("{s:I, s:s, s:I, s:I, s:b, s:o, s:o}",
                     "count", (json_int_t)all->count,
                     "worst_verdict", dw_record_name(all->worst),
                     "schedules", (json_int_t)all->schedules,
                     "exhaustive", (json_int_t)all->exhaustive,
                     "assume_leader", all->assume_leader,
                     "unchecked", value_of_text(all->unchecked),
                     "digest", value_of_text(all->digest));
}

static json_t *shards_value(const report *all)
{
    json_t *present = json_array();
    for (uint32_t shard = 1; shard <= all->shard_count; shard++)
        if (all->has_shard[shard])
            value_append(present, json_integer(shard));
    return json_pack("{s:I, s:o, s:b, s:o}",
                     "count", (json_int_t)all->shard_count,
                     "present", present,
                     "merged", all->merged,
                     "problems", value_of_words(&all->problems));
}

static json_t *run_value(const report *all)
{
    return json_pack("{s:s, s:i, s:o, s:s, s:i, s:o, s:o, s:o, s:{s:i, s:i}, s:o, s:o, s:o}",
                     "format", REPORT_FORMAT,
                     "version", REPORT_VERSION,
                     "release", value_of_text(all->release),
                     "verdict", dw_record_name(outcome_verdict(all)),
                     "exit_status", outcome_status(all),
                     "summary", value_of_text(outcome_summary(all)),
                     "command", value_of_words(&all->command),
                     "options", value_of_words(&all->options),
                     "program", "exit_status", all->exit_status, "signal", all->signal,
                     "shards", shards_value(all),
                     "launches", launches_value(&all->launches),
                     "skipped", value_of_omissions(&all->skipped));
}
/* clang-format on */

const char *format_json(const report *all)
{
    json_t *root = run_value(all);
    for (const finding_list *list = finding_lists; list < finding_lists + FINDING_LISTS; list++) {
        json_t *array = json_array();
        for (const finding *each = all->findings; each; each = each->next)
            if (each->effect >= list->first_effect && each->effect <= list->last_effect)
                value_append(array, finding_value(each));
        if (json_object_set_new(root, list->name, array) != 0)
            out_of_memory();
    }
    return value_dump(root);
}
