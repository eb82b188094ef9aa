/* Runs the attention kernel in kernel.c and checks its result. */
#include "../common/program.h"
#include "attention.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static bool run(attention_shape shape, uint16_t *inputs, uint16_t *o)
{
    uint64_t state = 1;
    example_fill_f16(&state, inputs, attention_input_count(shape));
    if (!attention_run(shape, 0, inputs, o) || !attention_check(shape, inputs, o))
        return false;
    printf("attention %" PRIu32 "x%" PRIu32 " on %s: agrees with double precision; "
           "digest %016" PRIx64 "\n",
           shape.queries, shape.keys, dw_backend(),
           example_digest(o, sizeof *o * shape.queries * ATTENTION_WIDTH));
    return true;
}

int main(int argc, char **argv)
{
    attention_shape shape = {ATTENTION_DEFAULT_QUERIES, ATTENTION_DEFAULT_KEYS};
    const example_size sizes[] = {{"QUERIES", 1, &shape.queries}, {"KEYS", 1, &shape.keys}};
    if (argc != 1 && argc != 3) {
        fputs("usage: attention [QUERIES KEYS]\n", stderr);
        return EXIT_USAGE;
    }
    if (!example_parse_sizes("attention", sizes, argc - 1, &argv[1]))
        return EXIT_USAGE;

    uint16_t *inputs = example_allocate(sizeof *inputs * attention_input_count(shape));
    uint16_t *o = example_allocate(sizeof *o * shape.queries * ATTENTION_WIDTH);
    const bool passed = inputs && o && run(shape, inputs, o);
    free(inputs);
    free(o);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
