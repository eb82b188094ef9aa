/* What each lane moves by itself. a: the tile that it writes, or loads. b: the order of the lanes
 * there. */
#ifndef FUZZ_COPIES_H
#define FUZZ_COPIES_H

#include "thread.h"

DW_DEVICE chunk *pointer_to(const thread *self, uint32_t place)
{
    if ((place & FUZZ_GLOBAL) != 0) {
        return (chunk *)global_at(self, place);
    }
    return (chunk *)dw_cvta_from_shared(shared_at(self, place));
}

/* These two go through a local, since gcc hides a struct that a call takes or returns. */
DW_DEVICE void load(thread *self, const fuzz_instruction *in)
{
    const chunk loaded = *pointer_to(self, chunk_in(self, in->a, in->b));
    absorb_fragment(self, loaded);
}

/* c: pass the last fragment on. */
DW_DEVICE void store(thread *self, const fuzz_instruction *in)
{
    const chunk stored = operand_of(self, in->c);
    *pointer_to(self, chunk_in(self, in->a, in->b)) = stored;
    absorb(self, 0); /* so that the next store has other data */
}

/* c: the source tile. d: each lane reads only some of the bytes. */
DW_DEVICE void copy_async(const thread *self, const fuzz_instruction *in)
{
    const uint32_t to = shared_at(self, chunk_in(self, in->a, in->b));
    const uint8_t *from = global_at(self, chunk_in(self, in->c, 0));
    const uint32_t size = in->form < 2 ? 4U << in->form : 16U;
    const uint32_t read = in->d != 0 ? bits_of(self, 0) % (size + 1) : size;
    switch (in->form) {
    case 0: dw_cp_async_ca_zfill(to + 12, from + 4, 4, read); break;
    case 1: dw_cp_async_ca_zfill(to, from + 8, 8, read); break;
    case 2: dw_cp_async_ca_zfill(to, from, 16, read); break;
    default: dw_cp_async_cg_zfill(to, from, read); break;
    }
}

DW_DEVICE void wait_for_copies(uint32_t newest)
{
    switch (newest) {
    case 0: dw_cp_async_wait_group(0); break;
    case 1: dw_cp_async_wait_group(1); break;
    case 2: dw_cp_async_wait_group(2); break;
    default: dw_cp_async_wait_all(); break;
    }
}

/* c: pass the last fragment on. d: the mbarrier. */
DW_DEVICE void store_async(const thread *self, const fuzz_instruction *in)
{
    const uint32_t to = shared_at(self, chunk_in(self, in->a, in->b));
    const uint32_t bar = mbarrier_at(self, in->d);
    const chunk data = operand_of(self, in->c);
    const uint32_t *word = data.words;
    const uint64_t wide = (uint64_t)word[1] << 32 | word[0];
    switch (in->form) {
    case 0: dw_st_async(to + 4, word[0], bar); break;
    case 1: dw_st_async(to + 8, wide, bar); break;
    case 2: dw_st_async_v2(to, word[0], word[1], bar); break;
    case 3: dw_st_async_v2(to, wide, (uint64_t)word[3] << 32 | word[2], bar); break;
    default: dw_st_async_v4(to, word[0], word[1], word[2], word[3], bar); break;
    }
}

#define OPERAND_U32 uint32_t
#define OPERAND_S32 int32_t
#define OPERAND_U64 uint64_t
#define RED_ASYNC(operation, type)                                                                 \
    case FUZZ_##operation##_##type:                                                                \
        dw_red_async(DW_##operation, to, (OPERAND_##type)value, bar);                              \
        break;

DW_DEVICE void reduce_async(const thread *self, const fuzz_instruction *in)
{
    const uint32_t to = shared_at(self, chunk_in(self, in->a, in->b));
    const uint32_t bar = mbarrier_at(self, in->d);
    const uint64_t value = wide_bits_of(self);
    switch (in->form) {
        FUZZ_SHARED_REDUCTIONS(RED_ASYNC)
    default: break;
    }
}

DW_DEVICE void run_copy(thread *self, const fuzz_instruction *in)
{
    switch (in->op) {
    case FUZZ_LOAD: load(self, in); break;
    case FUZZ_STORE: store(self, in); break;
    case FUZZ_PROXY_FENCE:
        in->form == 0 ? dw_fence_proxy_async() : dw_fence_proxy_async_explicit(DW_PROXY_SHARED_CTA);
        break;
    case FUZZ_CP_ASYNC: copy_async(self, in); break;
    case FUZZ_CP_COMMIT: dw_cp_async_commit_group(); break;
    case FUZZ_CP_WAIT: wait_for_copies(in->form); break;
    case FUZZ_CP_ARRIVE:
        in->form == 0 ? dw_cp_async_mbarrier_arrive(mbarrier_at(self, in->a))
                      : dw_cp_async_mbarrier_arrive_noinc(mbarrier_at(self, in->a));
        break;
    case FUZZ_ST_ASYNC: store_async(self, in); break;
    default: reduce_async(self, in); break;
    }
}

#endif
