#include "trace/log.h"

#include <stdlib.h>
#include <string.h>

#include "engine/scheduler.h"

enum { FIRST_CAPACITY = 64 };

dw_log *dw_log_create(const dw_cluster *cluster)
{
    const dw_run *run = cluster->run;
    const uint32_t warps = run->cluster_ctas * run->cta_warps;
    dw_log *log = malloc(sizeof *log);
    if (log == NULL) {
        return NULL;
    }
    *log = (dw_log){.index = cluster->index,
                    .ranks = run->cluster_ctas,
                    .rows = calloc(warps, sizeof(dw_row)),
                    .row_count = warps,
                    .warp_count = warps,
                    .most_entries = run->config.trace_events,
                    .cluster = cluster,
                    .warps = calloc(warps, sizeof(dw_warp_log))};
    if (log->rows == NULL || log->warps == NULL) {
        dw_log_destroy(log);
        return NULL;
    }
    for (uint32_t row = 0; row < warps; row++) {
        log->rows[row].rank = row / run->cta_warps;
        log->rows[row].number = row % run->cta_warps;
    }
    for (uint32_t rank = 0; rank < log->ranks; rank++) {
        log->blocks[rank] = dw_name_block(&cluster->ctas[rank]);
    }
    return log;
}

void dw_log_destroy(dw_log *log)
{
    free(log->rows);
    free(log->entries);
    free(log->warps);
    free(log);
}

uint64_t dw_log_now(const dw_log *log)
{
    return dw_steps_taken(log->cluster) + log->ticks;
}

uint64_t dw_log_tick(dw_log *log)
{
    log->ticks++;
    return dw_log_now(log);
}

static bool grow(dw_log *log)
{
    const uint64_t wanted = log->capacity > 0 ? 2 * log->capacity : FIRST_CAPACITY;
    const uint64_t capacity = wanted < log->most_entries ? wanted : log->most_entries;
    dw_log_entry *grown = realloc(log->entries, capacity * sizeof *grown);
    if (grown != NULL) {
        log->entries = grown;
        log->capacity = capacity;
    }
    return grown != NULL;
}

dw_entry_id dw_log_add(dw_log *log, const dw_log_entry *entry)
{
    if (log->made == log->capacity && log->capacity < log->most_entries && !grow(log)) {
        log->lacks_memory = true;
        return 0;
    }
    if (log->made == log->most_entries / 2) {
        log->filled_half_at = dw_log_now(log);
    }
    *dw_log_find(log, ++log->made) = *entry;
    return log->made;
}

dw_log_entry *dw_log_find(const dw_log *log, dw_entry_id id)
{
    const uint64_t half = log->most_entries / 2;
    if (id <= half) {
        return id > 0 ? &log->entries[id - 1] : NULL;
    }
    return id > half + dw_log_left_out(log)
               ? &log->entries[half + (id - 1 - half) % (log->most_entries - half)]
               : NULL;
}

dw_entry_id dw_log_next(const dw_log *log, dw_entry_id id)
{
    const dw_entry_id next = id + 1 + (id == log->most_entries / 2 ? dw_log_left_out(log) : 0);
    return next <= log->made ? next : 0;
}

uint32_t dw_log_row(dw_log *log, dw_row_kind kind, uint32_t rank, uint32_t number, const char *unit)
{
    for (uint32_t i = log->warp_count; i < log->row_count; i++) {
        const dw_row *row = &log->rows[i];
        if (row->kind == kind && row->rank == rank && row->number == number &&
            (unit == NULL || strcmp(row->name.text, unit) == 0)) {
            return i;
        }
    }
    dw_row *grown = log->row_count - log->warp_count < DW_MOST_OTHER_ROWS
                        ? realloc(log->rows, (log->row_count + 1) * sizeof *grown)
                        : NULL;
    if (grown == NULL) {
        log->lacks_rows = true;
        return DW_NO_ROW;
    }
    log->rows = grown;
    grown[log->row_count] = (dw_row){.kind = kind,
                                     .rank = rank,
                                     .number = number,
                                     .name = dw_phrase_of("%s", unit != NULL ? unit : "")};
    return log->row_count++;
}
