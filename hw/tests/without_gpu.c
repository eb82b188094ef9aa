/* With no GPU to be seen, every host call fails with a status, and the program goes on. */
#include <drywarp/drywarp.h>

#include <stdio.h>

DW_KERNEL(idle, uint32_t, args)
{
}

static bool expect(const char *what, bool holds)
{
    if (!holds) {
        printf("expected %s\n", what);
    }
    return holds;
}

/* A module is described without the driver. */
static bool describes_a_module(const dw_launch_config *config)
{
    static const char text[] =
        ".version 8.0\n.target sm_75\n.address_size 64\n.entry _Z4idlev() .maxntid 64 { ret; }";
    dw_module *module = NULL;
    const dw_kernel_info *info = NULL;
    const bool passed =
        expect("a module", dw_module_load(&module, "idle.ptx", text, sizeof text) == DW_OK) &&
        expect("its info", dw_module_kernel_info(module, "_Z4idlev", &info) == DW_OK) &&
        expect("its directive", info->maxntid.x == 64) &&
        expect("no device for its kernel",
               dw_module_launch(module, info->name, config, NULL) == DW_ERROR_NO_DEVICE);
    dw_module_unload(module);
    return passed;
}

int main(void)
{
    const dw_launch_config config = dw_config(1, 1);
    uint32_t word = 0;
    const uint64_t too_wide = 0;
    bool passed = expect("no memory", dw_malloc(4) == NULL);
    passed &= expect("no device for a fill", dw_memset(&word, 0, 4) == DW_ERROR_NO_DEVICE);
    passed &=
        expect("no device for a launch", dw_launch(&idle, &config, &word) == DW_ERROR_NO_DEVICE);
    passed &= expect("an incomplete verdict", dw_last_verdict() == DW_VERDICT_INCOMPLETE);
    passed &= expect("a refusal of wrong arguments",
                     dw_launch(&idle, &config, &too_wide) == DW_ERROR_INVALID_ARGUMENT);
    passed &= expect("a failed verdict", dw_last_verdict() == DW_VERDICT_FAILED);
    passed &= expect("no findings", dw_finding_count() == 0 && dw_finding_at(0) == NULL);
    passed &= describes_a_module(&config);
    return passed ? 0 : 1;
}
