#include "ptx/emit/translation.h"

#include "ptx/emit/storage.h"
#include "ptx/emit/wgmma_slots.h"
#include "ptx/flow/loops.h"

enum { MOST_SM = 90 };

uint32_t dw_routine_number(dw_translation *translation, dw_ptx_function *function)
{
    uint32_t number = 0;
    dw_routine **link = &translation->routines;
    for (; *link != NULL && (*link)->function != function; link = &(*link)->next) {
        number++;
    }
    if (*link == NULL) {
        *link = dw_ptx_take(&translation->work, sizeof **link);
        **link = (dw_routine){.function = function, .number = number};
    }
    return number;
}

static void translate_routine(dw_translation *translation, dw_routine *routine)
{
    dw_ptx_function *function = routine->function;
    const dw_ptx_problem *problem = dw_ptx_read_body(translation->module, function);
    if (problem != NULL) {
        *translation->work.problem = *problem;
        longjmp(translation->work.escape, 1);
    }
    dw_lay_out_frame(translation, routine);
    dw_assign_slots(translation, routine);
    routine->emitted =
        dw_ptx_take(&translation->work, function->statement_count * sizeof *routine->emitted);
    for (uint32_t i = 0; i < function->statement_count; i++) {
        dw_emit_statement(translation, routine, i);
    }
    dw_plan_waits(translation, routine);
    dw_watch_slots(translation, routine);
    dw_write_routine(translation, routine);
}

static void write_file(dw_translation *translation)
{
    dw_text *code = &translation->code;
    dw_lay_out_shared(translation);
    for (const dw_routine *each = translation->routines; each != NULL; each = each->next) {
        dw_text_append(code, "static void f%u(dw_rt_thread *, uint8_t *const *);\n", each->number);
    }
    dw_text_append(code, "void " DW_TRANSLATED_ENTRY "(const void *args, void *shared)\n"
                         "{\ndw_rt_thread c;\ndw_rt_begin(&c, args);\nf0(&c, 0);\n}\n");
    if (!dw_text_append_text(code, &translation->functions) || code->truncated ||
        translation->functions.truncated) {
        dw_ptx_out_of_memory(&translation->work);
    }
}

static void translate_kernel(dw_translation *translation, dw_ptx_function *kernel)
{
    const dw_ptx_symbol *symbol = kernel->symbol;
    if (translation->module->sm > MOST_SM) {
        dw_ptx_fail(&translation->work, "this PTX is for sm_%u, and the newest target is sm_90a",
                    translation->module->sm);
    }
    translation->result.kernel = (dw_kernel){.size = sizeof(dw_kernel),
                                             .has_hooks = DW_TRANSLATED,
                                             .name = symbol->name,
                                             .site = {translation->module_name, symbol->line, 0}};
    (void)dw_routine_number(translation, kernel);
    for (dw_routine *each = translation->routines; each != NULL; each = each->next) {
        translate_routine(translation, each);
    }
    write_file(translation);
}

bool dw_translate(dw_translation *translation, dw_ptx_module *module, const char *module_name,
                  dw_ptx_function *kernel, dw_ptx_problem *problem)
{
    *problem = (dw_ptx_problem){0};
    *translation = (dw_translation){
        .work = {.arena = &translation->arena, .problem = problem, .line = kernel->symbol->line},
        .module = module,
        .module_name = module_name};
    if (setjmp(translation->work.escape) != 0) {
        return false;
    }
    translate_kernel(translation, kernel);
    return true;
}

void dw_translation_release(dw_translation *translation)
{
    dw_text_release(&translation->code);
    dw_text_release(&translation->functions);
    dw_text_release(&translation->line);
    dw_arena_release(&translation->arena);
}
