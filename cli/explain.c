/* `drywarp explain`. */
#include "command.h"
#include "kinds.h"
#include "options/options.h"
#include "options/words.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define INVOCATION "drywarp explain"

/* Each is the mark of the lines that only it has. */
typedef enum variant { BOTH = ' ', FAULTY = '-', FIXED = '+' } variant;

static int print_help(void)
{
    puts("Usage: drywarp explain [KIND [--faulty | --fixed]]\n"
         "\n"
         "Says what a kind of finding means, with a faulty and a fixed example. Without a kind,\n"
         "lists them all. --faulty and --fixed print only that example, as a whole program.\n"
         "\n"
         "Examples:\n"
         "  drywarp explain mbarrier-lapped\n"
         "  drywarp explain race --faulty > race.c");
    return EXIT_SUCCESS;
}

static int print_list(void)
{
    for (const kind_file *file = kind_files; file->kind; file++)
        printf("%-24s%s\n", file->kind, explanation_of(file->kind)->summary);
    return EXIT_SUCCESS;
}

/* `pointer` replaces the mark of a line that differs between the two examples. */
static void print_lines(const char *lines, variant wanted, char pointer)
{
    while (*lines != '\0') {
        const size_t length = strcspn(lines, "\n");
        if (*lines == (char)BOTH || *lines == (char)wanted)
            printf("%c%.*s\n", *lines == (char)BOTH ? ' ' : pointer, (int)length - 1, lines + 1);
        lines += length + (lines[length] == '\n');
    }
}

static void print_program(const explanation *parts, variant wanted)
{
    puts("#include <drywarp/drywarp.h>\n"
         "\n"
         "typedef struct arguments {\n"
         "    uint32_t *words;\n"
         "} arguments;\n"
         "\n"
         "typedef struct storage {\n"
         "    alignas(16) uint32_t words[64];\n"
         "    dw_mbarrier full, empty;\n"
         "} storage;\n"
         "\n"
         "DW_KERNEL_WITH_SHARED(example, arguments, args, storage, shared)\n"
         "{");
    print_lines(parts->kernel, wanted, ' ');
    puts("}\n"
         "\n"
         "int main(void)\n"
         "{\n"
         "    arguments args = {dw_malloc(64 * sizeof(uint32_t))};\n"
         "    dw_memset(args.words, 0, 64 * sizeof(uint32_t));\n"
         "    dw_launch_config config = dw_config(1, 1);");
    print_lines(parts->host, wanted, ' ');
    puts("    return dw_launch(&example, &config, &args) == DW_OK ? 0 : 1;\n"
         "}");
}

static void print_example(const char *title, const explanation *parts, variant wanted)
{
    printf("\n%s:\n\n", title);
    if (*parts->host != '\0') {
        puts("    /* On the host, before the launch */");
        print_lines(parts->host, wanted, '>');
        puts("\n    /* In the kernel */");
    }
    print_lines(parts->kernel, wanted, '>');
}

static int explain(const char *name, variant wanted)
{
    dw_kind kind = DW_KIND_COUNT;
    const explanation *parts =
        dw_kind_parse(name, &kind) ? explanation_of(dw_kind_name(kind)) : NULL;
    if (!parts) {
        char message[DW_OPTIONS_ERROR_SIZE];
        dw_kind_explain(name, message, sizeof message);
        return usage_error(INVOCATION, "%s", message);
    }
    if (wanted != BOTH) {
        print_program(parts, wanted);
        return EXIT_SUCCESS;
    }
    printf("%s: %s\n\n%s\n", dw_kind_name(kind), parts->summary, parts->meaning);
    print_example("Faulty", parts, FAULTY);
    print_example("Fixed", parts, FIXED);
    printf("\nA launch has one thread unless `config` says otherwise. `args->words` and\n"
           "`shared->words` are 64 words each; `shared->full` and `shared->empty` are mbarriers.\n"
           "For a whole program: drywarp explain %s --faulty\n",
           dw_kind_name(kind));
    return EXIT_SUCCESS;
}

static int explain_main(char **words)
{
    const char *name = NULL;
    variant wanted = BOTH;
    for (; *words; words++) {
        const bool is_faulty = strcmp(*words, "--faulty") == 0;
        if (asks_for_help(*words))
            return print_help();
        if (wanted == BOTH && (is_faulty || strcmp(*words, "--fixed") == 0))
            wanted = is_faulty ? FAULTY : FIXED;
        else if (!name && **words != '-')
            name = *words;
        else
            return usage_error(INVOCATION, "did not expect '%s'", *words);
    }
    if (name)
        return explain(name, wanted);
    return wanted == BOTH ? print_list() : usage_error(INVOCATION, "give a kind of finding");
}

const command explain_command = {
    .name = "explain",
    .summary = "say what a kind of finding means, with examples",
    .main = explain_main,
};
