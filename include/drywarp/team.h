/* Teams of PEs, and their barriers.
 *
 * The barriers are written below on drywarp/shmem.h alone, so they are checked like any other code.
 * They are macros so that a report names the line that calls them. */
#ifndef DRYWARP_TEAM_H
#define DRYWARP_TEAM_H

#include <drywarp/barrier.h>
#include <drywarp/grid.h>
#include <drywarp/shmem.h>

/* Teams are plain values, which host code can make too. */

DW_INLINE dw_team dw_team_of(int32_t start, int32_t stride, int32_t size)
{
    const dw_team team = {start, size == 1 ? 1 : stride, size};
    return team;
}

/* The PE, in the world's numbering, that is member `index`; -1 if there is none. */
DW_INLINE int32_t dw_team_member(dw_team team, int32_t index)
{
    return index >= 0 && index < team.size ? (int32_t)(team.start + (int64_t)index * team.stride)
                                           : -1;
}

/* The reverse: a PE's number in the team; -1 if it is no member. */
DW_INLINE int32_t dw_team_index(dw_team team, int32_t pe)
{
    const int64_t from_start = (int64_t)pe - team.start;
    const int64_t index = team.stride == 0 ? 0 : from_start / team.stride;
    return index >= 0 && index < team.size && index * team.stride == from_start ? (int32_t)index
                                                                                : -1;
}

/* The number in `to` of the PE that is member `index` of `from`; -1 unless it is in both. */
DW_INLINE int32_t dw_team_translate_pe(dw_team from, int32_t index, dw_team to)
{
    const int32_t pe = dw_team_member(from, index);
    return pe < 0 ? -1 : dw_team_index(to, pe);
}

/* Members start, start + stride, ... of `parent`. A negative stride reverses their order. The size
 * is 0 if they would leave the parent, or repeat. */
DW_INLINE dw_team dw_team_split_strided(dw_team parent, int32_t start, int32_t stride, int32_t size)
{
    const int64_t last = start + ((int64_t)size - 1) * stride;
    if (size < 1 || start < 0 || start >= parent.size || last < 0 || last >= parent.size ||
        (stride == 0 && size > 1)) {
        return dw_team_of(0, 0, 0);
    }
    return dw_team_of(dw_team_member(parent, start), size > 1 ? stride * parent.stride : 1, size);
}

DW_INLINE dw_team_algorithm dw_team_choose(int32_t size, dw_team_algorithm algorithm)
{
    if (algorithm != DW_TEAM_AUTOMATIC) {
        return algorithm;
    }
    return size < DW_TEAM_ATOMIC_FROM ? DW_TEAM_DIRECT : DW_TEAM_ATOMIC;
}

#define dw_team_world() dw_team_of(0, 1, dw_shmem_n_pes())
#define dw_team_my_pe(team) dw_team_index(team, dw_shmem_my_pe())

/* Collectives. One whole CTA of each member calls them, all members in the same order.
 *
 * `psync` is a symmetric array of DW_TEAM_PSYNC_WORDS int64_t, or of the team's size if the direct
 * algorithm is forced on more. It starts zeroed, and each call leaves it so. One team may use it
 * back to back, but teams that overlap need one each. */

enum { DW_TEAM_PSYNC_WORDS = DW_TEAM_ATOMIC_FROM };

/* Waits for all members, and makes their CTAs' earlier stores visible. Completes no put. */
#define dw_shmem_team_sync(team, psync) dw_shmem_team_sync_explicit(team, psync, DW_TEAM_AUTOMATIC)
#define dw_shmem_team_sync_explicit(team, psync, algorithm)                                        \
    DW_TEAM_COLLECTIVE(DW_COLLECTIVE_SYNC, team, psync, algorithm)
#define dw_shmem_sync_all() dw_shmem_team_sync(dw_team_world(), DW_OP0(shmem_world_psync))

/* The same after a quiet, which completes what the CTA has issued. */
#define dw_shmem_team_barrier(team, psync)                                                         \
    dw_shmem_team_barrier_explicit(team, psync, DW_TEAM_AUTOMATIC)
#define dw_shmem_team_barrier_explicit(team, psync, algorithm)                                     \
    DW_TEAM_COLLECTIVE(DW_COLLECTIVE_BARRIER, team, psync, algorithm)
#define dw_shmem_barrier_all() dw_shmem_team_barrier(dw_team_world(), DW_OP0(shmem_world_psync))

/* The rest of this file is not for direct use. */

/* A fence must follow, to keep the next signal, and so the answer to it, behind the reset. */
#define DW_TEAM_TAKE(word, awaited)                                                                \
    ((void)dw_shmem_wait_until(word, DW_CMP_EQ, awaited), *(word) = 0)

#define DW_TEAM_FOLLOW(team, slots, direct)                                                        \
    if (direct) {                                                                                  \
        dw_shmem_atomic_set(&(slots)[dw_team_my_pe(team)], 1, (team).start);                       \
    } else {                                                                                       \
        dw_shmem_atomic_add(slots, 1, (team).start);                                               \
    }                                                                                              \
    DW_TEAM_TAKE(slots, 1);                                                                        \
    dw_fence(DW_SCOPE_SYS)

#define DW_TEAM_LEAD(team, slots, direct)                                                          \
    for (int32_t dw_slot = 1; (direct) && dw_slot < (team).size; dw_slot++) {                      \
        DW_TEAM_TAKE(&(slots)[dw_slot], 1);                                                        \
    }                                                                                              \
    if (!(direct)) {                                                                               \
        DW_TEAM_TAKE(slots, (team).size - 1);                                                      \
    }                                                                                              \
    dw_fence(DW_SCOPE_SYS);                                                                        \
    for (int32_t dw_member = 1; dw_member < (team).size; dw_member++) {                            \
        dw_shmem_atomic_set(slots, 1, dw_team_member(team, dw_member));                            \
    }

#define DW_TEAM_COLLECTIVE(collective, team, psync, algorithm)                                     \
    __extension__({                                                                                \
        const dw_team dw_members = (team);                                                         \
        int64_t *const dw_psync = (psync);                                                         \
        const dw_team_algorithm dw_way = dw_team_choose(dw_members.size, algorithm);               \
        dw_syncthreads();                                                                          \
        if (dw_linear_tid() == 0) {                                                                \
            DW_OPQ(team_enter, (collective), dw_members, dw_psync, dw_way);                        \
            int64_t *const dw_slots = dw_shmem_local(dw_psync);                                    \
            if ((collective) == DW_COLLECTIVE_BARRIER) {                                           \
                dw_shmem_quiet();                                                                  \
            } else {                                                                               \
                dw_fence(DW_SCOPE_SYS);                                                            \
            }                                                                                      \
            if (dw_shmem_my_pe() == dw_members.start) {                                            \
                DW_TEAM_LEAD(dw_members, dw_slots, dw_way == DW_TEAM_DIRECT)                       \
            } else {                                                                               \
                DW_TEAM_FOLLOW(dw_members, dw_slots, dw_way == DW_TEAM_DIRECT);                    \
            }                                                                                      \
        }                                                                                          \
        dw_syncthreads();                                                                          \
    })

#endif
