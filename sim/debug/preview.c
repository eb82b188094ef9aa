#include "debug/preview.h"

#include <pthread.h>

#include "check/checker.h"
#include "report/memo.h"
#include "report/render.h"
#include "report/sift.h"
#include "report/source.h"

typedef struct preview {
    const dw_run *run;
    dw_diagnosis diagnosis; /* a copy that borrows its words */
    dw_text report;
} preview;

bool dw_is_new_to_debugger(const dw_diagnosis *diagnosis, const dw_kernel *kernel)
{
    static dw_memo shown;
    uint64_t *times = dw_memo_at(&shown, dw_finding_identity(diagnosis, kernel), sizeof *times);
    return times == NULL || (*times)++ == 0;
}

static void *render(void *argument)
{
    preview *job = argument;
    const dw_kernel *kernel = job->run->kernel;
    dw_rules rules = {0};
    char error[1];
    (void)dw_rules_load(&rules, &job->run->config, error, sizeof error);
    dw_report_begin();
    dw_sift_suppress(&(dw_diagnoses){.first = &job->diagnosis}, kernel, &rules);
    if (!job->diagnosis.suppressed && dw_is_new_to_debugger(&job->diagnosis, kernel)) {
        dw_rendering strings = dw_render(&(dw_report_context){kernel, NULL}, &job->diagnosis, NULL);
        (void)dw_text_append_text(&job->report, &strings.text);
        dw_rendering_release(&strings);
    }
    dw_report_end();
    dw_rules_release(&rules);
    return NULL;
}

dw_text dw_preview_finding(const dw_cluster *cluster, const dw_diagnosis *diagnosis)
{
    preview job = {cluster->run, *diagnosis, {0}};
    job.diagnosis.next = NULL;
    dw_diagnoses scratch = {0};
    if (diagnosis->remarks == NULL && cluster->run->listener == &dw_checker) {
        dw_diagnosis *notes = dw_diagnose(&scratch, diagnosis->kind, diagnosis->where, "%s", "");
        dw_describe_race_so_far(cluster, diagnosis, notes);
        job.diagnosis.remarks = notes != NULL ? notes->remarks : NULL;
    }
    /* Reading debug information takes more stack than a GPU thread has. */
    pthread_t helper;
    if (pthread_create(&helper, NULL, render, &job) == 0) {
        pthread_join(helper, NULL);
    }
    dw_diagnoses_release(&scratch);
    return job.report;
}
