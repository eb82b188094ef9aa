/* pkg-config's flags for checked kernels include this file. Other flags can undo theirs, and the
 * emulator would then miss accesses and still give its verdict. */
#ifndef DRYWARP_DETAIL_UNOPTIMISED_H
#define DRYWARP_DETAIL_UNOPTIMISED_H

#ifdef __OPTIMIZE__
#error "drywarp checks only unoptimised kernels: put pkg-config's flags after every -O flag"
#endif

#endif
