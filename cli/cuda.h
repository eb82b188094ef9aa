/* CUDA programs under `drywarp run`: bringing them to the stand-in libraries of sim/cudart, and
 * saying why one did not get there. */
#ifndef DRYWARP_CLI_CUDA_H
#define DRYWARP_CLI_CUDA_H

#include "report.h"

/* Changes the environment that the program will inherit. */
void cuda_prepare(void);

/* For a run that has ended. If no kernel ran and the executable shows why, says so on stderr and in
 * the report. */
void cuda_diagnose(report *all);

#endif
