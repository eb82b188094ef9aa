#include "report.h"

#include <string.h>

report report_create(uint32_t shard_count)
{
    return (report){.release = DRYWARP_VERSION,
                    .shard_count = shard_count,
                    .has_shard = keep(((size_t)shard_count + 1) * sizeof(bool)),
                    .launches = {.worst = DW_RECORD_INCOMPLETE}};
}

static bool is_same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool is_same_place(place a, place b)
{
    return a.line == b.line && is_same_text(a.file, b.file);
}

static bool is_same_finding(const finding *a, const finding *b)
{
    return a->effect == b->effect &&
           ((is_same_place(a->at, b->at) && is_same_place(a->other, b->other)) ||
            (is_same_place(a->at, b->other) && is_same_place(a->other, b->at))) &&
           strcmp(a->kind, b->kind) == 0 && is_same_text(a->callers, b->callers);
}

static place keep_place(place at)
{
    return (place){keep_text(at.file), at.line};
}

static void describe(finding *kept, const finding *found)
{
    kept->at = keep_place(found->at);
    kept->other = keep_place(found->other);
    kept->callers = keep_text(found->callers);
    kept->kernel = keep_text(found->kernel);
    kept->message = keep_text(found->message);
    kept->text = keep_text(found->text);
    kept->replay = keep_text(found->replay);
    remark **end = &kept->remarks;
    for (const remark *each = found->remarks; each; each = each->next) {
        *end = keep(sizeof **end);
        **end = (remark){NULL, keep_text(each->label), keep_place(each->at), keep_text(each->text)};
        end = &(*end)->next;
    }
}

void report_add(report *all, const finding *found)
{
    finding **link = &all->findings;
    while (*link && !is_same_finding(*link, found))
        link = &(*link)->next;
    if (!*link) {
        *link = keep(sizeof **link);
        **link = (finding){.effect = found->effect, .kind = keep_text(found->kind)};
        describe(*link, found);
    }
    (*link)->occurrences += found->occurrences;
}

void report_obstacle(report *all, dw_record effect, const char *kind, const char *message)
{
    const finding obstacle = {.effect = effect,
                              .kind = kind,
                              .occurrences = 1,
                              .message = message,
                              .text = keep_format("drywarp: %s\n", message)};
    fputs(obstacle.text, stderr);
    report_add(all, &obstacle);
}

bool report_has(const report *all, const finding *found)
{
    const finding *each = all->findings;
    while (each && !is_same_finding(each, found))
        each = each->next;
    return each != NULL;
}

size_t report_count(const report *all, dw_record effect)
{
    size_t count = 0;
    for (const finding *each = all->findings; each; each = each->next)
        count += each->effect == effect;
    return count;
}

const char *report_missing_shards(const report *all)
{
    enum { LONGEST_LIST = 200 };
    const char *list = NULL;
    for (uint32_t last = 1; all->merged && last <= all->shard_count; last++) {
        const uint32_t first = last;
        if (all->has_shard[first])
            continue;
        while (last < all->shard_count && !all->has_shard[last + 1])
            last++;
        if (list && strlen(list) > LONGEST_LIST)
            return keep_format("%s, ...", list);
        list = list ? keep_format("%s, %u", list, first) : keep_format("%u", first);
        if (last > first)
            list = keep_format("%s-%u", list, last);
    }
    return list;
}
