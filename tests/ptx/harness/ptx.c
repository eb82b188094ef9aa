#include "harness/ptx.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

__attribute__((constructor)) static void use_own_cache(void)
{
    setenv("DRYWARP_CACHE_DIR", CACHE_DIRECTORY, 1);
}

/* A name that follows from the text keeps the kernel's place in the cache. */
static void write_text(const char *text, char path[PATH_MAX])
{
    uint64_t hash = 0;
    for (const char *each = text; *each != '\0'; each++) {
        hash = hash * 1000003 + (uint8_t)*each;
    }
    snprintf(path, PATH_MAX, "%s/%016llx.ptx", PTX_DIRECTORY, (unsigned long long)hash);
    char draft[] = PTX_DIRECTORY "/draft-XXXXXX";
    const int file = mkstemp(draft);
    const bool has_header = strncmp(text, ".version", strlen(".version")) == 0;
    assert_true(dprintf(file, "%s%s", has_header ? "" : PTX_HEADER, text) > 0);
    assert_int_equal(close(file), 0);
    assert_int_equal(rename(draft, path), 0);
}

dw_module *ptx_load(const char *text)
{
    char path[PATH_MAX];
    write_text(text, path);
    dw_module *module = NULL;
    assert_int_equal(dw_module_load_file(&module, path), DW_OK);
    return module;
}

static dw_launch_config config_of(const ptx_run *run)
{
    dw_launch_config config = run->options;
    if (config.grid.x == 0) {
        config.grid.x = run->ctas + (run->ctas == 0);
    }
    if (config.block.x == 0) {
        config.block.x = run->threads + (run->threads == 0);
    }
    if (config.cluster.x == 0) {
        config.cluster.x = run->cluster;
    }
    if (config.replay_dir == NULL) {
        config.replay_dir = REPLAY_DIRECTORY;
    }
    return config;
}

static uint32_t *device_input(const ptx_run *run, size_t words)
{
    uint32_t *host = calloc(words, sizeof *host);
    assert_non_null(host);
    for (size_t i = 0; i < words; i++) {
        host[i] = (uint32_t)i + 1;
    }
    uint32_t *device = device_words(words);
    assert_int_equal(dw_memcpy_to_device(device, host, words * sizeof *host), DW_OK);
    free(host);
    if (run->input != NULL) {
        assert_int_equal(dw_memcpy_to_device(device, run->input, run->input_bytes), DW_OK);
    }
    return device;
}

dw_status ptx_launch(const ptx_run *run, void *output, size_t bytes)
{
    const size_t words = run->words != 0 ? run->words : PTX_WORDS;
    const dw_launch_config config = config_of(run);
    dw_module *module = ptx_load(run->text);
    uint32_t *in = device_input(run, words);
    uint32_t *out = device_words(words);
    uint32_t variant = run->variant;
    void *parameters[] = {(void *)&in, (void *)&out, &variant};
    const dw_status status =
        dw_module_launch(module, run->kernel != NULL ? run->kernel : "k", &config, parameters);
    if (output != NULL) {
        assert_int_equal(dw_memcpy_to_host(output, out, bytes), DW_OK);
    }
    dw_free(in);
    dw_free(out);
    dw_module_unload(module);
    return status;
}

void ptx_assert_words(const ptx_run *run, const uint32_t *expected, size_t count)
{
    uint32_t *words = calloc(count, sizeof *words);
    assert_non_null(words);
    assert_clean(ptx_launch(run, words, count * sizeof *words));
    size_t wrong = 0;
    for (size_t i = 0; i < count; i++) {
        if (words[i] != expected[i] && wrong++ < 16) {
            print_error("out[%zu] is 0x%08x, not 0x%08x\n", i, words[i], expected[i]);
        }
    }
    free(words);
    assert_int_equal(wrong, 0);
}

void ptx_assert_findings(const ptx_run *run, const char *outline)
{
    const dw_status status = ptx_launch(run, NULL, 0);
    if (outline[0] == '\0') {
        assert_clean(status);
    } else {
        assert_findings(outline);
    }
}

void ptx_assert_refused(const char *text, const char *words)
{
    assert_int_equal(ptx_launch(&(ptx_run){.text = text}, NULL, 0), DW_ERROR_LIMIT);
    assert_findings(strstr(text, "@refused") != NULL ? "unsupported @refused" : "unsupported");
    if (strstr(dw_finding_at(0)->message, words) == NULL) {
        fail_msg("\"%s\" does not say \"%s\"", dw_finding_at(0)->message, words);
    }
}

void ptx_assert_says(const char *words)
{
    assert_true(dw_finding_count() > 0);
    const char *text = dw_finding_at(dw_finding_count() - 1)->text;
    if (strstr(text, words) == NULL) {
        fail_msg("this does not say \"%s\":\n%s", words, text);
    }
}
