#include "witness.h"

static testimony recorded;

static void append(testimony *to, uint64_t value)
{
    if (to->count < MOST_TESTIMONIES) {
        to->values[to->count++] = value;
    }
}

void testify(uint64_t value)
{
    append(&recorded, value);
}

void take_testimony(testimony *into)
{
    for (size_t i = 0; i < recorded.count; i++) {
        append(into, recorded.values[i]);
    }
    recorded.count = 0;
}
