/* Lets the emulator play the GPU. It runs without the FAULT, and makes the STAND_IN_FAULT. */
#include "gpu/identify.h"

#include <stdlib.h>
#include <string.h>

bool identify_gpu(recording_origin *origin)
{
    const char *given = getenv("STAND_IN_FAULT");
    const char *fault = given != NULL ? given : "";
    setenv("FAULT", fault, 1);
    origin->gpu = "a stand-in";
    origin->driver = "none";
    origin->nvcc = "none";
    origin->target = "none";
    return strcmp(fault, "absent") != 0;
}
