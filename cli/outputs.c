#include "outputs.h"

#include "command.h"
#include "options/files.h"
#include "outcome.h"
#include "ptx/bare.h"
#include "json/formats.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* In `drywarp run --json ./gemm 128`, the file's name was forgotten. */
static bool is_program(const char *path)
{
    char start[4] = "";
    FILE *file = dw_is_stream(path) ? NULL : fopen(path, "re");
    if (!file)
        return false;
    const bool whole = fread(start, 1, sizeof start, file) == sizeof start;
    fclose(file);
    return whole && (memcmp(start, "\177ELF", 4) == 0 || memcmp(start, "#!", 2) == 0);
}

int outputs_check_path(const char *path, const char *invocation)
{
    if (!dw_can_write(path))
        return usage_error(invocation, "cannot write '%s': %s", path, strerror(errno));
    if (is_program(path) || is_ptx(path))
        return usage_error(invocation, "'%s' is a program, and a report would overwrite it", path);
    return EXIT_SUCCESS;
}

int outputs_check(const outputs *wanted, const char *invocation)
{
    const char *const paths[] = {wanted->json, wanted->sarif};
    for (size_t i = 0; i < 2; i++) {
        if (!paths[i])
            continue;
        if (!formats_available())
            return EXIT_GAVE_UP;
        if (outputs_check_path(paths[i], invocation) != EXIT_SUCCESS)
            return EXIT_USAGE;
    }
    if (dw_is_same_file(wanted->json, wanted->sarif))
        return usage_error(invocation, "--json and --sarif both name '%s'", wanted->json);
    return EXIT_SUCCESS;
}

static bool write_one(const char *path, const char *(*format)(const report *), const report *all)
{
    if (!path)
        return true;
    const char *text = keep_format("%s\n", format(all));
    if (dw_write_whole(path, text, strlen(text)))
        return true;
    fprintf(stderr, "drywarp: cannot write '%s': %s\n", path, strerror(errno));
    return false;
}

int outputs_write(const outputs *wanted, const report *all)
{
    const bool has_json = write_one(wanted->json, format_json, all);
    const bool has_sarif = write_one(wanted->sarif, format_sarif, all);
    const int status = outcome_status(all);
    return (has_json && has_sarif) || status == EXIT_FINDING || status == EXIT_USAGE ? status
                                                                                     : EXIT_GAVE_UP;
}
