/* Runs one of the examples of `drywarp explain`: KIND, then faulty or fixed. */
#include "examples.inc"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *kind;
    const char *variant;
    int (*run)(void);
} examples[] = {EXAMPLES};

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 3 && i < sizeof examples / sizeof examples[0]; i++)
        if (strcmp(argv[1], examples[i].kind) == 0 && strcmp(argv[2], examples[i].variant) == 0)
            return examples[i].run();
    fputs("there is no such example\n", stderr);
    return 2;
}
