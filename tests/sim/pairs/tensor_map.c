/* That the builder names the field that it refuses. Which maps it refuses is for the driver to say:
 * see difftest/cases/tensor_map.c. */
#include "harness/pair.h"

/* clang-format off */
enum {
    TYPE, RANK, INTERLEAVED_RANK, BASE, DIMS, STRIDES, BOX, ODD_ROW, WIDE_ROW, LARGE_BOX,
    ELEMENT_STRIDES, SWIZZLE, INTEGER_NAN, NO_MAP, NO_CONFIG, LATER_FIELD
};
/* clang-format on */

typedef struct later_config {
    dw_tensor_map_config known;
    uint64_t added;
} later_config;

static void spoil(dw_tensor_map_config *config, uint32_t variant)
{
    switch (variant) {
    case TYPE: config->type = (dw_data_type)(variant + 13); break;
    case RANK: config->rank = 6; break;
    case INTERLEAVED_RANK: config->interleave = DW_INTERLEAVE_16; break;
    case BASE: config->base = (const uint8_t *)config->base + 8; break;
    case DIMS: config->dims[1] = 0; break;
    case STRIDES: config->strides[0] = 264; break;
    case BOX: config->box[1] = 257; break;
    case ODD_ROW: config->box[0] = 6; break;
    case WIDE_ROW: config->swizzle = DW_SWIZZLE_64; break;
    case LARGE_BOX: config->box[0] = config->box[1] = 256; break;
    case ELEMENT_STRIDES: config->element_strides[1] = 9; break;
    case SWIZZLE: config->swizzle = (dw_swizzle)variant; break;
    case INTEGER_NAN: config->oob_fill = DW_OOB_FILL_NAN; break;
    default: break;
    }
}

DW_KERNEL(after_building, pair_args, args)
{
    args->out[0] = 1;
}

/* As a program of a later release calls it. */
static dw_status encode_later(dw_tensor_map *map, const later_config *config)
{
    const uint32_t line = __LINE__; /* @later */
    return dw_host_tensor_map_encode_tiled(__FILE__, line, map, &config->known, sizeof *config);
}

/* The launch comes first, to empty the list of findings. */
static dw_status build_map(const dw_kernel *kernel, dw_launch_config launch, pair_args args)
{
    assert_int_equal(dw_launch(kernel, &launch, &args), DW_OK);
    dw_tensor_map storage;
    later_config later = {dw_tensor_map_2d(DW_DATA_U32, args.in, 64, 64, 32, 8), args.faulty};
    if (args.faulty) {
        spoil(&later.known, args.variant);
    }
    dw_tensor_map *map = args.faulty && args.variant == NO_MAP ? NULL : &storage;
    const dw_tensor_map_config *config =
        args.faulty && args.variant == NO_CONFIG ? NULL : &later.known;
    if (args.variant == LATER_FIELD) {
        return encode_later(map, &later);
    }
    return dw_tensor_map_encode_tiled(map, config); /* @fault */
}

#define REFUSED_AT(place, which, problem)                                                          \
    {                                                                                              \
        &after_building,                                                                           \
            .variant = (which), .launch = build_map, .on_host = true, .seeds = 1,                  \
            .status = DW_ERROR_INVALID_ARGUMENT, .results = {1},                                   \
            .report = place ": error[invalid-argument]: cannot build this tensor map: " problem    \
    }
#define REFUSED(which, problem) REFUSED_AT("@fault", which, problem)

static const pair pairs[] = {
    REFUSED(TYPE, "`type` is 13, which sm_90 does not have"),
    REFUSED(RANK, "`rank` is 6, and must be 1 to 5"),
    REFUSED(INTERLEAVED_RANK, "`rank` is 2, and must be 3 to 5 with an `interleave`"),
    REFUSED(BASE, "`base` is not aligned to 16 bytes"),
    REFUSED(DIMS, "`dims[1]` is 0, and must be 1 to 2^32"),
    REFUSED(STRIDES, "`strides[0]` is 264, and must be a multiple of 16 below 2^40"),
    REFUSED(BOX, "`box[1]` is 257, and must be 1 to 256"),
    REFUSED(ODD_ROW, "`box[0]` spans 24 bytes, which is not a multiple of 16"),
    REFUSED(WIDE_ROW, "`box[0]` spans 128 bytes, but `swizzle` is only 64 wide"),
    REFUSED(LARGE_BOX, "`box` holds 262144 bytes, and the limit is 233472"),
    REFUSED(ELEMENT_STRIDES, "`element_strides[1]` is 9, and must be at most 8"),
    REFUSED(SWIZZLE, "`swizzle` is 11, which sm_90 does not have"),
    REFUSED(INTEGER_NAN, "`oob_fill` is NaN, but `type` is an integer"),
    REFUSED(NO_MAP, "the map is NULL"),
    REFUSED(NO_CONFIG, "the config is NULL"),
    REFUSED_AT("@later", LATER_FIELD, "the config sets a field that this release lacks"),
};

ADD_PAIRS("tensor_map", pairs)
