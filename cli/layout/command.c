/* `drywarp layout`. */
#include "command.h"
#include "explorer/explorer.h"
#include "flags.h"
#include "keep.h"
#include "layout/question.h"
#include "options/color.h"
#include "options/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

typedef struct format {
    const char *name;
    void (*write)(FILE *out, const layout_view *view);
} format;

/* The first is the default. */
static const format formats[] = {
    {"text", write_layout_text}, {"svg", write_layout_svg}, {"json", write_layout_json},
    {"csv", write_layout_csv},   {"html", write_explorer},  {0},
};

typedef struct request {
    const char *form, *operand;
    const format *format;
    const char *path;
    layout_question question;
} request;

static const char *format_names(void)
{
    const char *names = formats[0].name;
    for (const format *each = formats + 1; each->name; each++)
        names = keep_format("%s%s%s", names, each[1].name ? ", " : " or ", each->name);
    return names;
}

static int print_help(void)
{
    puts("Usage: drywarp layout FORM [OPERAND] [OPTIONS]\n"
         "       drywarp layout --list\n"
         "\n"
         "Shows which lane holds which cell of a matrix, for mma, wgmma, ldmatrix, stmatrix and\n"
         "movmatrix, and where a cell lies in swizzled shared memory.\n"
         "\n"
         "FORM is a name from --list, or an instruction pasted from PTX. OPERAND is A, B, C or D;\n"
         "without it all are shown. wgmma's A and B in shared memory take qualifiers, as in\n"
         "A.shared and B.swizzle128.trans.\n"
         "\n"
         "Questions, which narrow each other:");
    print_question_flags();
    puts("\nOptions:");
    print_flag("--format FORMAT",
               keep_format("%s (default: FILE's ending, or text)", format_names()));
    print_flag("--output FILE", "write to this file instead of stdout");
    print_option(find_option("--color"));
    puts("\n"
         "Examples:\n"
         "  drywarp layout m16n8k16.f16 A\n"
         "  drywarp layout m16n8k16.f16 A --lane 5\n"
         "  drywarp layout m16n8k16.f16 D --row 9 --col 3 --inputs\n"
         "  drywarp layout mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 --output mma.svg\n"
         "  drywarp layout m64n64k16.bf16 B.swizzle128 --format csv\n"
         "  drywarp layout ldmatrix.x4.trans\n"
         "  drywarp layout --output explorer.html\n"
         "  drywarp layout swizzle128.f16 --row 3 --col 17");
    return EXIT_SUCCESS;
}

static int print_list(void)
{
    char name[DW_LAYOUT_NAME_SIZE];
    for (size_t i = 0; dw_layout_form_name(i, name); i++)
        puts(name);
    return EXIT_SUCCESS;
}

static const format *find_format(const char *name)
{
    for (const format *each = formats; each->name; each++)
        if (strcasecmp(name, each->name) == 0)
            return each;
    return NULL;
}

static int take_option(char ***words, request *wanted)
{
    const bool is_format = is_flag(**words, "format");
    if (is_flag(**words, "color"))
        return take_flag(words, &(outputs){0}, LAYOUT_INVOCATION);
    if (!is_format && !is_flag(**words, "output") && strcmp(**words, "-o") != 0)
        return take_question_flag(words, &wanted->question);
    const char *text = take_value(words, LAYOUT_INVOCATION);
    if (!text)
        return EXIT_USAGE;
    if (!is_format)
        wanted->path = strcmp(text, "-") == 0 ? NULL : text;
    else if (!(wanted->format = find_format(text)))
        return usage_error(LAYOUT_INVOCATION, "--format is '%s', but must be %s", text,
                           format_names());
    return EXIT_SUCCESS;
}

static int take_word(char ***words, request *wanted)
{
    if (***words == '-')
        return take_option(words, wanted);
    if (wanted->operand)
        return usage_error(LAYOUT_INVOCATION, "did not expect '%s'", **words);
    *(wanted->form ? &wanted->operand : &wanted->form) = *(*words)++;
    return EXIT_SUCCESS;
}

static const dw_layout *open_operand(const dw_layout *named, const char *operand)
{
    const dw_layout *layout = strcmp(named->operand, operand) == 0
                                  ? named
                                  : dw_layout_open(named->form, operand, NULL, 0);
    if (!layout)
        out_of_memory();
    return layout;
}

static int open_view(const request *wanted, layout_view *view)
{
    char error[DW_LAYOUT_ERROR_SIZE];
    view->layout = dw_layout_open(wanted->form, wanted->operand, error, sizeof error);
    if (!view->layout && !wanted->operand) {
        view->layout = dw_layout_open(wanted->form, "D", error, sizeof error);
        view->whole_form = true;
    }
    if (!view->layout)
        return usage_error(LAYOUT_INVOCATION, "%s", error);
    if (view->layout->k != 0) {
        view->a = open_operand(view->layout, "A");
        view->b = open_operand(view->layout, "B");
        view->c = open_operand(view->layout, "C");
        view->d = open_operand(view->layout, "D");
    }
    return settle_question(view);
}

static void close_view(const layout_view *view)
{
    dw_layout_close(view->a ? view->a : view->layout);
    dw_layout_close(view->b);
    dw_layout_close(view->c);
    dw_layout_close(view->d);
}

static int write_view(const request *wanted, const layout_view *view)
{
    if (!wanted->path) {
        wanted->format->write(stdout, view);
        return EXIT_SUCCESS;
    }
    char *bytes = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&bytes, &size);
    if (!out)
        out_of_memory();
    wanted->format->write(out, view);
    const bool written = fclose(out) == 0 && dw_write_whole(wanted->path, bytes, size);
    if (!written)
        fprintf(stderr, "drywarp: cannot write '%s': %s\n", wanted->path, strerror(errno));
    free(bytes);
    return written ? EXIT_SUCCESS : EXIT_GAVE_UP;
}

/* NULL for a kind of picture that would be no use with text in it. */
static const format *format_for(const char *path)
{
    static const char *const pictures[] = {"png", "jpg", "jpeg", "pdf", NULL};
    const char *dot = path ? strrchr(path, '.') : NULL;
    const char *ending = dot ? dot + 1 : "";
    for (const char *const *each = pictures; *each; each++)
        if (strcasecmp(ending, *each) == 0)
            return NULL;
    return find_format(ending) ? find_format(ending) : &formats[0];
}

static int show(request *wanted)
{
    layout_view view = {.question = wanted->question,
                        .color = dw_wants_color(wanted->path ? -1 : STDOUT_FILENO)};
    if (!wanted->format)
        wanted->format = format_for(wanted->path);
    if (!wanted->format)
        return usage_error(LAYOUT_INVOCATION, "cannot make '%s': the pictures are .svg and .html",
                           wanted->path);
    if (!wanted->form && (wanted->format->write != write_explorer || narrows(&view)))
        return usage_error(LAYOUT_INVOCATION, "give a form, as in `drywarp layout m16n8k16.f16 A`");
    int status = wanted->form ? open_view(wanted, &view) : EXIT_SUCCESS;
    if (status == EXIT_SUCCESS)
        status = write_view(wanted, &view);
    close_view(&view);
    return status;
}

static int layout_main(char **words)
{
    request wanted = {.question = no_question()};
    while (*words) {
        if (asks_for_help(*words))
            return print_help();
        if (strcmp(*words, "--list") == 0)
            return print_list();
        if (take_word(&words, &wanted) != EXIT_SUCCESS)
            return EXIT_USAGE;
    }
    return show(&wanted);
}

const command layout_command = {
    .name = "layout",
    .summary = "show which lane holds which cell of a matrix",
    .main = layout_main,
};
