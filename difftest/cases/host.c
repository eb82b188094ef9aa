/* Which launches and memory calls are accepted, and the status of those that are not. */
#include "case.h"

enum { MOST_SHARED = 227 * 1024, ODD_STATIC = 1000, ODD_STATIC_ROUNDED = 1008 };

typedef struct odd_shared {
    uint8_t bytes[ODD_STATIC];
} odd_shared;

DW_KERNEL(do_nothing, case_args, args)
{
}

DW_KERNEL_WITH_SHARED(do_nothing_with_shared, case_args, args, odd_shared, shared)
{
}

typedef struct limit {
    const char *label;
    dw_dim3 grid, block, cluster;
    uint32_t dynamic_shared_bytes;
} limit;

static const limit limits[] = {
    {"no threads", {1, 1, 1}, {0, 1, 1}, {0, 0, 0}, 0},
    {"1024 threads along x", {1, 1, 1}, {1024, 1, 1}, {0, 0, 0}, 0},
    {"1025 threads along x", {1, 1, 1}, {1025, 1, 1}, {0, 0, 0}, 0},
    {"1024 threads along y", {1, 1, 1}, {1, 1024, 1}, {0, 0, 0}, 0},
    {"1025 threads along y", {1, 1, 1}, {1, 1025, 1}, {0, 0, 0}, 0},
    {"64 threads along z", {1, 1, 1}, {1, 1, 64}, {0, 0, 0}, 0},
    {"65 threads along z", {1, 1, 1}, {1, 1, 65}, {0, 0, 0}, 0},
    {"1025 threads in all", {1, 1, 1}, {41, 5, 5}, {0, 0, 0}, 0},
    {"2^32 threads in all", {1, 1, 1}, {65536, 65536, 1}, {0, 0, 0}, 0},
    {"no CTAs", {0, 1, 1}, {1, 1, 1}, {0, 0, 0}, 0},
    {"65536 CTAs along x", {65536, 1, 1}, {1, 1, 1}, {0, 0, 0}, 0},
    {"2^31 CTAs along x", {0x80000000U, 1, 1}, {1, 1, 1}, {0, 0, 0}, 0},
    {"65535 CTAs along y", {1, 65535, 1}, {1, 1, 1}, {0, 0, 0}, 0},
    {"65536 CTAs along y", {1, 65536, 1}, {1, 1, 1}, {0, 0, 0}, 0},
    {"65536 CTAs along y, in clusters", {1, 65536, 1}, {1, 1, 1}, {1, 2, 1}, 0},
    {"65535 CTAs along z", {1, 1, 65535}, {1, 1, 1}, {0, 0, 0}, 0},
    {"65536 CTAs along z", {1, 1, 65536}, {1, 1, 1}, {0, 0, 0}, 0},
    {"a cluster that does not divide x", {3, 1, 1}, {1, 1, 1}, {2, 1, 1}, 0},
    {"a cluster that does not divide y", {2, 3, 1}, {1, 1, 1}, {1, 2, 1}, 0},
    {"a cluster larger than the grid", {2, 1, 1}, {1, 1, 1}, {1, 1, 2}, 0},
    {"a cluster of 9", {9, 1, 1}, {1, 1, 1}, {9, 1, 1}, 0},
    {"a cluster of 13", {13, 1, 1}, {1, 1, 1}, {13, 1, 1}, 0},
    {"a cluster of 17", {17, 1, 1}, {1, 1, 1}, {17, 1, 1}, 0},
    {"a cluster of 3 by 3 by 2", {3, 3, 2}, {1, 1, 1}, {3, 3, 2}, 0},
    {"the largest cluster of the largest CTAs", {16, 1, 1}, {1024, 1, 1}, {16, 1, 1}, MOST_SHARED},
    {"227 KiB of dynamic shared memory", {1, 1, 1}, {1, 1, 1}, {0, 0, 0}, MOST_SHARED},
    {"a byte more", {1, 1, 1}, {1, 1, 1}, {0, 0, 0}, MOST_SHARED + 1},
    {"4 GiB less a byte", {1, 1, 1}, {1, 1, 1}, {0, 0, 0}, UINT32_MAX},
};

CASE(host_launch_limits)
{
    case_launch launch = case_shape(&do_nothing, 1, 1, 0, 0);
    launch.may_fail = true;
    for (size_t i = 0; i < CASE_LENGTH(limits); i++) {
        launch.config.grid = limits[i].grid;
        launch.config.block = limits[i].block;
        launch.config.cluster = limits[i].cluster;
        launch.config.dynamic_shared_bytes = limits[i].dynamic_shared_bytes;
        case_run(test, limits[i].label, &launch);
    }

    static const uint32_t spared[] = {ODD_STATIC_ROUNDED, ODD_STATIC_ROUNDED - 1, ODD_STATIC,
                                      ODD_STATIC - 1};
    launch.kernel = &do_nothing_with_shared;
    launch.config = dw_config(1, 1);
    for (size_t i = 0; i < CASE_LENGTH(spared); i++) {
        launch.config.dynamic_shared_bytes = MOST_SHARED - spared[i];
        case_run(test,
                 case_text(test, "%d static bytes, and 227 KiB less %u", ODD_STATIC, spared[i]),
                 &launch);
    }
}

CASE(host_launch_arguments)
{
    const dw_launch_config config = case_config(test, 1, 1);
    const case_args args = {NULL, NULL, NULL, 0, 0, 0};
    case_report_word(test, "no kernel", dw_launch(NULL, &config, &args));
    case_report_word(test, "no configuration", dw_launch(&do_nothing, NULL, &args));
    case_report_word(test, "no arguments",
                     dw_launch_sized(&do_nothing, &config, NULL, sizeof args));
    case_report_word(test, "arguments of another size",
                     dw_launch(&do_nothing, &config, &args.variant));
    case_report_word(test, "a good launch after them", dw_launch(&do_nothing, &config, &args));
}

CASE(host_memory_calls)
{
    enum { SIZE = 100 };
    uint8_t *host = (uint8_t *)case_words(test, SIZE);
    uint8_t *device = (uint8_t *)dw_malloc(SIZE);
    void *empty = dw_malloc(0);
    if (device == NULL) {
        case_fail(test, "dw_malloc", "no memory");
        return;
    }
    case_report_word(test, "misalignment", (uint32_t)((uintptr_t)device % 256));
    case_report_word(test, "whether 0 bytes are allocated", empty != NULL);
    case_report_word(test, "whether 2^60 bytes are allocated", dw_malloc((size_t)1 << 60) != NULL);
    case_report_word(test, "set all", dw_memset(device, 0x5A, SIZE));
    case_report_word(test, "set one too many", dw_memset(device + 1, 0, SIZE));
    case_report_word(test, "set host memory", dw_memset(host, 0, SIZE));
    case_report_word(test, "copy into the middle", dw_memcpy_to_device(device + 1, host, 2));
    case_report_word(test, "copy one too many in", dw_memcpy_to_device(device, host, SIZE + 1));
    case_report_word(test, "copy one too many out", dw_memcpy_to_host(host, device, SIZE + 1));
    case_report_word(test, "copy from NULL", dw_memcpy_to_device(device, NULL, 1));
    case_report_word(test, "copy the wrong way", dw_memcpy_to_device(host, device, 1));
    case_report_word(test, "copy nothing", dw_memcpy_to_host(NULL, NULL, 0));
    case_report_word(test, "copy out", dw_memcpy_to_host(host, device, SIZE));
    case_report_word(test, "the first word", *(const uint32_t *)host);
    case_report_word(test, "free the middle", dw_free(device + 1));
    case_report_word(test, "free", dw_free(device));
    case_report_word(test, "free again", dw_free(device));
    case_report_word(test, "free 0 bytes", dw_free(empty));
    case_report_word(test, "free NULL", dw_free(NULL));
}
