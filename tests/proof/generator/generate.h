/* Protocols by number: the same number gives the same protocol on every machine. */
#ifndef PROOF_GENERATOR_GENERATE_H
#define PROOF_GENERATOR_GENERATE_H

#include "../protocol.h"

enum { FAMILY_COUNT = 12 };

typedef struct specimen {
    uint64_t number;
    uint32_t family;
    uint32_t mutations;
    bool meant_to_be_correct; /* a template, with no mutation */
    protocol protocol;
} specimen;

specimen generate(uint64_t number);
const char *family_name(uint32_t family);

#endif
