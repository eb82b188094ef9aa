#include "engine/patience.h"

#include "engine/scheduler.h"
#include "engine/slice.h"

/* Short loops should not pay for the whole budget, so it is offered in growing portions. */
enum { FIRST_PORTION = 1024, PORTION_GROWTH = 16, MOST_LINES = 32 };

typedef struct crowd {
    uint64_t pollers;
    uint32_t lines;
    dw_where line[MOST_LINES];
    bool served[MOST_LINES];
    int64_t allowance; /* steps offered and not yet spent */
} crowd;

static uint32_t line_index(const crowd *all, dw_where where)
{
    uint32_t index = 0;
    while (index < all->lines && all->line[index] != where) {
        index++;
    }
    return index;
}

static crowd count_pollers(dw_cluster *const *clusters, size_t count)
{
    crowd all = {0};
    for (size_t i = 0; i < count; i++) {
        for (const dw_thread *poller = clusters[i]->schedule.parked; poller != NULL;
             poller = poller->next) {
            if (poller->wait.kind->is_endless) {
                continue;
            }
            all.pollers++;
            if (line_index(&all, poller->where) == all.lines && all.lines < MOST_LINES) {
                all.line[all.lines++] = poller->where;
            }
        }
    }
    return all;
}

static void serve(crowd *all, dw_thread *poller, uint64_t portion)
{
    const uint32_t line = line_index(all, poller->where);
    const bool represents = line < all->lines && !all->served[line];
    all->allowance += (int64_t)(portion / 2 / all->pollers + 1);
    if (!represents && all->allowance <= 0) {
        return;
    }
    const uint64_t before = dw_steps_taken(poller->cluster);
    const bool still_polling =
        dw_favour_poller(poller, represents ? portion / all->lines + 1 : (uint64_t)all->allowance);
    if (represents) {
        all->served[line] = still_polling;
    } else if (still_polling) {
        all->allowance -= (int64_t)(dw_steps_taken(poller->cluster) - before);
    }
}

static bool offer(dw_cluster *const *clusters, size_t count, uint64_t portion)
{
    crowd all = count_pollers(clusters, count);
    for (size_t i = 0; i < count && all.pollers > 0; i++) {
        dw_cluster *cluster = clusters[i];
        const uint64_t progress = cluster->polls.progress;
        for (uint32_t index = 0; index < dw_cluster_threads(cluster->run); index++) {
            if (cluster->threads[index].state == DW_THREAD_PARKED &&
                !cluster->threads[index].wait.kind->is_endless) {
                serve(&all, &cluster->threads[index], portion);
            }
            if (cluster->polls.progress != progress || dw_cluster_is_over(cluster)) {
                return true;
            }
        }
    }
    return false;
}

bool dw_outwait(dw_cluster *const *clusters, size_t count)
{
    const uint64_t most = (uint64_t)INT64_MAX / 4;
    const uint64_t wanted = clusters[0]->run->config.poll_budget;
    const uint64_t budget = wanted < most ? wanted : most;
    uint64_t divisor = 1;
    while (budget / divisor >= (uint64_t)FIRST_PORTION * PORTION_GROWTH) {
        divisor *= PORTION_GROWTH;
    }
    bool landed = false;
    for (size_t i = 0; i < count; i++) {
        landed |= dw_land_leftovers(clusters[i]);
    }
    for (; divisor > 0 && !landed; divisor /= PORTION_GROWTH) {
        if (offer(clusters, count, budget / divisor)) {
            return true;
        }
    }
    return landed;
}
