/* The kinds of finding. Their names are public and never change. */
#ifndef DW_ENGINE_KINDS_H
#define DW_ENGINE_KINDS_H

#include <drywarp/host.h>

/* X(identifier, name, what the call returns, default advice) */
/* clang-format off */
#define DW_KINDS(X) \
    X(DEADLOCK, "deadlock", KERNEL, NULL) \
    X(RACE, "race", KERNEL, NULL) \
    X(NARROW_SCOPE, "narrow-scope", KERNEL, "give the arrival and the wait DW_SCOPE_CLUSTER") \
    X(UNINITIALIZED_READ, "uninitialized-read", KERNEL, "shared memory starts with whatever the last CTA left in it") \
    X(MBARRIER_LAPPED, "mbarrier-lapped", KERNEL, "let the next phase complete only after every waiter has passed this wait") \
    X(MBARRIER_PHASE, "mbarrier-phase", KERNEL, NULL) \
    X(BARRIER_RACE, "barrier-race", KERNEL, "give each set of warps a barrier id of its own, with a count that covers them all") \
    X(MBARRIER_UNINITIALIZED, "mbarrier-uninitialized", KERNEL, "initialize the mbarrier, then pass a CTA or cluster barrier before other threads use it") \
    X(MBARRIER_REINIT, "mbarrier-reinit", KERNEL, "let one thread initialize it, and invalidate it before initializing it again") \
    X(MBARRIER_ACCESS, "mbarrier-access", KERNEL, "invalidate an mbarrier before using its bytes for anything else") \
    X(MBARRIER_COUNT, "mbarrier-count", KERNEL, NULL) \
    X(MBARRIER_TX, "mbarrier-tx", KERNEL, "keep the tx-count within 1048575 bytes either side of zero") \
    X(MBARRIER_REMOTE, "mbarrier-remote", KERNEL, "a peer's mbarrier takes only the _remote arrivals, expect_tx and complete_tx") \
    X(MBARRIER_TOKEN, "mbarrier-token", KERNEL, NULL) \
    X(MBARRIER_PARITY, "mbarrier-parity", KERNEL, "pass the phase's lowest bit, as dw_mbarrier_ring_parity does") \
    X(MBARRIER_NO_COMPLETE, "mbarrier-no-complete", KERNEL, "make the last arrival of a phase an ordinary one") \
    X(MBARRIER_OVERRUN, "mbarrier-overrun", KERNEL, "some thread must wait for each phase before anyone arrives in the next") \
    X(BARRIER_ID, "barrier-id", KERNEL, NULL) \
    X(BARRIER_COUNT, "barrier-count", KERNEL, NULL) \
    X(BARRIER_REUSE, "barrier-reuse", KERNEL, "use a second barrier to learn that this one has completed") \
    X(BARRIER_MIXED, "barrier-mixed", KERNEL, "all participants in a reduction must use the same form") \
    X(CLUSTER_BARRIER, "cluster-barrier", KERNEL, "each thread must alternate cluster arrive and cluster wait") \
    X(DIVERGENCE, "divergence", KERNEL, "move the call out of the branch") \
    X(WARP_MASK, "warp-mask", KERNEL, "a mask must name exactly the lanes that make the call") \
    X(SHUFFLE_SOURCE, "shuffle-source", KERNEL, "read only from lanes that make the call, even where the value goes unused") \
    X(CLUSTER_RANK, "cluster-rank", KERNEL, NULL) \
    X(PEER_LIFETIME, "peer-lifetime", KERNEL, NULL) \
    X(COPY_SIZE, "copy-size", KERNEL, NULL) \
    X(COPY_OVERLAP, "copy-overlap", KERNEL, "the copies of one group need separate destinations") \
    X(ASYNC_TARGET, "async-target", KERNEL, NULL) \
    X(ASYNC_RACE, "async-race", KERNEL, "wait for the operation first; a barrier or fence does not complete it") \
    X(PROXY_FENCE, "proxy-fence", KERNEL, NULL) \
    X(TX_MISMATCH, "tx-mismatch", KERNEL, "announce exactly the bytes that the copies deliver") \
    X(TENSOR_MAP, "tensor-map", KERNEL, NULL) \
    X(SWIZZLE_ALIGNMENT, "swizzle-alignment", KERNEL, NULL) \
    X(WGMMA_FENCE, "wgmma-fence", KERNEL, "call dw_wgmma_fence after the last such access, and before the wgmma") \
    X(WGMMA_REGISTER, "wgmma-register", KERNEL, "commit the wgmma, and wait for its group first") \
    X(SETMAXNREG, "setmaxnreg", KERNEL, NULL) \
    X(NOT_SYMMETRIC, "not-symmetric", KERNEL, NULL) \
    X(INVALID_PE, "invalid-pe", KERNEL, NULL) \
    X(COLLECTIVE_MISMATCH, "collective-mismatch", KERNEL, NULL) \
    X(OUT_OF_BOUNDS, "out-of-bounds", KERNEL, NULL) \
    X(USE_AFTER_FREE, "use-after-free", KERNEL, NULL) \
    X(MISALIGNED, "misaligned", KERNEL, NULL) \
    X(WRONG_SPACE, "wrong-space", KERNEL, NULL) \
    X(WILD_POINTER, "wild-pointer", KERNEL, "a kernel may use dw_malloc memory, shared memory, its arguments, constants and its own locals") \
    X(STACK_OVERFLOW, "stack-overflow", KERNEL, "if the kernel needs this much stack, raise --stack-kib") \
    X(CRASH, "crash", KERNEL, NULL) \
    X(TRAP, "trap", KERNEL, NULL) \
    X(ASSERT, "assert", KERNEL, NULL) \
    X(TARGET, "target", KERNEL, "choose a newer --arch, or branch on dw_target_sm()") \
    X(OUTSIDE_KERNEL, "outside-kernel", INVALID_ARGUMENT, "device functions work only under dw_launch") \
    X(INVALID_LAUNCH, "invalid-launch", INVALID_LAUNCH, NULL) \
    X(INVALID_ARGUMENT, "invalid-argument", INVALID_ARGUMENT, NULL) \
    X(UNSUPPORTED, "unsupported", LIMIT, NULL) \
    X(LIMIT, "limit", LIMIT, NULL) \
    X(OUT_OF_MEMORY, "out-of-memory", OUT_OF_MEMORY, NULL)
/* clang-format on */

#define DW_KIND_ENUMERATOR(identifier, name, status, help) DW_KIND_##identifier,
typedef enum dw_kind { DW_KINDS(DW_KIND_ENUMERATOR) DW_KIND_COUNT } dw_kind;

typedef struct dw_kind_info {
    const char *name;
    dw_status status;
    const char *help; /* NULL where each finding brings its own, or none is certain */
} dw_kind_info;

extern const dw_kind_info dw_kinds[DW_KIND_COUNT];

#endif
