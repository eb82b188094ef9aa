#include "trace/chapter.h"

#include <inttypes.h>
#include <stdlib.h>

#include "report/render.h"
#include "trace/book.h"
#include "trace/json.h"

static void write_shape(FILE *out, const char *name, dw_dim3 shape)
{
    fprintf(out, ",\"%s\":[%u,%u,%u]", name, shape.x, shape.y, shape.z);
}

static void write_launch(FILE *out, const dw_trace *trace, const dw_traced_launch *launch)
{
    static const char *const verdicts[] = {[DW_VERDICT_INCOMPLETE] = "incomplete",
                                           [DW_VERDICT_FAILED] = "failed",
                                           [DW_VERDICT_SAMPLED] = "sampled",
                                           [DW_VERDICT_PROVED] = "proved"};
    uint64_t left_out = trace->clusters;
    for (const dw_log *log = trace->logs; log != NULL; log = log->next) {
        left_out--;
    }
    fputs(",\n{\"ph\":\"M\",\"pid\":0,\"name\":\"drywarp_launch\",\"args\":{"
          "\"number\":" DW_MARK_LAUNCH "0",
          out);
    dw_json_member(out, "kernel", launch->kernel->name);
    dw_json_member(out, "verdict", verdicts[launch->verdict]);
    dw_json_member(out, "schedule", trace->is_first_schedule ? "first" : "later");
    write_shape(out, "grid", launch->config->grid);
    write_shape(out, "block", launch->config->block);
    write_shape(out, "cluster", launch->config->cluster);
    fprintf(out,
            ",\"seed\":\"%" PRIu64 "\",\"clusters\":%" PRIu64 ",\"clusters_left_out\":%" PRIu64
            "}}",
            launch->config->seed, trace->clusters, left_out);
    if (left_out > 0) {
        fprintf(out,
                ",\n{\"ph\":\"i\",\"s\":\"g\",\"pid\":0,\"ts\":" DW_MARK_TIME "0,\"cat\":\"cut\","
                "\"name\":\"cut: %" PRIu64 " of %" PRIu64 " clusters left out\"}",
                left_out, trace->clusters);
    }
}

static void write_processes(const dw_scribe *scribe, const dw_log *log)
{
    for (uint32_t rank = 0; rank < log->ranks; rank++) {

        const uint32_t pid = scribe->first_pid + rank;
        const dw_phrase block = log->blocks[rank];
        fprintf(scribe->out,
                ",\n{\"ph\":\"M\",\"pid\":" DW_MARK_PID "%u,\"name\":\"process_name\","
                "\"args\":{\"cluster\":%" PRIu64,
                pid, log->index);
        dw_json_member(scribe->out, "block", block.text);
        dw_json_member(scribe->out, "name",
                       dw_phrase_of("%.120s: %s", scribe->excerpts.kernel->name, block.text).text);
        fprintf(scribe->out,
                "}},\n{\"ph\":\"M\",\"pid\":" DW_MARK_PID "%u,\"name\":\"process_sort_index\","
                "\"args\":{\"sort_index\":" DW_MARK_PID "%u}}",
                pid, pid);
    }
}

/* The report goes without its replay command, which names files that come and go. */
static void finish_finding(dw_scribe *scribe, const dw_diagnosis *diagnosis)
{
    const char *severity = diagnosis->severity == DW_SEVERITY_ERROR ? "error" : "warning";
    dw_rendering strings =
        dw_render(&(dw_report_context){.kernel = scribe->excerpts.kernel}, diagnosis, NULL);
    fprintf(scribe->out, ",\"cat\":\"finding\",\"name\":\"%s[%s]\",\"args\":{\"severity\":\"%s\"",
            severity, dw_kinds[diagnosis->kind].name, severity);
    dw_json_member(scribe->out, "message", dw_text_string(&strings.message));
    dw_json_member(scribe->out, "report", dw_text_string(&strings.text));
    dw_excerpts_cite(&scribe->excerpts, scribe->out, "source", diagnosis->where);
    dw_excerpts_cite_callers(&scribe->excerpts, scribe->out, diagnosis->where);
    dw_excerpts_cite(&scribe->excerpts, scribe->out, "other", diagnosis->other);
    fputs("}}", scribe->out);
    dw_rendering_release(&strings);
}

/* NULL if the finding is of another schedule, or of no cluster that was kept. */
static const dw_log *log_of(const dw_trace *trace, const dw_diagnosis *diagnosis)
{
    const dw_log *log = diagnosis->pin.schedule == trace->schedule ? trace->logs : NULL;
    while (log != NULL && log->index != diagnosis->pin.cluster) {
        log = log->next;
    }
    return log;
}

/* Those of one cluster or, for NULL, those that have no place. */
static void write_findings(dw_scribe *scribe, const dw_trace *trace, const dw_log *log,
                           const dw_diagnoses *diagnoses)
{
    for (const dw_diagnosis *each = diagnoses->first; each != NULL; each = each->next) {
        if (each->suppressed || log_of(trace, each) != log) {
            continue;
        }
        if (log != NULL) {
            dw_begin_event(scribe, log, each->pin.row, "i", each->pin.time);
        } else {
            fputs(",\n{\"ph\":\"i\",\"s\":\"g\",\"pid\":0,\"ts\":" DW_MARK_TIME "0", scribe->out);
        }
        finish_finding(scribe, each);
    }
}

static bool write_chapter(dw_scribe *scribe, const dw_trace *trace, const dw_traced_launch *launch)
{
    for (const dw_diagnosis *each = launch->diagnoses->first; each != NULL; each = each->next) {
        scribe->deadlocked |= each->kind == DW_KIND_DEADLOCK;
    }
    write_launch(scribe->out, trace, launch);
    for (const dw_log *log = trace->logs; log != NULL; log = log->next) {
        write_processes(scribe, log);
        const uint32_t threads = dw_write_rows(scribe, log);
        if (threads == 0) {
            return false;
        }
        write_findings(scribe, trace, log, launch->diagnoses);
        scribe->first_pid += log->ranks;
        scribe->first_tid += threads;
    }
    write_findings(scribe, trace, NULL, launch->diagnoses);
    if (dw_is_page(launch->config->trace)) {
        dw_excerpts_write(&scribe->excerpts, scribe->out);
    }
    return ferror(scribe->out) == 0;
}

char *dw_chapter_of(const dw_trace *trace, const dw_traced_launch *launch)
{
    char *text = NULL;
    size_t length = 0;
    dw_scribe scribe = {.out = open_memstream(&text, &length), .excerpts.kernel = launch->kernel};
    if (scribe.out == NULL) {
        return NULL;
    }
    const bool whole = write_chapter(&scribe, trace, launch);
    if (fclose(scribe.out) != 0 || !whole) {
        free(text);
        return NULL;
    }
    return text;
}
