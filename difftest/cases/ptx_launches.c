/* What a launch's attributes and a module's variables look like from a PTX kernel. */
#include "case.h"

#include <string.h>

#define PUT(index) "st.global.u32 [%out + 4 * " #index "], %r;\n"

/* clang-format off */
static const char attributes[] =
    CASE_PTX_HEADER
    ".extern .shared .align 128 .b8 dynamic[];\n"
    CASE_PTX_ENTRY "{\n" CASE_PTX_ROWS
    ".reg .b32 %r, %low; .reg .pred %p; .shared .b8 bytes[3]; .shared .align 8 .b8 words[40];\n"
    "mov.pred %p, %is_explicit_cluster; selp.u32 %r, 1, 0, %p;" PUT(0)
    "mov.u32 %r, %envreg1; mov.u32 %low, %envreg2; or.b32 %r, %r, %low; min.u32 %r, %r, 1;" PUT(1)
    "mov.u32 %r, bytes;" PUT(2)
    "mov.u32 %r, words;" PUT(3)
    "mov.u32 %r, dynamic;" PUT(4)
    "mov.u32 %r, %dynamic_smem_size;" PUT(5)
    "}\n";

static const char variables[] =
    CASE_PTX_HEADER
    ".visible .global .u32 counts[3] = {5, 6};\n"
    ".visible .const .u32 step = 9;\n"
    ".visible .entry k()\n{\n"
    ".reg .b32 %r; ld.const.u32 %r, [step]; red.global.add.u32 [counts + 4], %r;\n}\n";
/* clang-format on */

CASE(ptx_launch_attributes)
{
    for (uint32_t form = 0; form < 3; form++) {
        case_launch launch = case_shape(NULL, 2, 1, 0, 6);
        launch.config.dynamic_shared_bytes = 200;
        launch.config.explicit_cluster = form == 1;
        /* Last, since a GPU leaves its workspace in %envreg for later launches. */
        launch.config.cooperative = form == 2;
        case_run_ptx(test, case_text(test, "form %u", form), attributes, &launch);
    }
}

CASE(ptx_module_variables)
{
    dw_module *module = NULL;
    void *counts = NULL;
    void *step = NULL;
    size_t bytes = 0;
    const uint32_t new_step = 100;
    const dw_launch_config config = case_config(test, 2, 3);
    uint32_t *outputs = case_words(test, 3);
    const bool ran = dw_module_load(&module, "variables", variables, strlen(variables)) == DW_OK &&
                     dw_module_launch(module, "k", &config, NULL) == DW_OK &&
                     dw_module_variable(module, "step", &step, &bytes) == DW_OK &&
                     dw_memcpy_to_device(step, &new_step, bytes) == DW_OK &&
                     dw_module_launch(module, "k", &config, NULL) == DW_OK &&
                     dw_module_variable(module, "counts", &counts, &bytes) == DW_OK &&
                     dw_memcpy_to_host(outputs, counts, bytes) == DW_OK;
    case_require_ok(test, "the module's calls", ran ? DW_OK : DW_ERROR_KERNEL);
    const case_table table = {"counts", 1, 0, 0, 3, false, NULL, outputs};
    case_report(test, &table);
    dw_module_unload(module);
}
