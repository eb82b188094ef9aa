#include "ptx/refusal.h"

#include "command.h"
#include "keep.h"
#include "options/journal.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_MESSAGE = 1024, LONGEST_NAME_SHOWN = 200 };

refusal_context context;

/* The command has its own account of what went wrong, and there is no program to blame. */
static _Noreturn void leave(int status)
{
    dw_module_unload(context.module);
    exit(context.is_under_command ? EXIT_SUCCESS : status);
}

void end_with(dw_status status)
{
    leave(status == DW_OK                                                ? EXIT_SUCCESS
          : status == DW_ERROR_LIMIT || status == DW_ERROR_OUT_OF_MEMORY ? EXIT_GAVE_UP
                                                                         : EXIT_FINDING);
}

static void announce(dw_record record, const char *kind, const char *message)
{
    const char *text = keep_format("drywarp: %s\n", message);
    dw_entry entry;
    dw_entry_begin(&entry, record);
    dw_entry_text(&entry, "kind", kind);
    dw_entry_text(&entry, "message", message);
    dw_entry_text(&entry, "text", text);
    dw_entry_end(&entry);
    fputs(text, stderr);
}

void give_up(const char *message)
{
    announce(DW_RECORD_GAVE_UP, "limit", message);
    leave(EXIT_GAVE_UP);
}

const char *parameter_type(const dw_parameter_info *parameter)
{
    const size_t element_bytes = strtoul(parameter->type + 1, NULL, 10) / 8;
    return element_bytes == 0 || element_bytes == parameter->bytes
               ? parameter->type
               : keep_format("%s[%zu]", parameter->type, parameter->bytes / element_bytes);
}

static void list_kernel(size_t index)
{
    const char *name = dw_module_kernel_name(context.module, index);
    const char *demangled = dw_module_kernel_demangled(context.module, index);
    const dw_kernel_info *kernel = NULL;
    if (dw_module_kernel_info(context.module, name, &kernel) != DW_OK)
        return;
    fprintf(stderr, "  kernel @%zu: %.*s%s\n    parameters:%s", index, LONGEST_NAME_SHOWN,
            demangled, strlen(demangled) > LONGEST_NAME_SHOWN ? "..." : "",
            kernel->parameter_count == 0 ? " none" : "");
    for (size_t i = 0; i < kernel->parameter_count; i++)
        fprintf(stderr, " %zu:%s", i, parameter_type(&kernel->parameters[i]));
    fputc('\n', stderr);
}

static void list_kernels(void)
{
    for (size_t i = 0; context.module && i < dw_module_kernel_count(context.module); i++)
        if (!context.shown || context.shown[i])
            list_kernel(i);
}

void refuse(const char *format, ...)
{
    char message[LONGEST_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    announce(DW_RECORD_BAD_USAGE, "invalid-argument",
             context.argument ? keep_format("%s: %s", context.argument, message) : message);
    list_kernels();
    fputs("See `drywarp run --help` for the forms of arguments.\n", stderr);
    leave(EXIT_USAGE);
}
