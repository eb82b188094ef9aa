/* wgmma on a translated kernel's registers.
 *
 * Compilers copy accumulators about while a wgmma is in flight, and ptxas removes those copies. So
 * the result is computed at the issue, and a tag that travels with each value says whether it may
 * be used yet. A slot is a register's index among its function's tags; 0 stands for any register
 * that has none. */
#ifndef DW_PTX_RUNTIME_WGMMA_H
#define DW_PTX_RUNTIME_WGMMA_H

#include "ptx/runtime/thread.h"

/* The last thing that happened to a value. All zeros is nothing. */
typedef struct dw_rt_tag {
    uint32_t site;
    uint32_t time; /* the serial of its wgmma, or else the thread's fences so far */
    uint8_t role;
    bool is_copied;   /* another register may hold it too */
    uint8_t shape;    /* of an accumulator: a code for n and k */
    uint8_t position; /* and its place in the list */
    /* Unless this is 0, a wgmma has left so many accumulators in consecutive slots, and only the
     * first has a true site and time. The next wgmma on them then changes one tag. */
    uint32_t row;
} dw_rt_tag;

typedef enum dw_rt_use_kind {
    DW_RT_READS,
    DW_RT_WRITES,
    DW_RT_COPIES, /* into `slot`, from `source` */
    DW_RT_PACKS   /* the same, from a further source */
} dw_rt_use_kind;

typedef struct dw_rt_use {
    dw_rt_use_kind kind;
    uint32_t site;
    uint32_t slot;
    uint32_t source;
} dw_rt_use;

/* Checks what some statements are about to do with registers, and brings the tags up to date. */
DW_API void dw_rt_use_registers(dw_rt_tag *tags, const dw_rt_use *uses, uint32_t count);

/* `pairs` has the slots of a destination and of its source, `count` times. */
DW_API void dw_rt_copy_values(dw_b32 *values, const uint32_t *pairs, uint32_t count);

DW_API bool dw_rt_is_on_stack(dw_address address);

typedef struct dw_rt_wgmma_statement {
    dw_wgmma_form form;
    uint32_t n;
    uint32_t modifiers;
    bool is_consecutive;   /* D's slots are */
    const uint32_t *slots; /* of D, and then of any A */
} dw_rt_wgmma_statement;

/* `values` has the accumulators, by slot. `a_registers` is NULL if A has a descriptor. */
DW_API void dw_rt_wgmma(const dw_site *site, const dw_rt_wgmma_statement *statement, dw_b32 *values,
                        dw_rt_tag *tags, uint64_t a, const dw_b32 *a_registers, uint64_t b,
                        bool scale_d);

#endif
