/* Plays NVIDIA's libraries on a machine without a driver. */
#define FUNCTION(name)                                                                             \
    int name(void);                                                                                \
    int name(void)                                                                                 \
    {                                                                                              \
        return 35;                                                                                 \
    }
#include "runtime_functions.h"
FUNCTION(cuGetExportTable)
