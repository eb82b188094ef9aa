/* Lanes gathering for a warp collective.
 *
 * Lanes never run in lockstep. Each leaves its operands and blocks; the last to come, or to exit,
 * does the work for all. */
#ifndef DW_ENGINE_MEETING_H
#define DW_ENGINE_MEETING_H

#include "engine/machine.h"

typedef struct dw_meeting dw_meeting;

typedef struct dw_collective {
    const char *name;
    /* Reads and writes the lanes' operands. It wakes them, now or later. */
    void (*complete)(dw_warp *warp, const dw_meeting *meeting);
    bool loose; /* completes with whoever has come, once nothing else can run */
} dw_collective;

struct dw_meeting {
    /* Lanes meet if these three are equal. */
    const dw_collective *collective;
    uint64_t qualifiers;
    uint32_t mask;

    uint32_t arrived;
    uint64_t aligned; /* DW_CALLERS, if all lanes must come through the same call; else 0 */
    dw_where where;   /* of the first lane */
    dw_meeting *next;
};

/* Returns when the collective has completed and has woken the caller. `aligned` is as in a meeting.
 */
void dw_meet(dw_thread *self, const dw_collective *collective, uint64_t qualifiers, uint32_t mask,
             uint64_t aligned, void *operands);

/* Wakes the lanes of a meeting that is over. Having met orders their execution, and perhaps memory.
 */
void dw_part(dw_warp *warp, const dw_meeting *meeting, bool orders_memory);

/* Completes the meetings that waited only for a lane that has exited. */
void dw_meetings_after_exit(dw_warp *warp);

/* Completes one loose meeting in each warp that has any. False if none has. */
bool dw_complete_loose_meetings(dw_cluster *cluster);

static inline dw_thread *dw_first_lane(const dw_warp *warp, const dw_meeting *meeting)
{
    return &warp->lanes[dw_lowest_bit(meeting->arrived)];
}

#endif
