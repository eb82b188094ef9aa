/* Vector clocks, as tries that share their unchanged parts.
 *
 * A clock maps an actor to the latest of its times that is known. NULL knows nothing. Sharing
 * makes a join cost only as much as the two clocks differ, and one entry stands for a whole warp,
 * so a barrier is linear in its threads. A clock with several owners never changes. */
#ifndef DW_CHECK_CLOCK_H
#define DW_CHECK_CLOCK_H

#include "engine/machine.h"

/* An actor within a cluster is plane << 15 | rank << 10 | tid: four digits of five bits. */
enum {
    DW_DIGIT_BITS = 5,
    DW_DIGITS = 1 << DW_DIGIT_BITS,
    DW_LOCAL_LEVELS = 4,
    DW_ACTOR_BITS = DW_LOCAL_LEVELS * DW_DIGIT_BITS,
    DW_RANK_ACTOR_SHIFT = 10,
    DW_PLANE_SHIFT = 15,
    DW_THREAD_ACTORS = 0,                      /* its times count the cluster's releases */
    DW_COPY_ACTORS = 1 << DW_PLANE_SHIFT,      /* a thread's cp.async; times count its copies */
    DW_BULK_READ_ACTORS = 2 << DW_PLANE_SHIFT, /* a thread's bulk copies; times count its groups */
    DW_BULK_WRITE_ACTORS = 3 << DW_PLANE_SHIFT,
    DW_WGMMA_ACTORS = 4 << DW_PLANE_SHIFT, /* by a warp's first lane; times count its wgmma */
    DW_THREAD_PLANES = 5,
    /* Numbered from here on. An mbarrier's times count its completed phases; tickets.h has others.
     */
    DW_MBARRIER_ACTORS = DW_THREAD_PLANES << DW_PLANE_SHIFT,
};

typedef struct dw_clock {
    uint32_t owners;
    uint32_t latest;          /* of all times in and below it */
    uint32_t with_child;      /* a bit for each digit */
    uint32_t with_time;       /* and for each that may have a time above 0 */
    uint32_t time[DW_DIGITS]; /* holds for every actor under that digit */
    struct dw_clock *child[]; /* absent in the last level */
} dw_clock;

/* Two clocks, and the least that covers both. It holds a share of each. */
typedef struct dw_known_cover {
    dw_clock *one;
    dw_clock *other;
    dw_clock *join;
} dw_known_cover;

static inline uint32_t dw_clock_get(const dw_clock *clock, uint32_t levels, uint64_t actor)
{
    uint32_t time = 0;
#pragma GCC unroll 4
    for (; levels > 0 && clock != NULL; levels--) {
        const uint32_t digit = actor >> (levels - 1) * DW_DIGIT_BITS & (DW_DIGITS - 1);
        time = clock->time[digit] > time ? clock->time[digit] : time;
        if ((clock->with_child >> digit & 1) == 0) {
            break;
        }
        clock = clock->child[digit];
    }
    return time;
}

static inline dw_clock *dw_clock_share(dw_clock *clock)
{
    if (clock != NULL) {
        clock->owners++;
    }
    return clock;
}

/* For a clock that has lost its last owner. */
void dw_clock_free(dw_clock *clock);

// NOLINTNEXTLINE(misc-no-recursion): as deep as an actor has digits
static inline void dw_clock_release(dw_clock *clock)
{
    if (clock != NULL && --clock->owners == 0) {
        dw_clock_free(clock);
    }
}
void dw_forget_cover(dw_known_cover *known);

/* Whether two clocks are built alike, as the results of equal joins are. */
bool dw_clock_is_twin(const dw_clock *a, const dw_clock *b);

/* The part of a clock under the leading `levels` digits `prefix`; NULL if it has none. */
dw_clock *dw_clock_part(dw_clock *clock, uint32_t levels, uint64_t prefix);

/* These abort the cluster if memory runs out. */

void dw_clock_join(dw_cluster *cluster, dw_clock **into, dw_clock *from, uint32_t levels);

/* The same for clocks that have a local clock under each leading digit, and stay in one cluster. */
void dw_clock_join_parts(dw_cluster *cluster, dw_clock **into, dw_clock *from);

/* Raises some lanes of the warp that `actor` is in, in a local clock. */
void dw_clock_raise(dw_cluster *cluster, dw_clock **clock, uint32_t actor, uint32_t lanes,
                    uint32_t time);

/* Joins a local clock into the part under `prefix`, which has `levels` digits. */
void dw_clock_graft(dw_cluster *cluster, dw_clock **into, uint32_t levels, uint64_t prefix,
                    dw_clock *local);

#endif
