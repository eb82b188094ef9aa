/* What the warp-wide matrix instructions share. */
#ifndef DW_ISA_MATRIX_H
#define DW_ISA_MATRIX_H

#include "engine/meeting.h"

/* Ends the launch unless all 32 lanes have come. */
void dw_require_full_warp(const dw_warp *warp, const dw_meeting *meeting);

#endif
