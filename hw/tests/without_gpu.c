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
    return passed ? 0 : 1;
}
