/* dw_launch: checks the request, runs the grid, and publishes the outcome. */
#include "host/launch.h"

#include <stdlib.h>
#include <string.h>

#include "check/checker.h"
#include "conflicts/counter.h"
#include "debug/session.h"
#include "engine/blame.h"
#include "engine/constants.h"
#include "engine/interruption.h"
#include "host/choice.h"
#include "host/outcome.h"
#include "host/services.h"
#include "host/shape.h"
#include "isa/instruction.h"
#include "options/options.h"
#include "search/search.h"
#include "trace/recorder.h"

/* The strictest alignment that CUDA keeps. */
enum { ARGS_ALIGNMENT = 128 };

const char *dw_backend(void)
{
    return "sim";
}

/* A program built against a later release may pass a longer struct. */
static bool sets_unknown_options(const dw_launch_request *wanted)
{
    const uint8_t *bytes = (const uint8_t *)wanted->config;
    for (size_t i = sizeof(dw_launch_config); i < wanted->config_bytes; i++) {
        if (bytes[i] != 0) {
            return true;
        }
    }
    return false;
}

static bool is_well_formed(const dw_launch_request *wanted, dw_phrase *problem)
{
    if (wanted->kernel == NULL || wanted->config == NULL || wanted->args == NULL) {
        *problem = dw_phrase_of("dw_launch is given NULL for the %s",
                                wanted->kernel == NULL   ? "kernel"
                                : wanted->config == NULL ? "config"
                                                         : "arguments");
    } else if (wanted->args_bytes != wanted->kernel->args_bytes) {
        *problem =
            dw_phrase_of("kernel `%s` takes %zu bytes of arguments, and is given %zu",
                         wanted->kernel->name, wanted->kernel->args_bytes, wanted->args_bytes);
    } else if (sets_unknown_options(wanted)) {
        *problem =
            dw_phrase_of("the config sets an option that this release of drywarp does not have");
    } else {
        return true;
    }
    return false;
}

static void search_with_observers(dw_run *run, dw_diagnoses *diagnoses, dw_conclusion *conclusion)
{
    dw_bank_count banks = {0};
    dw_debugged debugged;
    if (run->config.bank_conflicts) {
        dw_count_banks(run, &banks);
    }
    dw_debug_begin(run, &debugged);
    dw_search(run, dw_outcome_suppress, diagnoses, conclusion);
    dw_debug_end(run);
    dw_hand_in_banks(run);
}

static void execute(dw_run *run, const void *args, dw_where where, dw_diagnoses *diagnoses,
                    dw_conclusion *conclusion)
{
    void *copy = aligned_alloc(ARGS_ALIGNMENT,
                               (run->kernel->args_bytes / ARGS_ALIGNMENT + 1) * ARGS_ALIGNMENT);
    run->constants = dw_constants_find(run->kernel);
    if (dw_services_begin(run) && dw_heap_view_create(&run->heap) && run->constants != NULL &&
        copy != NULL) {
        run->args = memcpy(copy, args, run->kernel->args_bytes);
        run->exit_handlers = &dw_isa_exit_handlers;
        run->listener = run->config.no_check ? NULL : &dw_checker;
        search_with_observers(run, diagnoses, conclusion);
    } else {
        dw_diagnose(diagnoses, DW_KIND_OUT_OF_MEMORY, where,
                    "the host has no memory for this launch");
    }
    dw_services_end(run);
    free(run->constants);
    free(copy);
}

/* Gives the run its code and its shape, or diagnoses why it cannot have them. */
static bool make_ready(const dw_launch_request *wanted, dw_run *run, dw_where where,
                       dw_diagnoses *diagnoses)
{
    dw_phrase problem;
    if (wanted->args_bytes > DW_MOST_ARGS_BYTES) {
        problem = dw_phrase_of("its arguments take %zu bytes, and the limit is %d",
                               wanted->args_bytes, DW_MOST_ARGS_BYTES);
    } else if (wanted->prepare != NULL && !wanted->prepare(wanted->context, run, diagnoses)) {
        return false;
    } else if (dw_shape_run(run, &problem)) {
        return true;
    }
    dw_diagnose(diagnoses, DW_KIND_INVALID_LAUNCH, where, "kernel `%s` cannot be launched: %s",
                run->kernel->name, problem.text);
    return false;
}

dw_status dw_launch_requested(const dw_launch_request *wanted, dw_where where)
{
    dw_diagnoses diagnoses = {0};
    dw_run run = {.kernel = wanted->kernel};
    dw_conclusion conclusion = {.unchecked = ""};
    dw_phrase problem;
    char error[DW_OPTIONS_ERROR_SIZE];
    const bool well_formed = is_well_formed(wanted, &problem);
    if (well_formed) {
        memcpy(&run.config, wanted->config,
               wanted->config_bytes < sizeof run.config ? wanted->config_bytes : sizeof run.config);
    }
    if (!dw_options_resolve(&run.config, error, sizeof error)) {
        dw_diagnose(&diagnoses, DW_KIND_INVALID_ARGUMENT, where, "%s", error);
        return dw_outcome_publish(&diagnoses, NULL, NULL, NULL);
    }
    if (!well_formed) {
        dw_diagnose(&diagnoses, DW_KIND_INVALID_ARGUMENT, where, "%s", problem.text);
        return dw_outcome_publish(&diagnoses, NULL, &run.config, NULL);
    }
    run.target = dw_target_of(run.config.arch);
    const dw_fate fate = dw_choose_launch(&run);
    const bool is_ready = fate != DW_FATE_SKIPPED && make_ready(wanted, &run, where, &diagnoses);
    dw_interruptions_begin();
    if (is_ready) {
        const dw_launch_config asked = run.config;
        dw_narrow_run(&run, fate);
        conclusion.trace = fate == DW_FATE_CHECKED ? dw_trace_begin(&run) : NULL;
        execute(&run, wanted->args, where, &diagnoses, &conclusion);
        run.config = asked;
    }
    dw_admit_omissions(fate, &diagnoses, &conclusion);
    /* Findings point at the sites in the view. */
    const dw_status status =
        dw_outcome_publish(&diagnoses, run.kernel, conclusion.misused ? NULL : &run.config,
                           conclusion.schedules > 0 || conclusion.left_out ? &conclusion : NULL);
    dw_text_release(&conclusion.replay_file);
    dw_trace_destroy(conclusion.trace);
    dw_heap_view_destroy(&run.heap);
    dw_interruptions_end();
    return status;
}

dw_status dw_host_launch(const char *file, uint32_t line, const dw_kernel *kernel,
                         const dw_launch_config *config, size_t config_bytes, const void *args,
                         size_t args_bytes)
{
    dw_require_host("dw_launch", __builtin_return_address(0));
    const dw_site site = {file, line, 0};
    dw_outcome_reset();
    const dw_launch_request request = {kernel, config, config_bytes, args, args_bytes, NULL, NULL};
    return dw_launch_requested(&request, dw_where_site(&site));
}
