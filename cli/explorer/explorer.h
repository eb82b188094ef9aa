/* The explorer: the page of pages/explorer/, with every form's tables written into it as JSON.
 * The page only looks things up; its model.js describes the data. */
#ifndef DRYWARP_CLI_EXPLORER_EXPLORER_H
#define DRYWARP_CLI_EXPLORER_EXPLORER_H

#include "layout/view.h"

#include <stdio.h>

/* The page opens on what the view asks, if it has a layout. */
void write_explorer(FILE *out, const layout_view *view);

#endif
