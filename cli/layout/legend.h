/* The words and colours that the text and the picture share. */
#ifndef DRYWARP_CLI_LAYOUT_LEGEND_H
#define DRYWARP_CLI_LAYOUT_LEGEND_H

#include <drywarp/layout.h>

typedef struct label {
    char text[200];
} label;

label label_of(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* "8", or "8-15" for a run. */
label run_of(uint32_t first, uint32_t count);

/* "a5", or "a4-7". */
label element_name(const dw_layout *layout, uint32_t first, uint32_t count);

/* "A: 16 x 16 f16, m by k" */
label heading_of(const dw_layout *layout);

/* Where the cells are kept, and what else a reader must know. The latter may be empty. */
label storage_of(const dw_layout *layout);
label remark_on(const dw_layout *layout);

/* The neighbouring cells that fill one register, or 16 bytes of shared memory. One side is 1. */
typedef struct block_shape {
    uint32_t rows, cols;
} block_shape;

block_shape block_of(const dw_layout *layout);

/* 0xRRGGBB, light enough for black text. The hue tells the quad of lanes, or the group of four
 * banks, and the tint the lane within its quad. */
uint32_t color_of(const dw_layout *layout, const dw_layout_entry *entry);

#endif
