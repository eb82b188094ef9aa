/* PTX ISA: atom, red. */
#include <drywarp/tensor_map.h>

#include "engine/address.h"
#include "ptx/emit/translation.h"
#include "ptx/instructions/access.h"
#include "ptx/instructions/families.h"
#include "ptx/instructions/signalling.h"

#define OP(name) (1U << (DW_##name - DW_ADD))
#define SWAPS (OP(EXCH) | OP(CAS))
#define BITWISE (SWAPS | OP(AND) | OP(OR) | OP(XOR))
#define ARITHMETIC (OP(ADD) | OP(MIN) | OP(MAX))

/* What each type allows as a scalar, and in a vector. */
static const struct {
    dw_data_type element;
    uint32_t operations;
    uint32_t vector_operations;
} rules[DW_PTX_NO_TYPE] = {
    [DW_PTX_B16] = {DW_DATA_U16, OP(CAS), 0},
    [DW_PTX_B32] = {DW_DATA_U32, BITWISE, 0},
    [DW_PTX_B64] = {DW_DATA_U64, BITWISE, 0},
    [DW_PTX_B128] = {DW_DATA_U64, SWAPS, 0},
    [DW_PTX_U32] = {DW_DATA_U32, ARITHMETIC | OP(INC) | OP(DEC), 0},
    [DW_PTX_S32] = {DW_DATA_S32, ARITHMETIC, 0},
    [DW_PTX_U64] = {DW_DATA_U64, ARITHMETIC, 0},
    [DW_PTX_S64] = {DW_DATA_S64, ARITHMETIC, 0},
    [DW_PTX_F16] = {DW_DATA_F16, OP(ADD), ARITHMETIC},
    [DW_PTX_F16X2] = {DW_DATA_F16, OP(ADD), ARITHMETIC},
    [DW_PTX_BF16] = {DW_DATA_BF16, OP(ADD), ARITHMETIC},
    [DW_PTX_BF16X2] = {DW_DATA_BF16, OP(ADD), ARITHMETIC},
    [DW_PTX_F32] = {DW_DATA_F32, OP(ADD), OP(ADD)},
    [DW_PTX_F64] = {DW_DATA_F64, OP(ADD), 0},
};

typedef struct atomic {
    bool returns;
    dw_operation operation;
    dw_order order;
    dw_scope scope;
    dw_ptx_space space;
    uint32_t spaces; /* a set of dw_space */
    dw_ptx_type type;
    uint32_t count;
} atomic;

static dw_operation take_operation(dw_emitter *e, bool returns)
{
    static const char *const swaps[] = {"exch", "cas", NULL};
    const uint32_t swap = returns ? dw_take_choice(e, swaps, UINT32_MAX) : UINT32_MAX;
    return swap != UINT32_MAX ? (dw_operation)(DW_EXCH + swap) : dw_take_reduction(e);
}

static atomic take_modifiers(dw_emitter *e, bool returns)
{
    const uint32_t acquiring = returns ? 1U << DW_ACQUIRE | 1U << DW_ACQ_REL : 0;
    atomic a = {.returns = returns, .operation = take_operation(e, returns)};
    a.order = dw_take_order(e, 1U << DW_RELAXED | 1U << DW_RELEASE | acquiring, DW_RELAXED);
    a.scope = dw_take_scope(e, DW_SCOPE_GPU);
    a.space = dw_take_space(e);
    a.type = dw_take_type(e, UINT32_MAX);
    a.count = dw_take_vector(e, a.type);
    a.spaces = dw_spaces_named_by(a.space) & (a.count > 1 ? DW_SPACE_GLOBAL : DW_SPACE_DEVICE);
    const uint32_t allowed =
        a.count > 1 ? rules[a.type].vector_operations : rules[a.type].operations;
    if ((allowed >> (a.operation - DW_ADD) & 1) == 0 || a.spaces == 0) {
        dw_refuse(e, "that operation does not take this %s",
                  a.spaces == 0 ? "state space" : "type");
    }
    if (rules[a.type].element == DW_DATA_F16 || rules[a.type].element == DW_DATA_BF16) {
        dw_require(e, "noftz");
    }
    return a;
}

/* nvcc writes an atom where the result is dropped, and ptxas makes a red of it. That one learns
 * nothing, so that sums in any order are one schedule. */
static bool is_reduction(dw_emitter *e, const atomic *a, const dw_ptx_operand *result)
{
    if (a->operation >= DW_EXCH || a->order == DW_ACQUIRE || a->order == DW_ACQ_REL) {
        return false;
    }
    const dw_ptx_operand *items = dw_vector_items(e, result, a->count);
    for (uint32_t i = 0; i < a->count; i++) {
        if (dw_ptx_is_register(&items[i]) && dw_is_used_elsewhere(e, items[i].symbol)) {
            return false;
        }
    }
    return true;
}

static void emit_atomic(dw_emitter *e, const void *returns)
{
    const atomic a = take_modifiers(e, *(const bool *)returns);
    const bool compares = a.operation == DW_CAS;
    const uint32_t count = 2U + a.returns + compares;
    const dw_ptx_operand *operands = dw_operands_before_policy(e, count, count).items;
    const bool writes = a.returns && operands->kind != DW_PTX_SINK;
    const bool learns = a.returns && (a.count > 1 && !writes ? a.order != DW_RELAXED
                                                             : !is_reduction(e, &a, operands));
    dw_emit(e, "%s at[%u] = {0}, values[] = {%s, %s};", dw_c_type(a.type), a.count,
            dw_read_elements(e, &operands[count - 1], a.count, a.type),
            compares ? dw_read(e, &operands[2], a.type) : "");
    dw_emit(e, "dw_rt_update(c, %s, %s, (dw_rt_strong){%u, 0, %u, %d, %d, %d, %d}, values, %s);",
            dw_site_here(e), dw_lone_address(e, &operands[a.returns], a.space),
            a.count * dw_ptx_bytes(a.type), a.spaces, a.order, a.scope, a.operation,
            rules[a.type].element, learns ? "at" : "0");
    if (writes) {
        dw_write_elements(e, operands, a.count, a.type);
    }
}

const dw_instruction dw_atomic_instructions[] = {
    {"atom", emit_atomic, &(const bool){true}, 0},
    {"red", emit_atomic, &(const bool){false}, 0},
    {0},
};
