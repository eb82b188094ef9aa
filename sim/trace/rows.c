/* One cluster's rows and entries as events. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "report/render.h"
#include "trace/book.h"
#include "trace/chapter.h"
#include "trace/json.h"

/* What never ended is drawn for this part of the run's length beyond it, so that it stands out. */
enum { TAIL_DIVISOR = 8, LEAST_TAIL = 8 };

/* A row's own thread has its number. A unit's further threads come after all rows. */
typedef struct track {
    uint32_t row;
    dw_phrase name;
    uint64_t busy_until;
    const dw_log_entry *phase; /* a barrier's counts at the start of its present phase */
    uint64_t counted_at;
} track;

typedef struct sheet {
    dw_scribe *scribe;
    const dw_log *log;
    uint64_t end;
    track *tracks;
    uint32_t track_count;
    uint32_t *track_of; /* for each entry, as they are stored */
} sheet;

static void begin_on(dw_scribe *scribe, uint32_t rank, uint32_t thread, const char *type)
{
    fprintf(scribe->out, ",\n{\"ph\":\"%s\",\"pid\":" DW_MARK_PID "%u,\"tid\":" DW_MARK_TID "%u",
            type, scribe->first_pid + rank, scribe->first_tid + thread);
}

void dw_begin_event(dw_scribe *scribe, const dw_log *log, uint32_t row, const char *type,
                    uint64_t time)
{
    begin_on(scribe, log->rows[row].rank, row, type);
    fprintf(scribe->out, ",\"ts\":" DW_MARK_TIME "%" PRIu64, time);
}

static void begin_event(const sheet *page, uint32_t thread, const char *type, uint64_t time,
                        const char *category, const char *name)
{
    FILE *out = page->scribe->out;
    begin_on(page->scribe, page->log->rows[page->tracks[thread].row].rank, thread, type);
    fprintf(out, ",\"ts\":" DW_MARK_TIME "%" PRIu64 ",\"cat\":\"%s\"", time, category);
    dw_json_member(out, "name", name);
}

static void begin_slice(const sheet *page, uint32_t thread, uint64_t begin, uint64_t end,
                        const char *category, const char *name)
{
    begin_event(page, thread, "X", begin, category, name);
    fprintf(page->scribe->out, ",\"dur\":%" PRIu64, end - begin);
}

static dw_phrase name_row(const dw_kernel *kernel, const dw_row *row)
{
    switch (row->kind) {
    case DW_ROW_WARP: return dw_phrase_of("warp %u", row->number);
    case DW_ROW_BARRIER: return dw_phrase_of("barrier %u", row->number);
    case DW_ROW_CLUSTER_BARRIER: return (dw_phrase){"cluster barrier"};
    default: break;
    }
    dw_text words = dw_with_names(kernel, row->name.text);
    dw_phrase name = {""};
    size_t length = 0;
    for (const char *at = dw_text_string(&words); *at != '\0' && length + 1 < sizeof name; at++) {
        if (*at != '`') {
            name.text[length++] = *at;
        }
    }
    dw_text_release(&words);
    return name;
}

static void write_track(const sheet *page, uint32_t thread)
{
    static const char *const kinds[] = {"warp", "unit", "mbarrier", "barrier", "barrier"};
    const track *own = &page->tracks[thread];
    const dw_row *row = &page->log->rows[own->row];
    FILE *out = page->scribe->out;
    begin_on(page->scribe, row->rank, thread, "M");
    fprintf(out, ",\"name\":\"thread_name\",\"args\":{\"kind\":\"%s\"", kinds[row->kind]);
    dw_json_member(out, "name", own->name.text);
    fputs("}}", out);
    begin_on(page->scribe, row->rank, thread, "M");
    fprintf(out, ",\"name\":\"thread_sort_index\",\"args\":{\"sort_index\":%u}}",
            (uint32_t)row->kind << DW_RANK_SHIFT |
                (row->kind == DW_ROW_UNIT ? own->row : row->number));
    if (row->begin != 0) {
        begin_slice(page, thread, row->begin, row->end != 0 ? row->end : page->end, "life", "runs");
        fputc('}', out);
    }
}

/* Returns false if memory has run out. */
static bool find_free_track(sheet *page, const dw_log_entry *operation, uint32_t *thread)
{
    for (*thread = operation->row; *thread < page->track_count; ++*thread) {
        const track *each = &page->tracks[*thread];
        if (each->row == operation->row && each->busy_until <= operation->begin) {
            return true;
        }
    }
    track *grown = realloc(page->tracks, (page->track_count + 1) * sizeof *grown);
    if (grown == NULL) {
        return false;
    }
    page->tracks = grown;
    grown[page->track_count++] = grown[operation->row];
    write_track(page, *thread);
    return true;
}

static dw_phrase name_entry(const sheet *page, const dw_log_entry *entry)
{
    const char *stuck = entry->kind == DW_ENTRY_WAIT && entry->open != 0 && page->scribe->deadlocked
                            ? "stuck: "
                            : "";
    if (entry->barrier == DW_NO_ROW) {
        return dw_phrase_of("%s%s", stuck, entry->name);
    }
    const dw_row *barrier = &page->log->rows[entry->barrier];

    const bool is_remote =
        barrier->kind == DW_ROW_MBARRIER && barrier->rank != page->log->rows[entry->row].rank;
    return dw_phrase_of(
        "%s%s%s %s%s", stuck, entry->name, entry->kind == DW_ENTRY_OPERATION ? " on" : "",
        page->tracks[entry->barrier].name.text,
        is_remote ? dw_phrase_of(" of %s", page->log->blocks[barrier->rank].text).text : "");
}

static void write_number(FILE *out, const char *name, int64_t number, bool is_wanted)
{
    if (is_wanted) {
        fprintf(out, ",\"%s\":%" PRId64, name, number);
    }
}

static void finish_with_details(const sheet *page, const dw_log_entry *entry)
{
    dw_scribe *scribe = page->scribe;
    FILE *out = scribe->out;
    fprintf(out, ",\"args\":{\"warp_tid\":" DW_MARK_TID "%u", scribe->first_tid + entry->warp);
    if (entry->lanes != 0) {
        dw_json_member(out, "lanes", dw_name_bits("lane", entry->lanes).phrase.text);
    }
    if (entry->barrier != DW_NO_ROW) {
        fprintf(out, ",\"barrier_tid\":" DW_MARK_TID "%u", scribe->first_tid + entry->barrier);
    }
    write_number(out, "phase", (int64_t)entry->phase, entry->barrier != DW_NO_ROW);
    write_number(out, "parity", entry->parity - 1, entry->parity != 0);
    write_number(out, "count", entry->count, entry->count != 0);
    write_number(out, "bytes", entry->bytes, entry->bytes != 0);
    write_number(out, "unfinished", 1, entry->open != 0);
    dw_excerpts_cite(&scribe->excerpts, out, "source", entry->where);
    dw_excerpts_cite_callers(&scribe->excerpts, out, entry->where);
    fputs("}}", out);
}

/* An arrow ends on a slice of its own, since one that ended on the wait would point back in time.
 */
static void write_arrow(const sheet *page, const dw_log_entry *wait)
{
    const dw_log_entry *cause = dw_log_find(page->log, wait->cause);
    if (cause == NULL || cause->end > wait->end) {
        return;
    }
    FILE *out = page->scribe->out;
    const uint64_t flow = page->scribe->flows++;
    begin_slice(page, wait->row, wait->end, wait->end + 1, "wake", "wakes");
    fputc('}', out);
    begin_event(page, page->track_of[cause - page->log->entries], "s", cause->end, "wake", "wakes");
    fprintf(out, ",\"id\":" DW_MARK_FLOW "%" PRIu64 "}", flow);
    begin_event(page, wait->row, "f", wait->end, "wake", "wakes");
    fprintf(out, ",\"bp\":\"e\",\"id\":" DW_MARK_FLOW "%" PRIu64 "}", flow);
}

static void end_phase(const sheet *page, uint32_t row, uint64_t end)
{
    const dw_log_entry *first = page->tracks[row].phase;
    if (first != NULL && (first->expected != 0 || first->count != 0)) {
        begin_slice(page, row, first->begin, end, "phase",
                    dw_phrase_of("phase %" PRIu64, first->phase).text);
        fprintf(page->scribe->out, ",\"args\":{\"expected\":%u}}", first->expected);
    }
}

static void write_counts(const sheet *page, const dw_log_entry *counts)
{
    track *own = &page->tracks[counts->row];
    if (own->phase == NULL || own->phase->phase != counts->phase ||
        (own->phase->expected == 0) != (counts->expected == 0)) {
        end_phase(page, counts->row, counts->begin);
        own->phase = counts;
    }
    own->counted_at = counts->begin;
    FILE *out = page->scribe->out;
    begin_event(page, counts->row, "C", counts->begin, "counts", own->name.text);
    fprintf(out, ",\"args\":{\"phase\":%" PRIu64 ",\"pending\":%u", counts->phase, counts->count);
    write_number(out, "bytes", counts->bytes, page->log->rows[counts->row].kind == DW_ROW_MBARRIER);
    fputs("}}", out);
}

static bool write_entry(sheet *page, const dw_log_entry *entry)
{
    static const char *const categories[] = {"mark", "arrival", "wait", "operation"};
    uint32_t thread = entry->row;
    const uint64_t begin = entry->kind == DW_ENTRY_ARRIVAL ? entry->end : entry->begin;
    uint64_t end = entry->open != 0 ? page->end : begin + 1;
    if (entry->kind == DW_ENTRY_COUNTS) {
        write_counts(page, entry);
        return true;
    }
    if (entry->kind >= DW_ENTRY_WAIT && entry->open == 0) {
        end = entry->end + (entry->kind == DW_ENTRY_OPERATION);
    }
    if (entry->kind == DW_ENTRY_OPERATION && !find_free_track(page, entry, &thread)) {
        return false;
    }
    page->tracks[thread].busy_until = end;
    page->track_of[entry - page->log->entries] = thread;
    begin_slice(page, thread, begin, end, categories[entry->kind], name_entry(page, entry).text);
    finish_with_details(page, entry);
    if (entry->kind == DW_ENTRY_WAIT) {
        write_arrow(page, entry);
    }
    return true;
}

static void write_cut(const sheet *page, uint64_t begin, uint64_t end, const char *what)
{
    begin_event(page, 0, "i", begin, "cut", dw_phrase_of("cut: %s", what).text);
    fprintf(page->scribe->out, ",\"s\":\"p\",\"args\":{\"until\":" DW_MARK_TIME "%" PRIu64 "}}",
            end);
}

static void write_ending(const sheet *page)
{
    const dw_log *log = page->log;
    for (uint32_t row = log->warp_count; row < log->row_count; row++) {
        if (log->rows[row].counts.begin > page->tracks[row].counted_at) {
            write_counts(page, &log->rows[row].counts);
        }
        end_phase(page, row, page->end);
    }
    if (dw_log_left_out(log) > 0) {
        const dw_log_entry *next = dw_log_find(log, dw_log_next(log, log->most_entries / 2));
        write_cut(page, log->filled_half_at, next->kind == DW_ENTRY_WAIT ? next->end : next->begin,
                  dw_phrase_of("%" PRIu64 " of %" PRIu64 " events left out", dw_log_left_out(log),
                               log->made)
                      .text);
    }
    if (log->lacks_rows || log->lacks_memory) {
        write_cut(page, 0, 0,
                  log->lacks_memory ? "events left out for lack of memory"
                                    : "some barriers have no row");
    }
    begin_event(page, 0, "i", log->end, "end", "the cluster ends");
    fprintf(page->scribe->out, ",\"s\":\"p\",\"args\":{\"until\":" DW_MARK_TIME "%" PRIu64 "}}",
            page->end);
}

static uint64_t end_of(const dw_log *log)
{
    bool has_finished = true;
    for (uint32_t row = 0; row < log->warp_count; row++) {
        has_finished &= log->rows[row].end != 0;
    }
    return log->end + (has_finished ? 0 : log->end / TAIL_DIVISOR + LEAST_TAIL);
}

uint32_t dw_write_rows(dw_scribe *scribe, const dw_log *log)
{
    sheet page = {scribe,         log,
                  end_of(log),    calloc(log->row_count, sizeof(track)),
                  log->row_count, calloc(log->capacity + 1, sizeof(uint32_t))};
    bool whole = page.tracks != NULL && page.track_of != NULL;
    for (uint32_t row = 0; whole && row < log->row_count; row++) {
        page.tracks[row] =
            (track){.row = row, .name = name_row(scribe->excerpts.kernel, &log->rows[row])};
        write_track(&page, row);
    }
    for (dw_entry_id id = dw_log_next(log, 0); whole && id != 0; id = dw_log_next(log, id)) {
        whole = write_entry(&page, dw_log_find(log, id));
    }
    if (whole) {
        write_ending(&page);
    }
    free(page.tracks);
    free(page.track_of);
    return whole ? page.track_count : 0;
}
