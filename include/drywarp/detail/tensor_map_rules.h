/* What cuTensorMapEncodeTiled refuses, and why. Both back ends' builders are made from this; it is
 * not for direct use.
 *
 * The rules are those of driver 580 on sm_90, as measured. They are not quite those of its manual:
 * docs/bulk-copies.md has the differences. */
#ifndef DRYWARP_DETAIL_TENSOR_MAP_RULES_H
#define DRYWARP_DETAIL_TENSOR_MAP_RULES_H

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <drywarp/tensor_map.h>

enum { DW_MAP_MOST_BOX = 256, DW_MAP_MOST_ELEMENT_STRIDE = 8, DW_MAP_MOST_BOX_BYTES = 228 * 1024 };

typedef struct dw_map_problem {
    char text[160];
} dw_map_problem;

/* Gives `holds`, and describes the problem if that is false. */
__attribute__((format(printf, 3, 4))) static inline bool
dw_map_rule(bool holds, dw_map_problem *problem, const char *format, ...)
{
    if (!holds) {
        va_list values;
        va_start(values, format);
        (void)vsnprintf(problem->text, sizeof problem->text, format, values);
        va_end(values);
    }
    return holds;
}

/* Copies a caller's config, which another release may have made shorter or longer, and fills in
 * the defaults. */
static inline bool dw_map_read_config(const dw_tensor_map *map, const dw_tensor_map_config *given,
                                      size_t bytes, dw_tensor_map_config *config,
                                      dw_map_problem *problem)
{
    memset(config, 0, sizeof *config);
    if (map == NULL || given == NULL) {
        return dw_map_rule(false, problem, "the %s is NULL", map == NULL ? "map" : "config");
    }
    memcpy(config, given, bytes < sizeof *config ? bytes : sizeof *config);
    for (uint32_t i = 0; i < DW_TENSOR_MAX_RANK; i++) {
        config->element_strides[i] += config->element_strides[i] == 0;
    }
    bool known = true;
    for (size_t at = sizeof *config; at < bytes; at++) {
        known = known && ((const uint8_t *)given)[at] == 0;
    }
    return dw_map_rule(known, problem, "the config sets a field that this release lacks");
}

static inline bool dw_map_has_value(const char *field, uint32_t value, uint32_t last,
                                    dw_map_problem *problem)
{
    return dw_map_rule(value <= last, problem, "`%s` is %u, which sm_90 does not have", field,
                       value);
}

static inline bool dw_map_modes_are_valid(const dw_tensor_map_config *config,
                                          dw_map_problem *problem)
{
    const uint32_t least_rank = config->interleave == DW_INTERLEAVE_NONE ? 1 : 3;
    return dw_map_has_value("type", config->type, DW_DATA_TF32_FTZ, problem) &&
           dw_map_has_value("interleave", config->interleave, DW_INTERLEAVE_32, problem) &&
           dw_map_has_value("swizzle", config->swizzle, DW_SWIZZLE_128, problem) &&
           dw_map_has_value("l2_promotion", config->l2_promotion, DW_L2_PROMOTION_256, problem) &&
           dw_map_has_value("oob_fill", config->oob_fill, DW_OOB_FILL_NAN, problem) &&
           dw_map_rule(config->oob_fill == DW_OOB_FILL_ZERO || config->type >= DW_DATA_F16, problem,
                       "`oob_fill` is NaN, but `type` is an integer") &&
           dw_map_rule(config->rank >= least_rank && config->rank <= DW_TENSOR_MAX_RANK, problem,
                       "`rank` is %u, and must be %u to 5%s", config->rank, least_rank,
                       least_rank == 1 ? "" : " with an `interleave`");
}

static inline bool dw_map_addresses_are_valid(const dw_tensor_map_config *config,
                                              dw_map_problem *problem)
{
    const uint32_t alignment = config->interleave == DW_INTERLEAVE_32 ? 32 : 16;
    const uint64_t base = (uintptr_t)config->base;
    bool valid = dw_map_rule(base % alignment == 0, problem, "`base` is not aligned to %u bytes",
                             alignment) &&
                 dw_map_rule(base >> 57 == 0, problem, "`base` is not an address below 2^57");
    for (uint32_t i = 0; valid && i + 1 < config->rank; i++) {
        const uint64_t stride = config->strides[i];
        valid = dw_map_rule(stride % alignment == 0 && stride >> 40 == 0, problem,
                            "`strides[%u]` is %" PRIu64 ", and must be a multiple of %u below 2^40",
                            i, stride, alignment);
    }
    return valid;
}

static inline bool dw_map_extents_are_valid(const dw_tensor_map_config *config,
                                            dw_map_problem *problem)
{
    bool valid = true;
    for (uint32_t i = 0; valid && i < config->rank; i++) {
        valid =
            dw_map_rule(config->dims[i] - 1 <= UINT32_MAX, problem,
                        "`dims[%u]` is %" PRIu64 ", and must be 1 to 2^32", i, config->dims[i]) &&
            dw_map_rule(config->box[i] - 1 < DW_MAP_MOST_BOX, problem,
                        "`box[%u]` is %u, and must be 1 to 256", i, config->box[i]) &&
            dw_map_rule(config->element_strides[i] <= DW_MAP_MOST_ELEMENT_STRIDE, problem,
                        "`element_strides[%u]` is %u, and must be at most 8", i,
                        config->element_strides[i]);
    }
    return valid;
}

static inline bool dw_map_box_is_valid(const dw_tensor_map_config *config, dw_map_problem *problem)
{
    const uint32_t row = config->box[0] * dw_data_type_bytes(config->type);
    const uint32_t width = dw_swizzle_width(config->swizzle);
    /* The driver rounds down here, and counts dimension 0's stride. A copy does neither. */
    uint64_t bytes = dw_data_type_bytes(config->type);
    for (uint32_t i = 0; i < config->rank; i++) {
        bytes *= config->box[i] / config->element_strides[i];
    }
    return dw_map_rule(row % 16 == 0, problem,
                       "`box[0]` spans %u bytes, which is not a multiple of 16", row) &&
           dw_map_rule(row <= width || config->swizzle == DW_SWIZZLE_NONE ||
                           config->interleave != DW_INTERLEAVE_NONE,
                       problem, "`box[0]` spans %u bytes, but `swizzle` is only %u wide", row,
                       width) &&
           dw_map_rule(bytes <= DW_MAP_MOST_BOX_BYTES, problem,
                       "`box` holds %" PRIu64 " bytes, and the limit is %d", bytes,
                       DW_MAP_MOST_BOX_BYTES);
}

/* For a config that dw_map_read_config has accepted. */
static inline bool dw_map_is_valid(const dw_tensor_map_config *config, dw_map_problem *problem)
{
    return dw_map_modes_are_valid(config, problem) && dw_map_addresses_are_valid(config, problem) &&
           dw_map_extents_are_valid(config, problem) && dw_map_box_is_valid(config, problem);
}

#endif
