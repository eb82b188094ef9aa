/* dw_tensor_map_encode_tiled. */
#include "tensor/tensor_map.h"

#include <drywarp/detail/tensor_map_rules.h>

#include "isa/instruction.h"

dw_status dw_host_tensor_map_encode_tiled(const char *file, uint32_t line, dw_tensor_map *map,
                                          const dw_tensor_map_config *config, size_t config_bytes)
{
    dw_require_host("dw_tensor_map_encode_tiled", __builtin_return_address(0));
    dw_tensor_map_config known;
    dw_map_problem problem;
    if (dw_map_read_config(map, config, config_bytes, &known, &problem) &&
        dw_map_is_valid(&known, &problem)) {
        dw_tensor_pack(map, &known);
        return DW_OK;
    }
    const dw_site site = {file, line, 0};
    dw_diagnoses diagnoses = {0};
    dw_diagnose(&diagnoses, DW_KIND_INVALID_ARGUMENT, dw_where_site(&site),
                "cannot build this tensor map: %s", problem.text);
    return dw_publish_host_findings(&diagnoses);
}
