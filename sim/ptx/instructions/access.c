/* PTX ISA: ld, st, mov, cvta. */
#include "ptx/emit/storage.h"
#include "ptx/instructions/families.h"

static const char *reach(dw_emitter *e, const dw_ptx_operand *address, uint32_t bytes, bool writes)
{
    const dw_ptx_space space = dw_take_space(e);
    const char *direct = dw_private_bytes(e, address, bytes);
    return direct != NULL ? direct
                          : dw_format(e, "dw_rt_access(%s, %s, %u, %d)", dw_site_here(e),
                                      dw_address_in(e, address, space), bytes, writes);
}

static void emit_access(dw_emitter *e, const void *stores)
{
    static const char *const vectors[] = {"v1", "v2", "v4", NULL};
    const uint32_t count = 1U << dw_take_choice(e, vectors, 0);
    const dw_ptx_type type = dw_take_type(e, ~DW_PTX_SET(PRED));
    const dw_ptx_operand *operands = dw_operands(e, 2);
    const dw_ptx_operand *values = dw_vector_items(e, &operands[stores != NULL], count);
    dw_emit(e, "%s *at = (void *)%s;", dw_c_type(type),
            reach(e, &operands[stores == NULL], count * dw_ptx_bytes(type), stores != NULL));
    for (uint32_t i = 0; i < count; i++) {
        if (stores != NULL) {
            dw_emit(e, "at[%u] = %s;", i, dw_read(e, &values[i], type));
        } else {
            dw_write(e, &values[i], type, "at[%u]", i);
        }
    }
}

static void emit_mov(dw_emitter *e, const void *data)
{
    (void)data;
    const dw_ptx_type type = dw_take_type(e, UINT32_MAX);
    const dw_ptx_operand *operands = dw_operands(e, 2);
    dw_write(e, &operands[0], type, "%s", dw_read(e, &operands[1], type));
}

const dw_instruction dw_access_instructions[] = {
    {"ld", emit_access, NULL, 0},
    {"st", emit_access, "", 0},
    {"mov", emit_mov, NULL, 0},
    {0},
};
