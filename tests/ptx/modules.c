#include "harness/ptx.h"

static void runs_a_kernel(void **state)
{
    (void)state;
    const ptx_run run = {.text = PTX_KERNEL("st.global.u32 [%out], %variant;\n"), .variant = 7};
    ptx_assert_words(&run, (uint32_t[]){7}, 1);
    ptx_assert_refused(PTX_KERNEL("frob.b32 %r1; /* @refused */\n"), "frob");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(runs_a_kernel)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
