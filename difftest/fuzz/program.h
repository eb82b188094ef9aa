/* The programs that the fuzzer runs on both back ends.
 *
 * A program is one cluster, and a list of instructions with no branch. Each warp executes those
 * that name it, in order, with a dw_syncwarp after each. A thread folds every result into its
 * digest, and draws its operands from that digest, so a wrong bit spreads and is never lost.
 *
 * Memory is tiles of 16 bytes for each lane. A place is `rank << 24 | offset` in a CTA's tiles, or
 * FUZZ_GLOBAL | offset in the program's own global memory, whose first tiles nobody writes. An
 * mbarrier is `rank << 24 | index`. */
#ifndef FUZZ_PROGRAM_H
#define FUZZ_PROGRAM_H

#include <drywarp/drywarp.h>

enum {
    FUZZ_MAX_CTAS = 4,
    FUZZ_MAX_WARPS = 12, /* in the cluster */
    FUZZ_MAX_LENGTH = 1024,
    FUZZ_TILE_BYTES = 512,
    FUZZ_SHARED_TILES = 16,
    FUZZ_CONSTANT_TILES = 4,
    FUZZ_GLOBAL_TILES = 12,
    FUZZ_GLOBAL_BYTES = FUZZ_GLOBAL_TILES * FUZZ_TILE_BYTES,
    FUZZ_MBARRIERS = 4,
    FUZZ_MAPS = 2, /* map i covers FUZZ_MAP_TILES global tiles, from i * FUZZ_MAP_TILES */
    FUZZ_MAP_TILES = FUZZ_CONSTANT_TILES,
    FUZZ_RANK_SHIFT = 24,
    FUZZ_GLOBAL = 1 << 30
};

/* X(name, the instruction), by family. The headers in kernel/ say what the operands are. */
#define FUZZ_WARP_OPS(X)                                                                           \
    X(SHFL, "shfl.sync")                                                                           \
    X(VOTE, "vote.sync")                                                                           \
    X(MATCH, "match.sync")                                                                         \
    X(REDUX, "redux.sync")                                                                         \
    X(ELECT, "elect.sync")                                                                         \
    X(BAR_SYNC, "barrier.sync")                                                                    \
    X(BAR_ARRIVE, "barrier.arrive")                                                                \
    X(BAR_RED, "barrier.red")                                                                      \
    X(CLUSTER_ARRIVE, "barrier.cluster.arrive")                                                    \
    X(CLUSTER_WAIT, "barrier.cluster.wait")
#define FUZZ_MBARRIER_OPS(X)                                                                       \
    X(INIT, "mbarrier.init")                                                                       \
    X(INVAL, "mbarrier.inval")                                                                     \
    X(ARRIVE, "mbarrier.arrive")                                                                   \
    X(ARRIVE_DROP, "mbarrier.arrive_drop")                                                         \
    X(ARRIVE_EXPECT, "mbarrier.arrive.expect_tx")                                                  \
    X(NO_COMPLETE, "mbarrier.arrive.noComplete")                                                   \
    X(REMOTE_ARRIVE, "mbarrier.arrive, remote")                                                    \
    X(REMOTE_DROP, "mbarrier.arrive_drop, remote")                                                 \
    X(REMOTE_EXPECT, "mbarrier.arrive.expect_tx, remote")                                          \
    X(EXPECT_TX, "mbarrier.expect_tx")                                                             \
    X(COMPLETE_TX, "mbarrier.complete_tx")                                                         \
    X(WAIT_PARITY, "mbarrier wait by parity")                                                      \
    X(WAIT_TOKEN, "mbarrier wait by token")                                                        \
    X(TEST_PARITY, "mbarrier.test_wait, once")
#define FUZZ_COPY_OPS(X)                                                                           \
    X(LOAD, "ld")                                                                                  \
    X(STORE, "st")                                                                                 \
    X(PROXY_FENCE, "fence.proxy.async")                                                            \
    X(CP_ASYNC, "cp.async")                                                                        \
    X(CP_COMMIT, "cp.async.commit_group")                                                          \
    X(CP_WAIT, "cp.async.wait_group")                                                              \
    X(CP_ARRIVE, "cp.async.mbarrier.arrive")                                                       \
    X(ST_ASYNC, "st.async")                                                                        \
    X(RED_ASYNC, "red.async")
#define FUZZ_BULK_OPS(X)                                                                           \
    X(BULK_LOAD, "cp.async.bulk to shared")                                                        \
    X(BULK_MULTICAST, "cp.async.bulk, multicast")                                                  \
    X(BULK_STORE, "cp.async.bulk to global")                                                       \
    X(BULK_SEND, "cp.async.bulk to a peer")                                                        \
    X(REDUCE_STORE, "cp.reduce.async.bulk to global")                                              \
    X(REDUCE_SEND, "cp.reduce.async.bulk to a peer")                                               \
    X(BULK_COMMIT, "cp.async.bulk.commit_group")                                                   \
    X(BULK_WAIT, "cp.async.bulk.wait_group")                                                       \
    X(TENSOR_LOAD, "cp.async.bulk.tensor to shared")                                               \
    X(TENSOR_MULTICAST, "cp.async.bulk.tensor, multicast")                                         \
    X(TENSOR_STORE, "cp.async.bulk.tensor to global")                                              \
    X(TENSOR_REDUCE, "cp.reduce.async.bulk.tensor")
#define FUZZ_MATRIX_OPS(X)                                                                         \
    X(LDMATRIX, "ldmatrix")                                                                        \
    X(STMATRIX, "stmatrix")                                                                        \
    X(MOVMATRIX, "movmatrix")                                                                      \
    X(MMA, "mma.sync")                                                                             \
    X(WGMMA_SS, "wgmma, A in shared memory")                                                       \
    X(WGMMA_RS, "wgmma, A in registers")
#define FUZZ_OPS(X)                                                                                \
    FUZZ_WARP_OPS(X)                                                                               \
    FUZZ_MBARRIER_OPS(X) FUZZ_COPY_OPS(X) FUZZ_BULK_OPS(X) FUZZ_MATRIX_OPS(X) X(EXIT, "exit")

#define FUZZ_ENUMERATOR(name, ...) FUZZ_##name,
typedef enum fuzz_op { FUZZ_OPS(FUZZ_ENUMERATOR) FUZZ_OP_COUNT } fuzz_op;

/* The forms of an arrival. */
enum { FUZZ_RELEASE_CTA, FUZZ_RELEASE_CLUSTER, FUZZ_RELAXED };

/* The forms of FUZZ_TENSOR_REDUCE. */
enum { FUZZ_TENSOR_ADD, FUZZ_TENSOR_MIN, FUZZ_TENSOR_MAX, FUZZ_TENSOR_XOR };

/* X(operation, type). The first FUZZ_PEER_REDUCTIONS also exist for shared memory. */
/* clang-format off */
#define FUZZ_SHARED_REDUCTIONS(X)                                                                  \
    X(ADD, U32) X(ADD, U64) X(MIN, U32) X(MIN, S32) X(MAX, U32) X(MAX, S32) X(INC, U32)            \
    X(DEC, U32) X(AND, U32) X(OR, U32) X(XOR, U32)
#define FUZZ_REDUCTIONS(X)                                                                         \
    FUZZ_SHARED_REDUCTIONS(X) X(ADD, F16) X(ADD, BF16) X(ADD, F32) X(ADD, F64) X(MIN, F16)         \
    X(MAX, BF16) X(MIN, S64) X(MAX, U64) X(XOR, U64)
/* clang-format on */
#define FUZZ_REDUCTION(operation, type) FUZZ_##operation##_##type,
enum { FUZZ_REDUCTIONS(FUZZ_REDUCTION) FUZZ_REDUCTION_COUNT, FUZZ_PEER_REDUCTIONS = FUZZ_ADD_F16 };

/* X(name, form, n, D's type, modifiers): every form of wgmma, and each modifier. */
#define FUZZ_WGMMAS(X)                                                                             \
    X(W0, F16_F16, 32, F16, 0)                                                                     \
    X(W1, F16_F16, 16, F16, DW_WGMMA_TRANSPOSE_B | DW_WGMMA_NEGATE_A)                              \
    X(W2, F16_E4M3_E4M3, 8, F16, 0)                                                                \
    X(W3, F16_E4M3_E5M2, 16, F16, DW_WGMMA_NEGATE_B)                                               \
    X(W4, F16_E5M2_E4M3, 24, F16, 0)                                                               \
    X(W5, F16_E5M2_E5M2, 8, F16, 0)                                                                \
    X(W6, F32_F16, 24, F32, 0)                                                                     \
    X(W7, F32_F16, 32, F32, DW_WGMMA_TRANSPOSE_A | DW_WGMMA_TRANSPOSE_B)                           \
    X(W8, F32_BF16, 16, F32, DW_WGMMA_NEGATE_A | DW_WGMMA_NEGATE_B)                                \
    X(W9, F32_BF16, 8, F32, DW_WGMMA_TRANSPOSE_A)                                                  \
    X(W10, F32_TF32, 16, F32, 0)                                                                   \
    X(W11, F32_E4M3_E4M3, 16, F32, 0)                                                              \
    X(W12, F32_E4M3_E5M2, 8, F32, DW_WGMMA_NEGATE_A)                                               \
    X(W13, F32_E5M2_E4M3, 8, F32, 0)                                                               \
    X(W14, F32_E5M2_E5M2, 16, F32, 0)                                                              \
    X(W15, S32_S8_S8, 16, S32, DW_WGMMA_SATFINITE)                                                 \
    X(W16, S32_S8_U8, 8, S32, 0)                                                                   \
    X(W17, S32_U8_S8, 24, S32, 0)                                                                  \
    X(W18, S32_U8_U8, 8, S32, DW_WGMMA_SATFINITE)                                                  \
    X(W19, S32_B1_AND_POPC, 8, S32, 0)
enum { FUZZ_WGMMAS(FUZZ_ENUMERATOR) FUZZ_WGMMA_COUNT };

typedef struct fuzz_instruction {
    uint32_t op; /* a fuzz_op */
    uint32_t form;
    uint32_t warps; /* a bit for each that executes it; those of rank 0 come first */
    uint32_t lanes;
    uint32_t a, b, c, d;
} fuzz_instruction;

typedef struct fuzz_setting {
    uint32_t ctas;
    uint32_t warps; /* in each CTA */
    uint32_t seed;  /* of the first digests, global memory and the tensor maps */
    uint32_t tame;  /* nonzero: data are numbers of similar size, so that few sums are NaN */
    uint32_t polls; /* nonzero: even the emulator polls, as a GPU always does, and never blocks */
} fuzz_setting;

typedef struct fuzz_program {
    fuzz_setting setting;
    uint32_t length;
    fuzz_instruction code[FUZZ_MAX_LENGTH];
} fuzz_program;

/* The bytes that are in use. */
static inline size_t fuzz_program_bytes(const fuzz_program *program)
{
    return offsetof(fuzz_program, code) + program->length * sizeof(fuzz_instruction);
}

/* Digests of each warp's lanes, and of global memory. */
typedef struct fuzz_result {
    uint32_t warps[FUZZ_MAX_WARPS];
    uint32_t global;
} fuzz_result;

/* A permutation of the words, in which each bit changes about half of the others. */
DW_INLINE uint32_t fuzz_scramble(uint32_t word)
{
    word = (word ^ word >> 16) * 0x9E3779B1U;
    word = (word ^ word >> 15) * 0x85EBCA6BU;
    return word ^ word >> 13;
}

/* Word `index` of the data that `seed` stands for. */
DW_INLINE uint32_t fuzz_datum(uint32_t seed, uint32_t index, bool tame)
{
    const uint32_t word = fuzz_scramble(seed + index * 0x632BE5ABU);
    return tame ? (word & 0x83FF83FFU) | 0x3C003C00U : word;
}

#endif
