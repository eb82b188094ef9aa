/* The examples of docs/course/. Each is one file, which main.c turns into a program for either back
 * end. A lesson keeps its inputs and outputs in one struct, which is copied to the device before
 * the launch and back after it. */
#ifndef EXAMPLES_COURSE_LESSON_H
#define EXAMPLES_COURSE_LESSON_H

#include <drywarp/drywarp.h>

typedef struct lesson_args {
    void *data; /* the lesson's struct, in global memory */
} lesson_args;

typedef struct lesson {
    const dw_kernel *kernel;
    uint32_t ctas; /* several make one cluster */
    uint32_t threads;
    size_t data_bytes;
    void (*prepare)(void *data);     /* fills in the inputs; the rest is zero */
    bool (*check)(const void *data); /* prints the results, and returns whether they are right */
} lesson;

DW_EXTERN const lesson phases_lesson, tx_count_lesson, cp_async_ring_lesson, tma_ring_lesson,
    clusters_lesson, fragments_lesson, rounding_lesson;

/* Launches the lesson's kernel on `data`, in host memory, with the emulator's options in `config`.
 */
DW_EXTERN dw_status lesson_launch(const lesson *chosen, dw_launch_config config, void *data);

/* Fills in `first`, `first` + 1, and so on. */
DW_EXTERN void lesson_count_from(uint32_t first, uint32_t *values, size_t count);

/* Prints how many values are as expected, and returns whether all are. */
DW_EXTERN bool lesson_compare(const char *what, const uint32_t *values, const uint32_t *expected,
                              size_t count);

#endif
