/* What differs between difftest itself and the programs of drywarp_add_difftest(). */
#ifndef DIFFTEST_SETTINGS_H
#define DIFFTEST_SETTINGS_H

#include <stdbool.h>

typedef struct program_settings {
    const char *recordings;
    const char *gpu_program;    /* "" if none was built */
    const char *why_no_program; /* for that case */
    const char *record_command;
    bool skips_unrecorded; /* a case that has no recording is skipped, and does not fail */
} program_settings;

/* CMake writes it from settings.c.in. */
extern const program_settings difftest_settings;

#endif
