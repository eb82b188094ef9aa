/* Lesson 1: one warp hands rows to another through one slot of shared memory. */
#include "lesson.h"

enum { ROUNDS = 4, LANES = 32 };

typedef struct phases_data {
    uint32_t rows[ROUNDS][LANES];
    uint32_t sums[LANES];
} phases_data;

typedef struct mailbox {
    dw_mbarrier full;  /* phase r completes when row r is in the slot */
    dw_mbarrier empty; /* phase r completes when row r has been read */
    uint32_t slot[LANES];
} mailbox;

DW_DEVICE void produce(mailbox *box, const phases_data *data, uint32_t lane)
{
    for (uint32_t round = 0; round < ROUNDS; round++) {
        dw_mbarrier_wait_parity(&box->empty, (round + 1) % 2);
        box->slot[lane] = data->rows[round][lane];
        dw_mbarrier_arrive(&box->full);
    }
}

DW_DEVICE void consume(mailbox *box, phases_data *data, uint32_t lane)
{
    for (uint32_t round = 0; round < ROUNDS; round++) {
        dw_mbarrier_wait_parity(&box->full, round % 2);
        data->sums[lane] += box->slot[lane];
        dw_mbarrier_arrive(&box->empty);
    }
}

DW_KERNEL_WITH_SHARED(pass_rows, lesson_args, args, mailbox, box)
{
    if (dw_tid().x == 0) {
        dw_mbarrier_init(&box->full, LANES);
        dw_mbarrier_init(&box->empty, LANES);
    }
    dw_syncthreads();

    if (dw_warpid() == 0)
        produce(box, (phases_data *)args->data, dw_laneid());
    else
        consume(box, (phases_data *)args->data, dw_laneid());
}

static void prepare(void *memory)
{
    phases_data *data = (phases_data *)memory;
    for (uint32_t round = 0; round < ROUNDS; round++)
        lesson_count_from(100 * round, data->rows[round], LANES);
}

static bool check(const void *memory)
{
    const phases_data *data = (const phases_data *)memory;
    uint32_t expected[LANES] = {0};
    for (uint32_t round = 0; round < ROUNDS; round++)
        for (uint32_t i = 0; i < LANES; i++)
            expected[i] += data->rows[round][i];
    return lesson_compare("sums", data->sums, expected, LANES);
}

const lesson phases_lesson = {&pass_rows, 1, 2 * LANES, sizeof(phases_data), prepare, check};
