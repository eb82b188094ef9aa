/* The module API: describing kernels, and refusing wrong calls and launches. */
#include "harness/ptx.h"

#include <pthread.h>
#include <string.h>

static const char described[] =
    ".const .u32 table[5];\n.const .u32 unused[9];\n.shared .align 8 .b8 outer[24];\n"
    ".extern .shared .b8 dynamic[];\n"
    ".func helper() { .local .u32 scratch[3]; .reg .b32 %r; ld.const.u32 %r, [table];\n"
    "mov.u32 %r, outer; mov.u32 %r, dynamic; }\n"
    ".entry _Z5scalePfi(.param .u8 flag, .param .align 16 .b8 block[20], .param .f64 factor)\n"
    ".maxntid 64, 2 .maxnreg 40 .minnctapersm 3 .maxclusterrank 4 .explicitcluster\n"
    "{ .shared .u32 own; call helper;\n"
    "frob; /* @refused */ }\n"
    ".entry f() .reqntid 32 .reqnctapercluster 2, 3 { ret; }\n"
    ".extern .entry elsewhere();\n";

static void lists_kernels(void **state)
{
    (void)state;
    dw_module *module = ptx_load(described);
    assert_int_equal(dw_module_kernel_count(module), 2);
    assert_string_equal(dw_module_kernel_name(module, 0), "_Z5scalePfi");
    assert_string_equal(dw_module_kernel_demangled(module, 0), "scale(float*, int)");
    assert_string_equal(dw_module_kernel_demangled(module, 1), "f");
    assert_null(dw_module_kernel_name(module, 2));
    assert_null(dw_module_kernel_demangled(module, 2));
    assert_int_equal(dw_module_kernel_count(NULL), 0);
    dw_module_unload(module);
}

static void describes_a_kernel_that_is_refused(void **state)
{
    (void)state;
    dw_module *module = ptx_load(described);
    const dw_kernel_info *info = NULL;
    assert_int_equal(dw_module_kernel_info(module, "_Z5scalePfi", &info), DW_OK);
    assert_string_equal(info->parameters[1].name, "block");
    assert_string_equal(info->parameters[2].type, "f64");
    /* clang-format off */
    const size_t facts[][2] = {
        {info->parameter_count, 3}, {info->parameter_bytes, 48}, {info->parameters[1].offset, 16},
        {info->parameters[1].bytes, 20}, {info->parameters[2].offset, 40},
        {info->static_shared_bytes, 32}, {info->local_bytes, 12}, {info->const_bytes, 20},
        {info->uses_dynamic_shared, 1}, {info->maxntid.x, 64}, {info->maxntid.y, 2},
        {info->reqntid.x, 0}, {info->maxnreg, 40}, {info->minnctapersm, 3},
        {info->maxclusterrank, 4}, {info->explicitcluster, 1}, {info->ptx_version, 88},
        {info->target, DW_SM_90A}};
    /* clang-format on */
    for (size_t i = 0; i < COUNT(facts); i++) {
        assert_int_equal(facts[i][0], facts[i][1]);
    }
    assert_int_equal(dw_module_kernel_info(module, "f", &info), DW_OK);
    assert_int_equal(info->reqnctapercluster.y, 3);
    assert_int_equal(info->static_shared_bytes + info->uses_dynamic_shared, 0);
    dw_module_unload(module);
}

static void assert_invalid(dw_status status, const char *words)
{
    assert_int_equal(status, DW_ERROR_INVALID_ARGUMENT);
    ptx_assert_says(words);
}

static void refuses_wrong_loads(void **state)
{
    (void)state;
    dw_module *module = NULL;
    assert_invalid(dw_module_load(NULL, "a", "", 0), "NULL for the module");
    assert_invalid(dw_module_load(&module, NULL, "", 0), "NULL for the name");
    assert_invalid(dw_module_load(&module, "a", NULL, 0), "NULL for the text");
    assert_invalid(dw_module_load_file(&module, NULL), "NULL for the path");
    assert_invalid(dw_module_load_file(&module, PTX_DIRECTORY "/absent"), "No such file");
    assert_invalid(dw_module_load_file(&module, PTX_DIRECTORY), "Is a directory");
    assert_int_equal(dw_module_load(&module, "a.ptx", "int x;", 6), DW_ERROR_LIMIT);
    ptx_assert_says("a.ptx:1: error[unsupported]: this is not PTX");
    assert_null(module);
}

static void refuses_wrong_calls(void **state)
{
    (void)state;
    dw_module *module = ptx_load(described);
    const dw_launch_config config = dw_config(1, 1);
    void *device = NULL;
    size_t bytes = 0;
    void *parameters[] = {&bytes, NULL, &bytes};
    assert_invalid(dw_module_launch(NULL, "f", &config, NULL), "NULL for the module");
    assert_invalid(dw_module_launch(module, NULL, &config, NULL), "NULL for the kernel");
    assert_invalid(dw_module_launch(module, "f", NULL, NULL), "NULL for the config");
    assert_invalid(dw_module_launch(module, "_Z5scalePfi", &config, NULL), "parameter 1 of 3");
    assert_invalid(dw_module_launch(module, "_Z5scalePfi", &config, parameters), "parameter 2");
    assert_invalid(dw_module_launch(module, "scale", &config, NULL), "mean `_Z5scalePfi`?");
    assert_invalid(dw_module_launch(module, "scael", &config, NULL), "mean `_Z5scalePfi`?");
    assert_invalid(dw_module_launch(module, "helper", &config, NULL), "has `_Z5scalePfi`, `f`");
    assert_int_equal(dw_last_verdict(), DW_VERDICT_FAILED);
    assert_invalid(dw_module_kernel_info(module, "f", NULL), "NULL for the info");
    assert_invalid(dw_module_variable(module, "outer", &device, &bytes), "no variable `outer`");
    assert_invalid(dw_module_variable(module, "table", NULL, &bytes), "NULL for the address");
    dw_module_unload(module);
}

static void holds_launches_to_directives(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        dw_launch_config config;
        const char *words;
    } rows[] = {
        {".entry k() .maxntid 8, 4 {}",
         {.block = {11, 3, 1}},
         "allows 32 threads in a block, not 33"},
        {".entry k() .reqntid 8, 4 {}", {.block.x = 32}, "block of 8x4x1, not 32x1x1"},
        {".entry k() .reqnctapercluster 2 {}", {.cluster.x = 4}, "cluster of 2x1x1, not 4x1x1"},
        {".entry k() .maxclusterrank 2 {}", {.cluster = {2, 2, 1}}, "2 CTAs in a cluster, not 4"},
        {".entry k() .explicitcluster {}", {.block.x = 1}, "requires a cluster shape"},
        {".entry k() {}", {.arch = DW_SM_90}, "for sm_90a, and --arch is sm_90"},
        {".entry k() {}", {.arch = DW_SM_80}, "for sm_90a, and --arch is sm_80"},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        const ptx_run run = {.text = rows[i].text, .options = rows[i].config};
        assert_int_equal(ptx_launch(&run, NULL, 0), DW_ERROR_INVALID_LAUNCH);
        ptx_assert_says(rows[i].words);
    }
}

static void adopts_the_required_cluster(void **state)
{
    (void)state;
    const ptx_run run = {
        .text = PTX_KERNEL_WITH(".maxntid 8, 4 .explicitcluster .reqnctapercluster 2",
                                "mov.u32 %r1, %cluster_nctarank; red.global.max.u32 [%out], %r1;"),
        .ctas = 4,
        .threads = 32};
    ptx_assert_words(&run, (uint32_t[]){2}, 1);
}

static void a_refused_kernel_goes_unchecked(void **state)
{
    (void)state;
    ptx_assert_refused(PTX_KERNEL("frob.b32 %r1; /* @refused */\n"), "frob");
    assert_int_equal(dw_last_verdict(), DW_VERDICT_INCOMPLETE);
    ptx_assert_refused(".version 8.8\n.target sm_100a\n.address_size 64\n.entry k() {}", "sm_100");
}

static const char counters[] = ".global .u32 _ZN3app6countsE[4] = {1, 2, 3, 4};\n"
                               ".entry k(.param .u64 offset) { .reg .b64 %a, %b;\n"
                               "ld.param.u64 %a, [offset]; mov.u64 %b, _ZN3app6countsE;\n"
                               "add.u64 %a, %a, %b; red.global.add.u32 [%a], 10; }\n";

typedef struct counting {
    dw_module *module;
    uint64_t offset;
    dw_status status;
} counting;

static void *count(void *context)
{
    counting *own = context;
    const dw_launch_config config = dw_config(1, 1);
    own->status = dw_module_launch(own->module, "k", &config, (void *[]){&own->offset});
    return NULL;
}

static void threads_share_a_module(void **state)
{
    (void)state;
    dw_module *module = ptx_load(counters);
    pthread_t threads[4];
    counting countings[4];
    for (size_t i = 0; i < COUNT(threads); i++) {
        countings[i] = (counting){module, i * sizeof(uint32_t), DW_ERROR_KERNEL};
        assert_int_equal(pthread_create(&threads[i], NULL, count, &countings[i]), 0);
    }
    for (size_t i = 0; i < COUNT(threads); i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
        assert_int_equal(countings[i].status, DW_OK);
    }
    void *device = NULL;
    size_t bytes = 0;
    assert_int_equal(dw_module_variable(module, "_ZN3app6countsE", &device, &bytes), DW_OK);
    assert_int_equal(bytes, 16);
    for (uint32_t i = 0; i < COUNT(threads); i++) {
        assert_int_equal(read_word((uint32_t *)device + i), i + 11);
    }
    dw_module_unload(module);
}

static void names_outlive_the_module(void **state)
{
    (void)state;
    counting past_the_end = {.module = ptx_load(counters), .offset = 16};
    void *device = NULL;
    size_t bytes = 0;
    dw_module_variable(past_the_end.module, "_ZN3app6countsE", &device, &bytes);
    count(&past_the_end);
    dw_module_unload(past_the_end.module);
    ptx_assert_says("at offset 16 of `app::counts` is out of bounds");
    ptx_assert_says(".ptx:4: note: its 16 bytes were declared here");
    assert_int_not_equal(dw_memset(device, 0, bytes), DW_OK);
    ptx_assert_says(".ptx:4: note: and freed here");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_kernels),
        cmocka_unit_test(describes_a_kernel_that_is_refused),
        cmocka_unit_test(refuses_wrong_loads),
        cmocka_unit_test(refuses_wrong_calls),
        cmocka_unit_test(holds_launches_to_directives),
        cmocka_unit_test(adopts_the_required_cluster),
        cmocka_unit_test(a_refused_kernel_goes_unchecked),
        cmocka_unit_test(threads_share_a_module),
        cmocka_unit_test(names_outlive_the_module),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
