#include "ptx/read/types.h"

#include "ptx/read/names.h"

#define TYPE_ROW(identifier, spelling, bits, class, elements)                                      \
    {spelling, bits, DW_PTX_IS_##class, elements},
const dw_ptx_type_info dw_ptx_types[DW_PTX_NO_TYPE] = {DW_PTX_TYPES(TYPE_ROW)};

dw_ptx_type dw_ptx_type_named(const char *word, size_t length)
{
    dw_ptx_type type = 0;
    while (type < DW_PTX_NO_TYPE && !dw_ptx_spells(word, length, dw_ptx_types[type].name)) {
        type++;
    }
    return type;
}

dw_ptx_space dw_ptx_space_named(const char *word, size_t length)
{
    static const struct {
        const char *name;
        dw_ptx_space space;
    } spaces[] = {{"reg", DW_PTX_REG},
                  {"global", DW_PTX_GLOBAL},
                  {"const", DW_PTX_CONST},
                  {"shared", DW_PTX_SHARED},
                  {"shared::cta", DW_PTX_SHARED},
                  {"shared::cluster", DW_PTX_SHARED_CLUSTER},
                  {"local", DW_PTX_LOCAL},
                  {"param", DW_PTX_PARAM},
                  {"param::entry", DW_PTX_PARAM},
                  {"param::func", DW_PTX_PARAM}};
    for (size_t i = 0; i < sizeof spaces / sizeof *spaces; i++) {
        if (dw_ptx_spells(word, length, spaces[i].name)) {
            return spaces[i].space;
        }
    }
    return DW_PTX_GENERIC;
}
