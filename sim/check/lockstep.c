#include "check/lockstep.h"

#include "engine/translated.h"

enum { MOST_LINKS = 2 * DW_WARP_SIZE };

/* A volatile access has the widest scope, which nothing in shared memory needs. */
static bool is_volatile(const dw_deed *deed, dw_access_kind kind)
{
    return deed->origin == DW_ORIGIN_THREAD && deed->kind == kind && deed->reach >= DW_REACH_GPU;
}

static bool are_lanes_of_one_warp(uint32_t a, uint32_t b)
{
    return a != b && a / DW_WARP_SIZE == b / DW_WARP_SIZE;
}

static const dw_deed *find_unordered_load(const dw_accessor *now, dw_link link)
{
    const dw_record_pool *pool = now->space->supply.pool;
    for (uint32_t i = 0; link.record != 0 && i < MOST_LINKS; i++, link = dw_next_link(pool, link)) {
        const dw_deed *past = &dw_record_at(pool, link)->deed;
        if (is_volatile(past, DW_READ) && are_lanes_of_one_warp(link.thread, now->party.thread) &&
            dw_ordering_of(now, past, link.thread) == DW_UNORDERED) {
            return past;
        }
    }
    return NULL;
}

static void report(const dw_accessor *now, const dw_deed *load)
{
    dw_diagnosis *diagnosis = dw_blame_once(
        (dw_actor){now->thread, now->party.deed.where}, DW_NOWHERE, DW_KIND_RACE,
        "a volatile store at %s is not ordered with a load by another lane of its warp",
        dw_name_place(now->place, now->thread->cta).text);
    if (diagnosis == NULL) {
        return;
    }
    diagnosis->suppressible = true;
    diagnosis->severity =
        now->thread->cluster->run->config.strict ? DW_SEVERITY_ERROR : DW_SEVERITY_WARNING;
    dw_note(diagnosis, load->where, "the load is here");
    dw_help(diagnosis, "put dw_syncwarp between each load and store: lanes do not run in "
                       "lockstep, so the result here may differ from a GPU's");
}

/* One lane that stores may be raising a flag for the others. It takes two to make an exchange. */
void dw_check_lockstep(const dw_accessor *now, dw_link chain)
{
    const dw_cluster *cluster = now->thread->cluster;
    dw_cluster_watch *watch = dw_watch_of(cluster);
    if (watch->relies_on_lockstep || now->place->cta == NULL ||
        !is_volatile(&now->party.deed, DW_WRITE) ||
        dw_translation_of(cluster->run->kernel) == NULL ||
        dw_shared_offset(now->place) < cluster->run->shared_begin) {
        return;
    }
    const dw_deed *load = find_unordered_load(now, chain);
    if (load == NULL) {
        return;
    }
    if (watch->overwriter != 0 && are_lanes_of_one_warp(watch->overwriter - 1, now->party.thread)) {
        watch->relies_on_lockstep = true;
        report(now, load);
    }
    watch->overwriter = now->party.thread + 1U;
}
