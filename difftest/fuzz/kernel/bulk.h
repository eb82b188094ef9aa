/* Bulk copies, to place a from place b, of c bytes, on mbarrier d. The form of a multicast is its
 * mask. */
#ifndef FUZZ_BULK_H
#define FUZZ_BULK_H

#include "thread.h"

#define REDUCE_STORE(operation, type)                                                              \
    case FUZZ_##operation##_##type:                                                                \
        dw_cp_reduce_async_bulk_to_global(DW_##operation, DW_DATA_##type, to, from, in->c);        \
        break;

DW_DEVICE void reduce_to_global(const fuzz_instruction *in, uint8_t *to, uint32_t from)
{
    switch (in->form) {
        FUZZ_REDUCTIONS(REDUCE_STORE)
    default: break;
    }
}

#define REDUCE_SEND(operation, type)                                                               \
    case FUZZ_##operation##_##type:                                                                \
        dw_cp_reduce_async_bulk_to_peer(DW_##operation, DW_DATA_##type, to, from, in->c, bar);     \
        break;

DW_DEVICE void reduce_to_peer(const fuzz_instruction *in, uint32_t to, uint32_t from, uint32_t bar)
{
    switch (in->form) {
        FUZZ_SHARED_REDUCTIONS(REDUCE_SEND)
    default: break;
    }
}

DW_DEVICE void copy_to_shared(const thread *self, const fuzz_instruction *in)
{
    const uint32_t to = shared_at(self, in->a);
    const uint32_t bar = mbarrier_at(self, in->d);
    switch (in->op) {
    case FUZZ_BULK_LOAD: dw_cp_async_bulk_to_shared(to, global_at(self, in->b), in->c, bar); break;
    case FUZZ_BULK_MULTICAST:
        dw_cp_async_bulk_multicast(to, global_at(self, in->b), in->c, bar, in->form);
        break;
    case FUZZ_BULK_SEND: dw_cp_async_bulk_to_peer(to, shared_at(self, in->b), in->c, bar); break;
    default: reduce_to_peer(in, to, shared_at(self, in->b), bar); break;
    }
}

/* form: the groups to leave, plus 3 to wait only for reads. */
DW_DEVICE void wait_for_stores(uint32_t form)
{
    switch (form) {
    case 0: dw_cp_async_bulk_wait_group(0); break;
    case 1: dw_cp_async_bulk_wait_group(1); break;
    case 2: dw_cp_async_bulk_wait_group(2); break;
    case 3: dw_cp_async_bulk_wait_group_read(0); break;
    case 4: dw_cp_async_bulk_wait_group_read(1); break;
    default: dw_cp_async_bulk_wait_group_read(2); break;
    }
}

/* Calls `copy` with as many of the coordinates as the map has dimensions. */
#define AT_COORDINATES(copy, ...)                                                                  \
    (rank == 1   ? copy(__VA_ARGS__, at[0])                                                        \
     : rank == 2 ? copy(__VA_ARGS__, at[0], at[1])                                                 \
     : rank == 3 ? copy(__VA_ARGS__, at[0], at[1], at[2])                                          \
     : rank == 4 ? copy(__VA_ARGS__, at[0], at[1], at[2], at[3])                                   \
                 : copy(__VA_ARGS__, at[0], at[1], at[2], at[3], at[4]))

DW_DEVICE void reduce_box(uint32_t form, const dw_tensor_map *map, uint32_t box, uint32_t rank,
                          const int32_t *at)
{
    switch (form) {
    case FUZZ_TENSOR_ADD: AT_COORDINATES(dw_cp_reduce_async_bulk_tensor, DW_ADD, map, box); break;
    case FUZZ_TENSOR_MIN: AT_COORDINATES(dw_cp_reduce_async_bulk_tensor, DW_MIN, map, box); break;
    case FUZZ_TENSOR_MAX: AT_COORDINATES(dw_cp_reduce_async_bulk_tensor, DW_MAX, map, box); break;
    default: AT_COORDINATES(dw_cp_reduce_async_bulk_tensor, DW_XOR, map, box); break;
    }
}

/* a: the box. b: a byte each, from the lowest: the innermost coordinate plus 64, the rank and the
 * map. c: each other coordinate plus 64. */
DW_DEVICE void copy_box(const thread *self, const fuzz_instruction *in)
{
    const uint32_t box = shared_at(self, in->a);
    const uint32_t rank = in->b >> 8 & 0xFF;
    const dw_tensor_map *map = &self->maps[in->b >> 16];
    int32_t at[DW_TENSOR_MAX_RANK] = {(int32_t)(in->b & 0xFF) - 64};
    for (uint32_t i = 1; i < DW_TENSOR_MAX_RANK; i++) {
        at[i] = (int32_t)(in->c >> 8 * (i - 1) & 0xFF) - 64;
    }
    if (in->op == FUZZ_TENSOR_LOAD) {
        const uint32_t bar = mbarrier_at(self, in->d);
        AT_COORDINATES(dw_cp_async_bulk_tensor_to_shared, box, map, bar);
    } else if (in->op == FUZZ_TENSOR_MULTICAST) {
        const uint32_t bar = mbarrier_at(self, in->d);
        AT_COORDINATES(dw_cp_async_bulk_tensor_multicast, box, map, bar, in->form);
    } else if (in->op == FUZZ_TENSOR_STORE) {
        AT_COORDINATES(dw_cp_async_bulk_tensor_to_global, map, box);
    } else {
        reduce_box(in->form, map, box, rank, at);
    }
}

DW_DEVICE void run_bulk(const thread *self, const fuzz_instruction *in)
{
    switch (in->op) {
    case FUZZ_BULK_STORE:
        dw_cp_async_bulk_to_global(global_at(self, in->a), shared_at(self, in->b), in->c);
        break;
    case FUZZ_REDUCE_STORE:
        reduce_to_global(in, global_at(self, in->a), shared_at(self, in->b));
        break;
    case FUZZ_BULK_COMMIT: dw_cp_async_bulk_commit_group(); break;
    case FUZZ_BULK_WAIT: wait_for_stores(in->form); break;
    default: in->op < FUZZ_TENSOR_LOAD ? copy_to_shared(self, in) : copy_box(self, in); break;
    }
}

#endif
