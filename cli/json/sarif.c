/* A report as SARIF 2.1.0, in the subset that GitHub code scanning reads. Suppressed findings are
 * only counted, since a consumer that ignores SARIF's own suppressions would show them. */
#include "command.h"
#include "kinds.h"
#include "outcome.h"
#include "json/formats.h"
#include "json/values.h"

#include <ctype.h>
#include <string.h>

#define SCHEMA                                                                                     \
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

static const char *uri_of(const char *path)
{
    char *uri = keep(sizeof "file://" + 3 * strlen(path));
    char *end = stpcpy(uri, *path == '/' ? "file://" : "");
    for (const unsigned char *byte = (const unsigned char *)path; *byte != '\0'; byte++) {
        const bool is_plain = isalnum(*byte) || strchr("/-._~", *byte);
        end += sprintf(end, is_plain ? "%c" : "%%%02X", *byte);
    }
    return uri;
}

static json_t *physical_location(place at)
{
    json_t *region = at.line > 0 ? json_pack("{s:I}", "startLine", (json_int_t)at.line) : NULL;
    return json_pack("{s:{s:s, s:s*}, s:o*}", "artifactLocation", "uri", uri_of(at.file),
                     "uriBaseId", *at.file == '/' ? NULL : "%SRCROOT%", "region", region);
}

static json_t *locations(place at)
{
    return at.file ? json_pack("[{s:o}]", "physicalLocation", physical_location(at)) : json_array();
}

/* In a message, a single brace would start a placeholder (SARIF 3.11.5). */
static json_t *message_value(const char *text)
{
    char *doubled = keep(2 * strlen(text) + 1);
    for (char *end = doubled; *text != '\0'; text++) {
        *end++ = *text;
        if (*text == '{' || *text == '}')
            *end++ = *text;
    }
    return json_pack("{s:o}", "text", value_of_text(doubled));
}

/* GitHub shows a related location only where the message links to it. */
static const char *link_to(const remark *each, json_t *related)
{
    if (!each->at.file)
        return "";
    const json_int_t id = (json_int_t)json_array_size(related) + 1;
    value_append(related,
                 json_pack("{s:I, s:o, s:o}", "id", id, "physicalLocation",
                           physical_location(each->at), "message", message_value(each->text)));
    return keep_format(" ([line %u](%" JSON_INTEGER_FORMAT "))", each->at.line, id);
}

static json_t *whole_message(const finding *found, json_t *related)
{
    const char *text = found->message ? found->message : found->kind;
    for (const remark *each = found->remarks; each; each = each->next) {
        const char *label =
            strcmp(each->label, "detail") == 0 ? "" : keep_format("%s: ", each->label);
        text = keep_format("%s\n%s%s%s", text, label, each->text, link_to(each, related));
    }
    return message_value(found->replay ? keep_format("%s\nreplay: %s", text, found->replay) : text);
}

static const char *unwrapped(const char *paragraph)
{
    char *line = keep_format("%s", paragraph);
    for (char *end = strchr(line, '\n'); end; end = strchr(end, '\n'))
        *end = ' ';
    return line;
}

/* clang-format off */
static json_t *rule_value(const char *kind)
{
    const explanation *known = explanation_of(kind);
    const char *meaning = known ? unwrapped(known->meaning) : kind;
    const char *help = keep_format("%s\n`drywarp explain %s` shows a faulty and a fixed example.",
                                   meaning, kind);
    return json_pack("{s:o, s:o, s:o, s:o, s:{s:[s]}}",
                     "id", value_of_text(kind),
                     "shortDescription", message_value(known ? known->summary : kind),
                     "fullDescription", message_value(meaning),
                     "help", message_value(help),
                     "properties", "tags", "correctness");
}

/* Adds the kind's rule if it is new. */
static json_int_t rule_index(json_t *rules, const char *kind)
{
    for (size_t i = 0; i < json_array_size(rules); i++)
        if (strcmp(json_string_value(json_object_get(json_array_get(rules, i), "id")), kind) == 0)
            return (json_int_t)i;
    value_append(rules, rule_value(kind));
    return (json_int_t)json_array_size(rules) - 1;
}

static json_t *result_value(const finding *found, json_t *rules)
{
    json_t *related = json_array();
    json_t *message = whole_message(found, related);
    return json_pack("{s:o, s:I, s:s, s:o, s:o, s:o, s:I}",
                     "ruleId", value_of_text(found->kind),
                     "ruleIndex", rule_index(rules, found->kind),
                     "level", found->effect == DW_RECORD_ERROR ? "error" : "warning",
                     "message", message,
                     "locations", locations(found->at),
                     "relatedLocations", related,
                     "occurrenceCount", (json_int_t)found->occurrences);
}

static json_t *notification(const char *text, place at)
{
    return json_pack("{s:s, s:o, s:o}",
                     "level", "error",
                     "message", message_value(text),
                     "locations", locations(at));
}

static json_t *invocation_value(const report *all)
{
    json_t *notifications = json_array();
    for (const finding *each = all->findings; each; each = each->next)
        if (each->effect >= DW_RECORD_GAVE_UP)
            value_append(notifications,
                         notification(each->message ? each->message : each->kind, each->at));
    for (size_t i = 0; i < all->problems.count; i++)
        value_append(notifications, notification(all->problems.words[i], (place){NULL, 0}));
    const bool did_its_job = json_array_size(notifications) == 0 && all->signal == 0 &&
                             !report_missing_shards(all) && outcome_status(all) != EXIT_GAVE_UP;
    return json_pack("{s:b, s:i, s:o, s:o, s:o}",
                     "executionSuccessful", did_its_job,
                     "exitCode", outcome_status(all),
                     "exitCodeDescription", value_of_text(outcome_summary(all)),
                     "arguments", value_of_words(&all->command),
                     "toolExecutionNotifications", notifications);
}

const char *format_sarif(const report *all)
{
    json_t *rules = json_array();
    json_t *results = json_array();
    for (const finding *each = all->findings; each; each = each->next)
        if (each->effect == DW_RECORD_ERROR || each->effect == DW_RECORD_WARNING)
            value_append(results, result_value(each, rules));
    json_t *driver = json_pack("{s:s, s:o, s:o}",
                               "name", "drywarp",
                               "semanticVersion", value_of_text(all->release),
                               "rules", rules);
    json_t *properties = json_pack("{s:s, s:I, s:o, s:I}",
                                   "verdict", dw_record_name(outcome_verdict(all)),
                                   "schedules", (json_int_t)all->launches.schedules,
                                   "skipped", value_of_omissions(&all->skipped),
                                   "suppressed",
                                   (json_int_t)report_count(all, DW_RECORD_SUPPRESSED));
    return value_dump(json_pack("{s:s, s:s, s:[{s:{s:o}, s:[o], s:o, s:o}]}",
                                "$schema", SCHEMA,
                                "version", "2.1.0",
                                "runs",
                                "tool", "driver", driver,
                                "invocations", invocation_value(all),
                                "results", results,
                                "properties", properties));
}
/* clang-format on */
