/* drywarp: one API for GPU synchronisation and tensor-core primitives.
 *
 * A C or C++ compiler builds a file that includes this header for the CPU emulator. nvcc builds
 * the same file as inline PTX. Device functions are macros, so that each call carries its source
 * line; they evaluate every argument once. */
#ifndef DRYWARP_DRYWARP_H
#define DRYWARP_DRYWARP_H

#include <drywarp/barrier.h>
#include <drywarp/bulk.h>
#include <drywarp/cluster.h>
#include <drywarp/convert.h>
#include <drywarp/cp_async.h>
#include <drywarp/debug.h>
#include <drywarp/findings.h>
#include <drywarp/grid.h>
#include <drywarp/host.h>
#include <drywarp/kernel.h>
#include <drywarp/layout.h>
#include <drywarp/matrix.h>
#include <drywarp/mbarrier.h>
#include <drywarp/memory.h>
#include <drywarp/module.h>
#include <drywarp/shmem.h>
#include <drywarp/swizzle.h>
#include <drywarp/team.h>
#include <drywarp/tensor_copy.h>
#include <drywarp/tensor_map.h>
#include <drywarp/types.h>
#include <drywarp/warp.h>
#include <drywarp/wgmma.h>

#endif
