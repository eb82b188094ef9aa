/* drywarp-ptx: launches one kernel of a PTX file. bare.h says how the command runs it. */
#include "options/patterns.h"
#include "ptx/arguments.h"
#include "ptx/bare.h"
#include "ptx/buffers.h"
#include "ptx/refusal.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct request {
    const char *path;
    const char *kernel;             /* a list of patterns, or NULL */
    const char *shape[SHAPE_FLAGS]; /* NULL where a flag is not given */
    word_list arguments;
} request;

static bool is_kernel_name(const char *word)
{
    char *end = NULL;
    (void)strtod(word, &end);
    const char *colon = strchr(word, ':');
    return *end != '\0' && !isdigit((unsigned char)*word) && !strchr("+-.", *word) &&
           strncmp(word, "null+", 5) != 0 && strcmp(word, "null") != 0 &&
           (!colon || colon[1] == ':');
}

static request read_request(char **words)
{
    for (char **word = words; *word; word++)
        if (strchr(*word, '\r'))
            refuse("a word has a carriage return; if this is a script, give it Unix line ends");
    request asked = {.path = *words++};
    for (; *words; words++) {
        const size_t flag = shape_flag_of(*words);
        const char *equals = strchr(*words, '=');
        if (flag < SHAPE_FLAGS && !equals && !words[1])
            refuse("%s needs a value", *words);
        if (flag < SHAPE_FLAGS)
            asked.shape[flag] = equals ? equals + 1 : *++words;
        else if (!asked.kernel && asked.arguments.count == 0 && is_kernel_name(*words))
            asked.kernel = *words;
        else
            word_list_add(&asked.arguments, *words);
    }
    const char *chosen = getenv("DRYWARP_KERNEL");
    if (!asked.kernel && chosen && *chosen != '\0')
        asked.kernel = chosen;
    return asked;
}

/* Template instances can be hard to tell apart by name, so the listing numbers them. */
static bool is_named(const char *list, size_t index)
{
    if (*list == '@')
        return strcmp(list, keep_format("@%zu", index)) == 0;
    const char *name = dw_module_kernel_name(context.module, index);
    for (dw_pattern pattern; dw_pattern_take(&list, &pattern);)
        if (dw_pattern_names(pattern, name, dw_module_kernel_demangled(context.module, index)))
            return true;
    return false;
}

/* The exact name in the PTX is never ambiguous. */
static const char *choose_kernel(request *asked)
{
    for (size_t i = 0; asked->kernel && i < dw_module_kernel_count(context.module); i++)
        if (strcmp(asked->kernel, dw_module_kernel_name(context.module, i)) == 0)
            asked->kernel = keep_format("@%zu", i);
    const char *chosen = NULL;
    size_t matches = 0;
    bool *is_match = keep(dw_module_kernel_count(context.module) * sizeof *is_match);
    for (size_t i = 0; i < dw_module_kernel_count(context.module); i++) {
        const char *name = dw_module_kernel_name(context.module, i);
        if (!asked->kernel || is_named(asked->kernel, i)) {
            chosen = name;
            is_match[i] = true;
            matches++;
        }
    }
    context.shown = matches > 0 ? is_match : NULL;
    if (matches != 1 && asked->kernel)
        refuse("'%s' names %zu kernels of %s, and must name one", asked->kernel, matches,
               asked->path);
    if (matches != 1)
        refuse("%s has %zu kernels%s", asked->path, matches,
               matches > 0 ? "; give the name or @NUMBER of one after the file's" : "");
    return chosen;
}

static dw_dim3 read_dim(const request *asked, size_t flag, dw_dim3 otherwise)
{
    if (!asked->shape[flag])
        return otherwise;
    const shape read = read_shape(keep_format("--%s", shape_flag(flag)), asked->shape[flag], 3);
    return dw_dim((uint32_t)read.sizes[0], (uint32_t)read.sizes[1], (uint32_t)read.sizes[2]);
}

static dw_launch_config read_config(const request *asked, const dw_kernel_info *kernel)
{
    dw_launch_config config = {0};
    config.cluster = read_dim(asked, SHAPE_CLUSTER, kernel->reqnctapercluster);
    config.explicit_cluster = config.cluster.x != 0;
    config.grid =
        read_dim(asked, SHAPE_GRID, config.explicit_cluster ? config.cluster : dw_dim(1, 1, 1));
    config.block =
        read_dim(asked, SHAPE_BLOCK, kernel->reqntid.x != 0 ? kernel->reqntid : kernel->maxntid);
    context.argument = "--shared";
    if (asked->shape[SHAPE_SHARED])
        config.dynamic_shared_bytes =
            (uint32_t)read_number(find_type("u32"), asked->shape[SHAPE_SHARED]);
    context.argument = NULL;
    return config;
}

/* Triton adds one or two pointers to the parameters in the source. */
static bool may_lack_scratch(const dw_kernel_info *kernel, size_t given)
{
    return given > 0 && given < kernel->parameter_count && kernel->parameter_count - given <= 2 &&
           kernel->parameters[given].bytes == sizeof(void *) &&
           kernel->parameters[kernel->parameter_count - 1].bytes == sizeof(void *);
}

/* Says all that is missing at once. */
static void require_enough(const request *asked, const dw_kernel_info *kernel,
                           const dw_launch_config *config)
{
    const size_t given = asked->arguments.count;
    const char *lacks = "";
    if (config->block.x == 0)
        lacks = "; --block, since it has no .reqntid or .maxntid";
    if (kernel->uses_dynamic_shared && !asked->shape[SHAPE_SHARED])
        lacks = keep_format("%s; --shared, since it uses dynamic shared memory", lacks);
    if (given != kernel->parameter_count)
        lacks = keep_format("%s; %s, not %zu%s", lacks,
                            counted(kernel->parameter_count, "argument", "arguments"), given,
                            may_lack_scratch(kernel, given)
                                ? " (if the rest are Triton's scratch pointers, give null for each)"
                                : "");
    if (*lacks != '\0')
        refuse("the kernel needs%s", lacks + 1);
}

static dw_status launch(const request *asked, const dw_kernel_info *kernel)
{
    const dw_launch_config config = read_config(asked, kernel);
    require_enough(asked, kernel, &config);
    void **parameters = keep(kernel->parameter_count * sizeof *parameters);
    for (size_t i = 0; i < asked->arguments.count; i++)
        parameters[i] = read_argument(asked->arguments.words[i], kernel, i);
    return dw_host_module_launch(asked->path, 1, context.module, kernel->name, &config,
                                 sizeof config, parameters);
}

int main(int argc, char **argv)
{
    context.is_under_command = argc > 0 && is_ptx(argv[0]);
    if (!context.is_under_command && (argc < 2 || !is_ptx(argv[1])))
        refuse("this program is what `drywarp run FILE.ptx` runs, and takes the same words");
    request asked = read_request(context.is_under_command ? argv : argv + 1);
    dw_status status = dw_host_module_load_file(asked.path, 1, &context.module, asked.path);
    const dw_kernel_info *kernel = NULL;
    if (status == DW_OK)
        status = dw_module_kernel_info(context.module, choose_kernel(&asked), &kernel);
    if (status == DW_OK)
        status = launch(&asked, kernel);
    if (status == DW_OK)
        buffers_conclude();
    end_with(status);
}
