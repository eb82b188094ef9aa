/* Host threads that share a module and an input, each with workers of its own. Translated PTX
 * announces its plain accesses in every build, so ThreadSanitizer sees their path too. */
#include "harness/ptx.h"

#include <pthread.h>
#include <string.h>

enum { HOST_THREADS = 4, LAUNCHES = 3, CTAS = 16, THREADS = 32, WORDS = CTAS * THREADS };

/* Each CTA reverses the input through shared memory. Their outputs are interleaved. Variant 1
 * lacks the barrier. */
static const char text[] = PTX_KERNEL(".shared .align 4 .b32 words[32];\n"
                                      "mul.wide.u32 %rd0, %thread, 4; add.u64 %rd1, %in, %rd0;\n"
                                      "ld.global.u32 %r0, [%rd1];\n"
                                      "mov.u32 %r1, words; mad.lo.u32 %r2, %thread, 4, %r1;\n"
                                      "st.shared.u32 [%r2], %r0;\n"
                                      "setp.eq.u32 %p0, %variant, 0; @%p0 bar.sync 0;\n"
                                      "xor.b32 %r3, %thread, 31; mad.lo.u32 %r3, %r3, 4, %r1;\n"
                                      "ld.shared.u32 %r0, [%r3];\n"
                                      "mov.u32 %r4, %ctaid.x; mad.lo.u32 %r4, %thread, 16, %r4;\n"
                                      "mad.wide.u32 %rd2, %r4, 4, %out;\n"
                                      "st.global.u32 [%rd2], %r0;\n");

typedef struct host_thread {
    pthread_t id;
    dw_module *module;
    uint32_t *in;
    uint32_t variant;
    uint32_t as_expected;
} host_thread;

static bool is_reversed(const uint32_t *out)
{
    uint32_t words[WORDS];
    bool right = dw_memcpy_to_host(words, out, sizeof words) == DW_OK;
    for (uint32_t i = 0; right && i < WORDS; i++) {
        right = words[i] == THREADS - 1 - i / CTAS;
    }
    return right;
}

static bool launches_as_expected(host_thread *self)
{
    uint32_t *out = device_words(WORDS);
    dw_launch_config config = dw_config(CTAS, THREADS);
    config.workers = 3;
    config.replay_dir = REPLAY_DIRECTORY;
    void *parameters[] = {(void *)&self->in, (void *)&out, &self->variant};
    const dw_status status = dw_module_launch(self->module, "k", &config, parameters);
    const bool as_expected =
        self->variant == 0
            ? status == DW_OK && dw_finding_count() == 0 && is_reversed(out)
            : status == DW_ERROR_KERNEL && strcmp(dw_finding_at(0)->kind, "race") == 0;
    dw_free(out);
    return as_expected;
}

static void *launch_often(void *argument)
{
    host_thread *self = argument;
    for (uint32_t i = 0; i < LAUNCHES; i++) {
        self->as_expected += launches_as_expected(self);
    }
    return NULL;
}

static void host_threads_share_a_module_and_an_input(void **state)
{
    (void)state;
    uint32_t words[THREADS];
    for (uint32_t i = 0; i < THREADS; i++) {
        words[i] = i;
    }
    const host_thread shared = {.module = ptx_load(text), .in = device_words(THREADS)};
    assert_int_equal(dw_memcpy_to_device(shared.in, words, sizeof words), DW_OK);
    host_thread threads[HOST_THREADS];
    for (uint32_t i = 0; i < HOST_THREADS; i++) {
        threads[i] = shared;
        threads[i].variant = i % 2;
        assert_int_equal(pthread_create(&threads[i].id, NULL, launch_often, &threads[i]), 0);
    }
    for (uint32_t i = 0; i < HOST_THREADS; i++) {
        assert_int_equal(pthread_join(threads[i].id, NULL), 0);
    }
    for (uint32_t i = 0; i < HOST_THREADS; i++) {
        assert_int_equal(threads[i].as_expected, LAUNCHES);
    }
    dw_free(shared.in);
    dw_module_unload(shared.module);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(host_threads_share_a_module_and_an_input)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
