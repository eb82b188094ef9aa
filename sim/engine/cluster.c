#include "engine/cluster.h"

#include <stdlib.h>
#include <string.h>

#include "engine/events.h"
#include "engine/interruption.h"
#include "engine/pages.h"
#include "engine/random.h"
#include "engine/sample.h"
#include "engine/scheduler.h"
#include "engine/timekeeping.h"

#define WINDOW_BYTES ((size_t)1 << DW_RANK_SHIFT)

enum { SHUFFLE_WINDOW = 8 };

/* One window to spare, for alignment. */
static size_t mapping_bytes(const dw_run *run)
{
    return (run->cluster_ctas + 1) * WINDOW_BYTES;
}

static bool map_windows(const dw_run *run, struct dw_cluster_storage *storage)
{
    storage->mapping = dw_map_pages(mapping_bytes(run), PROT_NONE);
    if (storage->mapping == NULL) {
        return false;
    }
    storage->windows =
        storage->mapping + (WINDOW_BYTES - (uintptr_t)storage->mapping % WINDOW_BYTES);
    /* qemu-user refuses to protect no bytes. */
    for (uint32_t rank = 0; run->shared_end > 0 && rank < run->cluster_ctas; rank++) {
        if (mprotect(storage->windows + rank * WINDOW_BYTES, dw_whole_pages(run->shared_end),
                     PROT_READ | PROT_WRITE) != 0) {
            return false;
        }
    }
    return true;
}

static void destroy(dw_cluster *cluster)
{
    dw_arena_release(&cluster->storage.arena);
    dw_stacks_destroy(&cluster->storage.stacks);
    dw_unmap_pages(cluster->storage.mapping, mapping_bytes(cluster->run));
    free(cluster);
}

void dw_cluster_destroy_list(dw_cluster *first)
{
    while (first != NULL) {
        dw_cluster *next = first->next;
        destroy(first);
        first = next;
    }
}

/* A translated kernel gets what it is known to take on top, and again the room that must be free
 * before each call. The option is then for recursion and alloca. */
static size_t stack_bytes(const dw_run *run)
{
    const dw_translated_kernel *translation = dw_translation_of(run->kernel);
    const size_t known =
        translation != NULL ? translation->frame_bytes + 2 * translation->spill_bytes : 0;
    return (size_t)run->config.stack_kib * 1024 + known;
}

static dw_cluster *create(const dw_run *run)
{
    dw_cluster *cluster = calloc(1, sizeof *cluster);
    if (cluster == NULL) {
        return NULL;
    }
    cluster->run = run;
    if (!map_windows(run, &cluster->storage)) {
        destroy(cluster);
        return NULL;
    }
    return cluster;
}

void dw_cluster_hand_in(dw_cluster *cluster, dw_diagnoses *diagnoses)
{
    DW_ANNOUNCE(cluster, cluster_paused, cluster);
    dw_diagnoses_merge(diagnoses, &cluster->diagnoses);
}

void dw_cluster_end(dw_cluster *cluster)
{
    const uint32_t threads = dw_cluster_threads(cluster->run);
    if (dw_is_interrupted()) {
        dw_note_whereabouts(cluster);
    }
    DW_ANNOUNCE(cluster, cluster_ended, cluster);
    atomic_fetch_add(&cluster->run->tally->work, dw_steps_taken(cluster) + threads);
    atomic_fetch_add(&cluster->run->tally->finished, cluster->live_ctas == 0);
    for (uint32_t i = 0; cluster->live_ctas > 0 && i < threads; i++) {
        if (cluster->threads[i].stack != NULL) {
            dw_fiber_destroy(&cluster->threads[i].fiber);
            dw_stack_give_back(&cluster->storage.stacks, cluster->threads[i].stack);
        }
    }
    free(cluster->polls.sightings);
    dw_text_release(&cluster->output);
    dw_diagnoses_release(&cluster->diagnoses);
}

static void lay_out_threads(dw_cta *cta)
{
    const dw_run *run = cta->cluster->run;
    for (uint32_t index = 0; index < run->cta_warps; index++) {
        cta->warps[index] = (dw_warp){.lanes = &cta->threads[(size_t)index * DW_WARP_SIZE],
                                      .cta = cta,
                                      .index = index,
                                      .live = dw_lanes_of_warp(run->cta_threads, index)};
        cta->live_warps |= 1U << index;
    }
    for (uint32_t tid = 0; tid < run->cta_threads; tid++) {
        dw_thread *thread = &cta->threads[tid];
        thread->cluster = cta->cluster;
        thread->cta = cta;
        thread->warp = &cta->warps[tid / DW_WARP_SIZE];
        thread->where = dw_where_site(&run->kernel->site);
        thread->tid = (uint16_t)tid;
        thread->lane = (uint8_t)(tid % DW_WARP_SIZE);
    }
}

static void lay_out_cta(dw_cluster *cluster, uint32_t rank, dw_warp *warps)
{
    const dw_run *run = cluster->run;
    dw_cta *cta = &cluster->ctas[rank];
    *cta = (dw_cta){.cluster = cluster,
                    .threads = &cluster->threads[(size_t)rank * run->cta_threads],
                    .warps = &warps[(size_t)rank * run->cta_warps],
                    .window = cluster->storage.windows + rank * WINDOW_BYTES,
                    .id = dw_cta_id(run, cluster->index, rank),
                    .rank = rank};
    lay_out_threads(cta);
    memset(cta->window, DW_POISON, run->reserved_end);
    memset(cta->window + run->shared_begin, DW_POISON, run->shared_end - run->shared_begin);
}

/* A GPU starts clusters roughly in order, and kernels rely on it. Shuffling only among a few that
 * fit on it together keeps that promise. */
uint64_t dw_index_of_ticket(const dw_run *run, uint64_t ticket)
{
    const uint32_t window =
        run->resident_limit < SHUFFLE_WINDOW ? run->resident_limit : SHUFFLE_WINDOW;
    const uint64_t first = ticket - ticket % window;
    const uint64_t left = dw_ticket_count(run) - first;
    uint64_t random = dw_random_stream(~run->config.seed, first);
    uint8_t order[SHUFFLE_WINDOW] = {0};
    dw_random_order(&random, order, left < window ? (uint32_t)left : window);
    const uint64_t position = first + order[ticket - first];
    return run->sample.alone ? dw_sample_member(run, position) : position;
}

static bool assign(dw_cluster *cluster, const dw_run *run, uint64_t ticket)
{
    const uint64_t index = dw_index_of_ticket(run, ticket);
    *cluster = (dw_cluster){.run = run,
                            .ticket = ticket,
                            .index = index,
                            .id = dw_unflatten(index % run->pe_clusters, run->cluster_grid),
                            .pe = dw_pe_of(run, index),
                            .live_ctas = run->cluster_ctas,
                            .schedule = {.random = dw_random_stream(run->config.seed, index),
                                         .step_limit = run->config.max_steps},
                            .storage = cluster->storage};
    dw_arena *arena = &cluster->storage.arena;
    dw_arena_reset(arena);
    const size_t threads = dw_cluster_threads(run);
    uint8_t *unaligned = dw_arena_take(arena, threads * sizeof(dw_thread) + DW_CACHE_LINE);
    cluster->schedule.ready = dw_arena_take(arena, threads * sizeof(dw_thread *));
    cluster->ctas = dw_arena_take(arena, run->cluster_ctas * sizeof(dw_cta));
    dw_warp *warps =
        dw_arena_take(arena, (size_t)run->cluster_ctas * run->cta_warps * sizeof(dw_warp));
    if (unaligned == NULL || cluster->schedule.ready == NULL || cluster->ctas == NULL ||
        warps == NULL) {
        return false;
    }
    cluster->threads = (void *)(unaligned + (DW_CACHE_LINE - (uintptr_t)unaligned % DW_CACHE_LINE));
    for (uint32_t rank = 0; rank < run->cluster_ctas; rank++) {
        lay_out_cta(cluster, rank, warps);
    }
    dw_random_order(&cluster->schedule.random, cluster->start_order, run->cluster_ctas);
    dw_refuel(&cluster->schedule);
    return true;
}

static bool obtain_stacks(dw_cluster *cluster, dw_stacks *idle)
{
    dw_stacks *stacks = &cluster->storage.stacks;
    dw_stacks_pass(stacks, idle);
    return stacks->mapping != NULL ||
           dw_stacks_create(stacks, dw_cluster_threads(cluster->run), stack_bytes(cluster->run));
}

dw_cluster *dw_cluster_prepare(const dw_run *run, dw_cluster *spare, dw_stacks *idle,
                               uint64_t ticket)
{
    dw_cluster *cluster = spare != NULL ? spare : create(run);
    if (cluster != NULL && !(assign(cluster, run, ticket) && obtain_stacks(cluster, idle))) {
        destroy(cluster);
        return NULL;
    }
    return cluster;
}

bool dw_cluster_start_cta(dw_cluster *cluster)
{
    if (cluster->started_ctas == cluster->run->cluster_ctas) {
        return false;
    }
    if (cluster->started_ctas == 0) {
        dw_keep_deadline(cluster);
        DW_ANNOUNCE(cluster, cluster_begins, cluster);
    }
    dw_cta *cta = &cluster->ctas[cluster->start_order[cluster->started_ctas++]];
    cta->started = true;
    uint8_t order[DW_MAX_WARPS];
    dw_random_order(&cluster->schedule.random, order, cluster->run->cta_warps);
    for (uint32_t i = 0; i < cluster->run->cta_warps; i++) {
        dw_wake_lanes(&cta->warps[order[i]], cta->warps[order[i]].live);
    }
    cluster->polls.progress++;
    return true;
}

void *dw_cluster_take(dw_cluster *cluster, size_t bytes)
{
    void *memory = dw_arena_take(&cluster->storage.arena, bytes);
    if (memory == NULL) {
        dw_cluster_out_of_memory(cluster);
    }
    return memory;
}

void dw_cluster_out_of_memory(dw_cluster *cluster)
{
    const dw_kernel *kernel = cluster->run->kernel;
    dw_diagnose(&cluster->diagnoses, DW_KIND_OUT_OF_MEMORY, dw_where_site(&kernel->site),
                "the host ran out of memory while running kernel `%s`", kernel->name);
    dw_cluster_abort(cluster);
}

void dw_cluster_abort(dw_cluster *cluster)
{
    dw_findings_ready(cluster);
    cluster->aborted = true;
    dw_thread *self = dw_current;
    if (self != NULL) {
        dw_current = NULL;
        dw_fiber_switch(&self->fiber, &cluster->worker, true);
    }
    longjmp(*cluster->escape, 1);
}
