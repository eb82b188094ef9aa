/* Lesson 2: one thread starts two bulk copies, and one mbarrier tells everybody when both are in.
 */
#include "lesson.h"

enum { LENGTH = 64 };

typedef struct tx_count_data {
    uint32_t x[LENGTH], y[LENGTH];
    uint32_t sums[LENGTH];
} tx_count_data;

typedef struct tiles {
    alignas(16) uint32_t x[LENGTH], y[LENGTH];
    dw_mbarrier loaded;
} tiles;

DW_KERNEL_WITH_SHARED(add_tiles, lesson_args, args, tiles, s)
{
    tx_count_data *data = (tx_count_data *)args->data;
    const uint32_t thread = dw_tid().x;
    if (thread == 0)
        dw_mbarrier_init(&s->loaded, 1);
    dw_syncthreads();

    if (thread == 0) {
        dw_mbarrier_arrive_expect_tx(&s->loaded, sizeof s->x + sizeof s->y);
        dw_cp_async_bulk_to_shared(s->x, data->x, sizeof s->x, &s->loaded);
        dw_cp_async_bulk_to_shared(s->y, data->y, sizeof s->y, &s->loaded);
    }
    dw_mbarrier_wait_parity(&s->loaded, 0);
    data->sums[thread] = s->x[thread] + s->y[thread];
}

static void prepare(void *memory)
{
    tx_count_data *data = (tx_count_data *)memory;
    lesson_count_from(1, data->x, LENGTH);
    lesson_count_from(1000, data->y, LENGTH);
}

static bool check(const void *memory)
{
    const tx_count_data *data = (const tx_count_data *)memory;
    uint32_t expected[LENGTH];
    for (uint32_t i = 0; i < LENGTH; i++)
        expected[i] = data->x[i] + data->y[i];
    return lesson_compare("sums", data->sums, expected, LENGTH);
}

const lesson tx_count_lesson = {&add_tiles, 1, LENGTH, sizeof(tx_count_data), prepare, check};
