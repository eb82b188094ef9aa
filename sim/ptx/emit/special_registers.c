/* PTX ISA: Special Registers. */
#include "ptx/emit/translation.h"

#define LANE "c->scalars[DW_REGISTER_LANEID]"
#define VECTOR(name, which)                                                                        \
    {"%" name ".x", "c->vectors[DW_REGISTER_" #which "].x"},                                       \
        {"%" name ".y", "c->vectors[DW_REGISTER_" #which "].y"},                                   \
    {                                                                                              \
        "%" name ".z", "c->vectors[DW_REGISTER_" #which "].z"                                      \
    }

static const struct {
    const char *name;
    const char *value;
} registers[] = {
    VECTOR("tid", TID),
    VECTOR("ntid", NTID),
    VECTOR("ctaid", CTAID),
    VECTOR("nctaid", NCTAID),
    VECTOR("clusterid", CLUSTERID),
    VECTOR("nclusterid", NCLUSTERID),
    VECTOR("cluster_ctaid", CLUSTER_CTAID),
    VECTOR("cluster_nctaid", CLUSTER_NCTAID),
    {"%laneid", LANE},
    {"%warpid", "c->scalars[DW_REGISTER_WARPID]"},
    {"%cluster_ctarank", "c->scalars[DW_REGISTER_CLUSTER_CTARANK]"},
    {"%cluster_nctarank", "c->scalars[DW_REGISTER_CLUSTER_NCTARANK]"},
    {"%dynamic_smem_size", "c->scalars[DW_REGISTER_DYNAMIC_SMEM_SIZE]"},
    {"%lanemask_eq", "(1u << " LANE ")"},
    {"%lanemask_lt", "((1u << " LANE ") - 1)"},
    {"%lanemask_le", "((2u << " LANE ") - 1)"},
    {"%lanemask_gt", "(~1u << " LANE ")"},
    {"%lanemask_ge", "(~0u << " LANE ")"},
};

const char *dw_special_register(dw_emitter *e, const char *name)
{
    for (size_t i = 0; i < sizeof registers / sizeof *registers; i++) {
        if (strcmp(name, registers[i].name) == 0) {
            return registers[i].value;
        }
    }
    dw_refuse(e, "`%.100s` is neither declared nor a supported special register", name);
}
