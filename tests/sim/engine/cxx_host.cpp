/* A copy without hooks, which the linker must not choose for the kernel. */
#include "engine/cxx.h"

template void store(uint32_t *, uint32_t);
