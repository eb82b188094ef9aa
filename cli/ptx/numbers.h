/* Numbers and shapes on the command line. What cannot be read is refused. */
#ifndef DRYWARP_CLI_PTX_NUMBERS_H
#define DRYWARP_CLI_PTX_NUMBERS_H

#include <drywarp/tensor_map.h>

typedef enum number_kind { NUMBER_UNSIGNED, NUMBER_SIGNED, NUMBER_BITS, NUMBER_FLOAT } number_kind;

typedef struct number_type {
    const char *name;
    uint32_t bytes;
    number_kind kind;
    dw_data_type in_tensor_map;
    uint64_t (*encode)(double value); /* of a float */
} number_type;

/* The first returns NULL for an unknown name. */
const number_type *find_type(const char *name);
const number_type *read_type(const char *name);

/* Returns the bits; an integer's are sign-extended. Untyped bits may be written with either sign.
 */
uint64_t read_number(const number_type *type, const char *text);

bool is_integer(const char *text);
double read_real(const char *text);

typedef struct shape {
    uint32_t rank;
    uint64_t sizes[DW_TENSOR_MAX_RANK];
    uint64_t volume;
} shape;

/* Such as 128x64 or 128,64. `what` names it in a refusal. */
shape read_shape(const char *what, const char *text, uint32_t most_rank);

#endif
