/* PTX ISA: Special Registers. */
#include "engine/target.h"
#include "ptx/emit/translation.h"

#define LANE "c->scalars[DW_REGISTER_LANEID]"
#define AXIS(name, which, axis)                                                                    \
    {                                                                                              \
        "%" name "." #axis, "c->vectors[DW_REGISTER_" #which "]." #axis                            \
    }
#define VECTOR(name, which)                                                                        \
    AXIS(name, which, x), AXIS(name, which, y), AXIS(name, which, z),                              \
    {                                                                                              \
        "%" name ".w", "0"                                                                         \
    }
#define RARE(which) "dw_rt_register(DW_RT_" #which ")"
/* The ISA leaves the performance counters undefined. An H200's read as zero. */
#define COUNTER(number)                                                                            \
    {"%pm" #number, "0"},                                                                          \
    {                                                                                              \
        "%pm" #number "_64", "0"                                                                   \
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
    {"%smid", RARE(SMID)},
    {"%nsmid", RARE(NSMID)},
    {"%nwarpid", RARE(NWARPID)},
    {"%gridid", RARE(GRIDID)},
    {"%is_explicit_cluster", RARE(EXPLICIT_CLUSTER)},
    {"%total_smem_size", RARE(TOTAL_SHARED)},
    {"%aggr_smem_size", RARE(AGGREGATE_SHARED)},
    {"%envreg1", "(" RARE(GRID_WORKSPACE) " >> 32)"},
    {"%envreg2", "(dw_b32)" RARE(GRID_WORKSPACE)},
    {"%current_graph_exec", "0"},
    COUNTER(0),
    COUNTER(1),
    COUNTER(2),
    COUNTER(3),
    COUNTER(4),
    COUNTER(5),
    COUNTER(6),
    COUNTER(7),
};

typedef struct numbered {
    const char *name;
    uint32_t number;
} numbered;

/* By how many bits each is the count of cycles shifted. */
static const numbered clocks[] = {{"%clock", 0},
                                  {"%clock64", 0},
                                  {"%clock_hi", 32},
                                  {"%globaltimer", 1},
                                  {"%globaltimer_lo", 1},
                                  {"%globaltimer_hi", 33},
                                  {0}};

/* Measured on an H200. */
static const numbered reserved_offsets[] = {{"%reserved_smem_offset_begin", 0},
                                            {"%reserved_smem_offset_end", DW_RESERVED_SHARED_END},
                                            {"%reserved_smem_offset_cap", DW_RESERVED_SHARED_CAP},
                                            {"%reserved_smem_offset_0", 0},
                                            {"%reserved_smem_offset_1", 0},
                                            {0}};

static const numbered *find(const numbered *table, const char *name)
{
    while (table->name != NULL && strcmp(table->name, name) != 0) {
        table++;
    }
    return table->name != NULL ? table : NULL;
}

static const char *read_clock(dw_emitter *e, uint32_t shift)
{
    const bool had_effect = e->emitted->has_effect;
    const char *site = dw_site_here(e);
    e->emitted->has_effect = had_effect;
    e->emitted->reads_clock = true;
    return dw_format(e, "(dw_rt_clock(c, %s) >> %u)", site, shift);
}

const char *dw_special_register(dw_emitter *e, const char *name)
{
    for (size_t i = 0; i < sizeof registers / sizeof *registers; i++) {
        if (strcmp(name, registers[i].name) == 0) {
            return registers[i].value;
        }
    }
    const numbered *clock = find(clocks, name);
    if (clock != NULL) {
        return read_clock(e, clock->number);
    }
    const numbered *offset = find(reserved_offsets, name);
    if (offset == NULL) {
        dw_refuse(e, "`%.100s` is neither declared nor a supported special register", name);
    }
    e->translation->result.needs |= DW_NEEDS_RESERVED_SHARED;
    return dw_format(e, "%uu", offset->number);
}
