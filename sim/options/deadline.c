#include "options/deadline.h"

#include "options/words.h"

#include <stdlib.h>
#include <string.h>

static uint64_t start_time;

__attribute__((constructor)) static void note_start(void)
{
    const uint64_t now = dw_now();
    const char *given = getenv(DW_START_VARIABLE);
    if (!given || !dw_parse_decimal(given, strlen(given), &start_time) || start_time > now)
        start_time = now;
}

uint64_t dw_start_time(void)
{
    return start_time;
}
