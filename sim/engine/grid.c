#include "engine/grid.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "engine/cluster.h"
#include "engine/deadlock.h"
#include "engine/faults.h"
#include "engine/patience.h"
#include "engine/sample.h"
#include "engine/scheduler.h"
#include "engine/slice.h"
#include "engine/timekeeping.h"

enum {
    FIRST_RESUME = 8,
    FRUITFUL_SHARE = 32, /* a round that ends one in so many clusters is worth another */
    TICKETS_AHEAD_PER_WORKER = 8,
    /* Output that is held back for a possible second run; more is written out. */
    MOST_HELD_BYTES = 16 * 1024 * 1024
};

struct dw_grid {
    const dw_run *run;
    dw_run unchecked; /* the same with no listener, for clusters outside the sample */
    uint64_t tickets;
    atomic_bool stopped;

    /* Under the lock. */
    pthread_mutex_t lock;
    pthread_cond_t changed;
    uint64_t next_ticket;
    uint64_t turn;
    bool collecting;
    bool out_of_memory;
    uint32_t resident;        /* started, and not yet collected or still waiting */
    dw_cluster **uncollected; /* by ticket, modulo `ahead` */
    uint32_t ahead;
    dw_cluster *spare;

    /* For whoever is collecting. */
    dw_diagnoses *diagnoses;
    dw_cluster **waiting;
    uint32_t waiting_count;
    uint32_t resume_at;       /* this many waiting clusters are worth a round */
    uint64_t fruitless_steps; /* of resumed clusters, since one finished */
};

typedef struct worker {
    dw_stacks stacks; /* of the last cluster that it finished, which need not wait for its turn */
} worker;

bool dw_grid_has_stopped(const dw_grid *grid)
{
    return grid != NULL && atomic_load_explicit(&grid->stopped, memory_order_relaxed);
}

void dw_take_turn(dw_cluster *cluster)
{
    if (cluster->has_turn) {
        return;
    }
    dw_grid *grid = cluster->grid;
    pthread_mutex_lock(&grid->lock);
    while (grid->turn != cluster->ticket && !dw_grid_has_stopped(grid)) {
        pthread_cond_wait(&grid->changed, &grid->lock);
    }
    pthread_mutex_unlock(&grid->lock);
    if (dw_grid_has_stopped(grid)) {
        dw_cluster_abort(cluster);
    }
    cluster->has_turn = true;
}

void dw_write_output(dw_text *output)
{
    if (output->length > 0) {
        dw_erase_progress();
        (void)fwrite(output->bytes, 1, output->length, stdout);
        (void)fflush(stdout);
        output->length = 0;
    }
}

void dw_flush_output(dw_cluster *cluster)
{
    if (cluster->output.length == 0) {
        return;
    }
    dw_take_turn(cluster);
    dw_text *held = cluster->run->held_output;
    if (held != NULL && !held->truncated && held->length < MOST_HELD_BYTES &&
        dw_text_append_text(held, &cluster->output)) {
        cluster->output.length = 0;
        return;
    }
    if (held != NULL) {
        held->truncated = true;
        dw_write_output(held);
    }
    dw_write_output(&cluster->output);
}

/* Takes over a cluster's output and findings. Returns whether it is over, and then keeps it. */
static bool collect(dw_grid *grid, dw_cluster *cluster)
{
    cluster->has_turn = true;
    dw_flush_output(cluster);
    dw_cluster_hand_in(cluster, grid->diagnoses);
    if (!dw_cluster_is_over(cluster)) {
        return false;
    }
    dw_cluster_end(cluster);
    dw_show_progress(grid->run, NULL);
    grid->fruitless_steps = 0;
    pthread_mutex_lock(&grid->lock);
    if (cluster->aborted) {
        atomic_store(&grid->stopped, true);
    }
    cluster->next = grid->spare;
    grid->spare = cluster;
    grid->resident--;
    pthread_cond_broadcast(&grid->changed);
    pthread_mutex_unlock(&grid->lock);
    return true;
}

/* Gives each waiting cluster a slice. Returns whether any got somewhere, or could go on. */
static bool resume_round(dw_grid *grid)
{
    const uint64_t max_steps = grid->run->config.max_steps;
    bool lively = false;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < grid->waiting_count; i++) {
        dw_cluster *cluster = grid->waiting[i];
        bool over = false;
        if (!dw_grid_has_stopped(grid)) {
            const uint64_t steps = dw_steps_taken(cluster);

            const uint64_t left =
                max_steps > grid->fruitless_steps ? max_steps - grid->fruitless_steps : 0;
            cluster->schedule.step_limit = left < UINT64_MAX - steps ? steps + left : UINT64_MAX;
            lively |= dw_resume(cluster);
            grid->fruitless_steps += dw_steps_taken(cluster) - steps;

            over = collect(grid, cluster);
        }
        if (!over) {
            grid->waiting[kept++] = cluster;
        }
    }
    grid->waiting_count = kept;
    return lively;
}

/* Where each cluster waits for the one before it, a round ends only a few. Left to pile up, they
 * would all be resumed in vain for each of those. */
static void resume_while_fruitful(dw_grid *grid)
{
    uint32_t before = 0;
    do {
        before = grid->waiting_count;
        (void)resume_round(grid);
    } while (grid->waiting_count > 0 && (before - grid->waiting_count) * FRUITFUL_SHARE >= before);
}

/* Resumes waiting clusters until another may start or, after the last ticket, until none is left.
 * While there is room, a round is run only when their number has doubled, which keeps a grid
 * barrier linear in time. */
static void resume_waiting(dw_grid *grid, uint64_t unstarted)
{
    const uint32_t must_be_below = unstarted == 0 ? 1 : grid->run->resident_limit;
    if (grid->waiting_count >= grid->resume_at) {
        resume_while_fruitful(grid);
        grid->resume_at = 2 * grid->waiting_count + FIRST_RESUME;
    }
    while (grid->waiting_count >= must_be_below && !dw_grid_has_stopped(grid)) {
        if (!resume_round(grid) && !dw_outwait(grid->waiting, grid->waiting_count)) {
            dw_report_deadlock(grid->waiting, grid->waiting_count, unstarted);
        }
    }
}

/* Called, and returns, with the lock held. */
static void finish_turn(dw_grid *grid)
{
    dw_cluster **slot = &grid->uncollected[grid->turn % grid->ahead];
    dw_cluster *cluster = *slot;
    const uint64_t unstarted = grid->tickets - grid->turn - 1;
    *slot = NULL;
    grid->collecting = true;
    pthread_mutex_unlock(&grid->lock);
    if (!collect(grid, cluster)) {
        dw_note_contact(grid->run, DW_CONTACT_WAITED);
        grid->waiting[grid->waiting_count++] = cluster;
    }
    resume_waiting(grid, unstarted);
    pthread_mutex_lock(&grid->lock);
    grid->collecting = false;
    grid->turn++;
    pthread_cond_broadcast(&grid->changed);
}

static const dw_run *run_for(const dw_grid *grid, uint64_t ticket)
{
    const dw_run *run = grid->run;
    return run->sample.size == 0 || dw_sample_has(run, dw_index_of_ticket(run, ticket))
               ? run
               : &grid->unchecked;
}

/* One that this worker has run is still in its cache, and its blocks come from its heap. */
static dw_cluster *take_spare(dw_grid *grid, const worker *self)
{
    dw_cluster **link = &grid->spare;
    for (uint32_t i = 0; i < grid->ahead && *link != NULL && (*link)->storage.worker != self; i++) {
        link = &(*link)->next;
    }
    link = *link != NULL ? link : &grid->spare;
    dw_cluster *spare = *link;
    if (spare != NULL) {
        *link = spare->next;
    }
    return spare;
}

/* Called, and returns, with the lock held. */
static void start_cluster(dw_grid *grid, worker *self)
{
    const uint64_t ticket = grid->next_ticket++;
    dw_cluster *cluster = take_spare(grid, self);
    grid->resident++;
    pthread_mutex_unlock(&grid->lock);
    cluster = dw_cluster_prepare(run_for(grid, ticket), cluster, &self->stacks, ticket);
    if (cluster != NULL) {
        cluster->grid = grid;
        cluster->storage.worker = self;
        dw_run_slice(cluster);
        if (cluster->live_ctas == 0 && !cluster->aborted) {
            dw_stacks_pass(&self->stacks, &cluster->storage.stacks);
        }
    }
    pthread_mutex_lock(&grid->lock);
    if (cluster != NULL) {
        grid->uncollected[ticket % grid->ahead] = cluster;
    } else {
        grid->out_of_memory = true;
        atomic_store(&grid->stopped, true);
        pthread_cond_broadcast(&grid->changed);
    }
}

static bool may_start(const dw_grid *grid)
{
    return grid->next_ticket < grid->tickets && grid->next_ticket - grid->turn < grid->ahead &&
           grid->resident < grid->run->resident_limit;
}

static void *work(void *argument)
{
    dw_grid *grid = argument;
    worker self = {0};
    dw_fault_trap trap;
    dw_fault_trap_set(&trap);
    pthread_mutex_lock(&grid->lock);
    while (grid->turn < grid->tickets && !dw_grid_has_stopped(grid)) {
        if (!grid->collecting && grid->uncollected[grid->turn % grid->ahead] != NULL) {
            finish_turn(grid);
        } else if (may_start(grid)) {
            start_cluster(grid, &self);
        } else {
            pthread_cond_wait(&grid->changed, &grid->lock);
        }
    }
    pthread_mutex_unlock(&grid->lock);
    dw_fault_trap_clear(&trap);
    dw_stacks_destroy(&self.stacks);
    return NULL;
}

/* The caller is one of the workers. If the system refuses more, those there are do the work. */
static void run_workers(dw_grid *grid, uint32_t workers)
{
    pthread_t *helpers = malloc(workers * sizeof *helpers);
    uint32_t started = 0;
    while (helpers != NULL && started + 1 < workers &&
           pthread_create(&helpers[started], NULL, work, grid) == 0) {
        started++;
    }
    (void)work(grid);
    for (uint32_t i = 0; i < started; i++) {
        pthread_join(helpers[i], NULL);
    }
    free(helpers);
}

static void discard(dw_grid *grid, dw_cluster *cluster)
{
    if (cluster != NULL) {
        dw_cluster_end(cluster);
        cluster->next = grid->spare;
        grid->spare = cluster;
    }
}

/* What the checker found in a cluster that was waiting has been collected already. */
static void destroy_clusters(dw_grid *grid)
{
    for (uint32_t i = 0; i < grid->waiting_count; i++) {
        discard(grid, grid->waiting[i]);
    }
    for (uint32_t i = 0; i < grid->ahead; i++) {
        discard(grid, grid->uncollected[i]);
    }
    dw_cluster_destroy_list(grid->spare);
}

void dw_run_grid(const dw_run *run, dw_diagnoses *diagnoses)
{
    const uint64_t tickets = dw_ticket_count(run);
    const uint32_t workers =
        tickets < run->config.workers ? (uint32_t)tickets : run->config.workers;
    dw_grid grid = {.run = run,
                    .unchecked = *run,
                    .tickets = tickets,
                    .lock = PTHREAD_MUTEX_INITIALIZER,
                    .changed = PTHREAD_COND_INITIALIZER,
                    .ahead = TICKETS_AHEAD_PER_WORKER * workers,
                    .diagnoses = diagnoses,
                    .resume_at = FIRST_RESUME};
    grid.unchecked.listener = NULL;
    grid.uncollected = calloc(grid.ahead, sizeof(dw_cluster *));
    grid.waiting = calloc(run->resident_limit, sizeof(dw_cluster *));
    grid.out_of_memory = grid.uncollected == NULL || grid.waiting == NULL;
    if (!grid.out_of_memory) {
        dw_show_progress(run, NULL);
        run_workers(&grid, workers);
        destroy_clusters(&grid);
    }
    if (grid.out_of_memory) {
        dw_diagnose(diagnoses, DW_KIND_OUT_OF_MEMORY, dw_where_site(&run->kernel->site),
                    "the host has no memory or address space for another cluster of kernel `%s`",
                    run->kernel->name);
    }
    free(grid.uncollected);
    free(grid.waiting);
}
