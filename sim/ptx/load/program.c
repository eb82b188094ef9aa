#include "ptx/load/program.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "ptx/load/callers.h"
#include "ptx/load/compile.h"
#include "ptx/load/flags.h"
#include "report/demangle.h"

typedef struct program {
    dw_translation translation;
    dw_ptx_problem problem;
    bool is_refused;
    dw_phrase name;
    dw_phrase dynamic_name;
    void *library; /* NULL until it has been compiled */
} program;

/* NULL if memory has run out. */
static program *translated(dw_module *module, dw_listed_kernel *kernel)
{
    if (kernel->code == NULL && (kernel->code = calloc(1, sizeof(program))) != NULL) {
        program *made = kernel->code;
        made->is_refused = !dw_translate(&made->translation, module->ptx, module->name,
                                         kernel->function, &made->problem);
    }
    return kernel->code;
}

static bool bind_variables(dw_module *module, dw_translation *translation, dw_refusal *refusal)
{
    const dw_symbol_list *wanted = &translation->variables;
    uint64_t *addresses =
        dw_arena_take(&translation->arena, (wanted->count + 1) * sizeof *addresses);
    if (addresses == NULL) {
        return dw_refuse_for_memory(refusal);
    }
    for (uint32_t i = 0; i < wanted->count; i++) {
        addresses[i] = (uintptr_t)dw_variable_address(module, wanted->symbols[i], refusal);
        if (addresses[i] == 0) {
            return false;
        }
    }
    translation->result.variables = addresses;
    return true;
}

/* All names of dynamic shared memory mean the same bytes, so the first serves. */
static void give_names(program *made, const char *mangled)
{
    dw_translated_kernel *result = &made->translation.result;
    const dw_symbol_list *shared = &made->translation.shared;
    made->name = dw_short_name(mangled, DW_NAME_WIDTH);
    result->kernel.name = made->name.text;
    result->mangled_name = mangled;
    for (uint32_t i = 0; i < shared->count && result->dynamic_shared_name == NULL; i++) {
        if (shared->symbols[i]->is_extern) {
            made->dynamic_name = dw_short_name(shared->symbols[i]->name, 0);
            result->dynamic_shared_name = made->dynamic_name.text;
        }
    }
}

static bool link_code(program *made, dw_refusal *refusal)
{
    dw_translation *translation = &made->translation;
    const size_t bytes = translation->code.length + translation->inlined_bytes;
    void *library = dw_compile(&translation->code, bytes, refusal);
    if (library == NULL) {
        return false;
    }
    const void *entry = dlsym(library, DW_TRANSLATED_ENTRY);
    if (entry == NULL) {
        (void)dlclose(library);
        return dw_refuse_call(refusal, DW_ERROR_LIMIT, "the C compiler's output lacks the kernel");
    }
    memcpy((void *)&translation->result.kernel.entry, (const void *)&entry, sizeof entry);
    made->library = library;
    dw_chain_through_calls(translation);
    translation->result.spill_bytes += dw_temporaries_bytes(bytes);
    dw_text_release(&translation->code);
    dw_text_release(&translation->functions);
    return true;
}

static bool make_runnable(dw_module *module, dw_listed_kernel *kernel, dw_refusal *refusal)
{
    program *made = translated(module, kernel);
    if (made == NULL) {
        return dw_refuse_for_memory(refusal);
    }
    if (made->is_refused) {
        return dw_refuse_text(refusal, module->name, &made->problem);
    }
    if (made->library != NULL) {
        return true;
    }
    give_names(made, kernel->info.name);
    return bind_variables(module, &made->translation, refusal) && link_code(made, refusal);
}

const dw_translated_kernel *dw_runnable(dw_module *module, dw_listed_kernel *kernel,
                                        dw_refusal *refusal)
{
    refusal->site = (dw_site){module->name, kernel->function->symbol->line, 0};
    pthread_mutex_lock(&module->lock);
    const bool is_runnable = make_runnable(module, kernel, refusal);
    pthread_mutex_unlock(&module->lock);
    return is_runnable ? &((const program *)kernel->code)->translation.result : NULL;
}

static const dw_location *location_in(const dw_ptx_function *function, uint32_t line)
{
    for (uint32_t i = 0; function != NULL && i < function->statement_count; i++) {
        if (function->statements[i].line == line) {
            return function->statements[i].location;
        }
    }
    return NULL;
}

const dw_location *dw_location_of_line(dw_module *module, uint32_t line)
{
    const dw_location *found = NULL;
    pthread_mutex_lock(&module->lock);
    for (const dw_ptx_symbol *each = module->ptx->symbols; each != NULL && found == NULL;
         each = each->next) {
        found = location_in(each->function, line);
    }
    pthread_mutex_unlock(&module->lock);
    return found;
}

void dw_release_back_end(dw_module *module)
{
    for (size_t i = 0; i < module->kernel_count; i++) {
        program *made = module->kernels[i].code;
        if (made == NULL) {
            continue;
        }
        if (made->library != NULL) {
            (void)dlclose(made->library);
        }
        dw_translation_release(&made->translation);
        free(made);
    }
    dw_free_variables(module);
}
