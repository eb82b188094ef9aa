/* libFuzzer's target for the PTX reader and the translator. Whatever the text, both must end in a
 * result or in a problem with its line, and a result must hold no character that could end a C
 * string or line early. */
#include <stdlib.h>

#include "ptx/emit/translation.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require_explained(const dw_ptx_problem *problem)
{
    if (problem->line == 0 || problem->text[0] == '\0') {
        abort();
    }
}

static void require_plain(const dw_text *code)
{
    for (size_t i = 0; i < code->length; i++) {
        if ((code->bytes[i] < ' ' && code->bytes[i] != '\n') || code->bytes[i] > '~') {
            abort();
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    dw_ptx_problem problem;
    dw_ptx_module *module = dw_ptx_read((const char *)data, size, &problem);
    if (module == NULL) {
        require_explained(&problem);
        return 0;
    }
    for (const dw_ptx_symbol *each = module->symbols; each != NULL; each = each->next) {
        if (each->function != NULL && each->function->is_kernel && each->function->body != NULL) {
            dw_translation translation;
            if (dw_translate(&translation, module, "fuzzed.ptx", each->function, &problem)) {
                require_plain(&translation.code);
            } else {
                require_explained(&problem);
            }
            dw_translation_release(&translation);
        }
    }
    dw_ptx_release(module);
    return 0;
}
