#include "ptx/bare.h"

#include "flags.h"
#include "options/files.h"
#include "ptx/fields.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

void bare_print_help(void)
{
    puts("\nAfter FILE.ptx, with one ARGUMENT for each of the kernel's parameters:");
    print_flag("--grid X[,Y[,Z]]", "in blocks (default: one cluster)");
    print_flag("--block X[,Y[,Z]]", "in threads (default: the kernel's .reqntid or .maxntid)");
    print_flag("--cluster X[,Y[,Z]]", "in blocks (default: its .reqnctapercluster)");
    print_flag("--shared N", "bytes of dynamic shared memory");
    fputs(argument_forms, stdout);
}

static bool can_read(const char *path)
{
    struct stat status;
    if (access(path, R_OK) != 0 || stat(path, &status) != 0)
        return false;
    errno = EISDIR;
    return !S_ISDIR(status.st_mode);
}

static void list_files(char **words, word_list *inputs, word_list *results)
{
    word_list_add(inputs, *words);
    while (*++words) {
        for (const argument_field *each = fields_of(*words); each; each = each->next) {
            if (strcmp(each->form, "file") == 0)
                word_list_add(inputs, each->operand);
            if (field_setting(each, "out"))
                word_list_add(results, field_setting(each, "out"));
        }
    }
}

static bool is_among(const char *path, const word_list *list, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (dw_is_same_file(path, list->words[i]))
            return true;
    return false;
}

int bare_check_files(char **words, const outputs *reports, const char *invocation)
{
    word_list inputs = {NULL, 0};
    word_list results = {NULL, 0};
    list_files(words, &inputs, &results);
    if (reports->json)
        word_list_add(&results, reports->json);
    if (reports->sarif)
        word_list_add(&results, reports->sarif);
    for (size_t i = 0; i < inputs.count; i++)
        if (!can_read(inputs.words[i]))
            return usage_error(invocation, "cannot read '%s': %s", inputs.words[i],
                               strerror(errno));
    for (size_t i = 0; i < results.count; i++) {
        const char *path = results.words[i];
        if (is_among(path, &inputs, inputs.count))
            return usage_error(invocation, "'%s' is an input, and would be overwritten", path);
        if (is_among(path, &results, i))
            return usage_error(invocation, "two outputs name '%s'", path);
        if (!dw_can_write(path))
            return usage_error(invocation, "cannot write '%s': %s", path, strerror(errno));
    }
    return EXIT_SUCCESS;
}

const char *bare_runner(void)
{
    char own[PATH_MAX];
    const char *path =
        realpath("/proc/self/exe", own) ? keep_format("%s/" BARE_RUNNER, dirname(own)) : NULL;
    if (path && access(path, X_OK) == 0)
        return path;
    fprintf(stderr, "drywarp: PTX files are run by %s, which belongs beside this command: %s\n",
            path ? path : BARE_RUNNER, strerror(errno));
    return NULL;
}
