#include "command.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool asks_for_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

bool is_flag(const char *word, const char *flag)
{
    const size_t length = strlen(flag);
    return strncmp(word, "--", 2) == 0 && strcspn(word + 2, "=") == length &&
           strncmp(word + 2, flag, length) == 0;
}

int usage_error(const char *invocation, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("drywarp: ", stderr);
    vfprintf(stderr, format, arguments);
    fprintf(stderr, "\nSee `%s --help`.\n", invocation);
    va_end(arguments);
    return EXIT_USAGE;
}
