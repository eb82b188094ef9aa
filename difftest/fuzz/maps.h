/* The tensor maps of a program, which follow from its seed. */
#ifndef FUZZ_MAPS_H
#define FUZZ_MAPS_H

#include "program.h"

enum { FUZZ_BOX_TILES = 2 }; /* hold any box */

/* All but the base. */
dw_tensor_map_config fuzz_map(const fuzz_setting *setting, uint32_t index);

/* What a load completes on its mbarrier. */
uint32_t fuzz_box_bytes(const dw_tensor_map_config *map);

#endif
