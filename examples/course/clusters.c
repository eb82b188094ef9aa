/* Lesson 4: the two CTAs of a cluster swap rows through each other's shared memory. */
#include "lesson.h"

enum { CTAS = 2, LENGTH = 32 };

typedef struct clusters_data {
    uint32_t rows[CTAS * LENGTH];
    uint32_t swapped[CTAS * LENGTH];
} clusters_data;

typedef struct shelf {
    uint32_t row[LENGTH];
} shelf;

DW_KERNEL_WITH_SHARED(swap_rows, lesson_args, args, shelf, own)
{
    clusters_data *data = (clusters_data *)args->data;
    const uint32_t thread = dw_tid().x;
    const uint32_t rank = dw_cluster_ctarank();
    const shelf *peer = dw_mapa(own, 1 - rank);

    own->row[thread] = data->rows[rank * LENGTH + thread];
    dw_cluster_sync(); /* the peer has started, and has written its row */
    data->swapped[rank * LENGTH + thread] = peer->row[thread];
    dw_cluster_sync(); /* the peer has read our row, so we may exit */
}

static void prepare(void *memory)
{
    lesson_count_from(1, ((clusters_data *)memory)->rows, (size_t)CTAS * LENGTH);
}

static bool check(const void *memory)
{
    const clusters_data *data = (const clusters_data *)memory;
    uint32_t expected[CTAS * LENGTH];
    for (uint32_t i = 0; i < CTAS * LENGTH; i++)
        expected[i] = data->rows[(i + LENGTH) % (CTAS * LENGTH)];
    return lesson_compare("values", data->swapped, expected, (size_t)CTAS * LENGTH);
}

const lesson clusters_lesson = {&swap_rows, CTAS, LENGTH, sizeof(clusters_data), prepare, check};
