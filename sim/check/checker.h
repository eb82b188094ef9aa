/* The checks that listen to a launch and never change it. */
#ifndef DW_CHECK_CHECKER_H
#define DW_CHECK_CHECKER_H

#include "engine/events.h"

extern const dw_listener dw_checker;

#endif
