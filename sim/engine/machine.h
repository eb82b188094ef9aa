/* The state of a launch: run, clusters, CTAs, warps and threads.
 *
 * A run is read-only while clusters execute. A cluster, with all below it, belongs to one pthread
 * at a time, so nothing in it needs a lock. Fields named `isa` belong to sim/isa. */
#ifndef DW_ENGINE_MACHINE_H
#define DW_ENGINE_MACHINE_H

#include <setjmp.h>
#include <stdatomic.h>

#include "engine/arena.h"
#include "engine/diagnosis.h"
#include "engine/fiber.h"
#include "engine/heap.h"
#include "engine/stacks.h"
#include "engine/target.h"
#include "engine/thread_set.h"
#include "engine/translated.h"

enum { DW_GROUP_WARPS = 4, DW_RECENT_ALLOCATIONS = 4, DW_KNOWN_TESTS = 16, DW_CACHE_LINE = 64 };

typedef struct dw_thread dw_thread;
typedef struct dw_warp dw_warp;
typedef struct dw_cta dw_cta;
typedef struct dw_cluster dw_cluster;
struct dw_place;

/* What the instruction set must learn from the engine. */
typedef struct dw_exit_handlers {
    void (*warp_exited)(dw_warp *warp);
    void (*cta_exited)(dw_cta *cta);
} dw_exit_handlers;

/* What all clusters add to while a schedule runs. */
typedef struct dw_tally {
    atomic_uint dependence;    /* DW_DEPENDS_ flags */
    _Atomic uint64_t work;     /* steps, and threads started, of the clusters that have ended */
    _Atomic uint64_t finished; /* clusters */
    atomic_uint contacts;      /* DW_CONTACT_ flags */
    struct dw_whereabouts *whereabouts; /* NULL unless the launch was interrupted */
} dw_tally;

/* The clusters that are checked: see sample.h. */
typedef struct dw_sample {
    uint64_t size; /* 0 for all */
    uint64_t seed; /* 0 if no sample was taken */
    bool alone;    /* the others do not run */
} dw_sample;

/* Those who may hear events beside the listener: see events.h. */
typedef enum dw_observer {
    DW_OBSERVER_TRACE,
    DW_OBSERVER_BANKS,
    DW_OBSERVER_DEBUGGER,
    DW_OBSERVERS
} dw_observer;

typedef struct dw_run {
    const dw_kernel *kernel;
    const void *args;
    dw_launch_config config; /* with every default filled in */
    const dw_target *target;
    const dw_exit_handlers *exit_handlers;
    const struct dw_listener *listener; /* NULL when nothing is checked */
    bool observed;                      /* some observer hears this schedule */
    const struct dw_listener *observers[DW_OBSERVERS];
    void *observer_state[DW_OBSERVERS];
    dw_heap_view heap;
    struct dw_constants *constants;
    void *listener_state;
    dw_tally *tally;
    struct dw_snapshot *snapshot; /* NULL if there will be no other schedule */

    dw_sample sample;
    uint64_t number;   /* among the process's launches, from 1 */
    uint64_t deadline; /* as in options/deadline.h */
    uint64_t schedules_begun;

    /* Where kernel output goes: to stdout, into `held_output` if that is set, or nowhere. */
    bool muted;
    dw_text *held_output;

    /* Freedoms of the ISA that only later schedules use. */
    bool splits_warps;
    bool varies_leader;

    bool signals_conflict; /* the stepper must not take signals to commute */

    /* Only for a translated kernel, and the last two only if it needs them. */
    uint64_t grid_id;
    void *grid_workspace;
    void *device_heap;

    /* Only for a launch with PEs. */
    struct dw_world *world;
    void (*before_last_exit)(dw_thread *last); /* of a cluster; it may block */
    void (*before_strong_write)(dw_thread *self, const struct dw_place *place); /* so may this */

    dw_dim3 cluster_grid;
    uint64_t pe_clusters; /* in that grid; the PEs' indices follow one another */
    uint64_t cluster_count;
    uint32_t resident_limit; /* clusters that the GPU can hold */
    uint32_t cluster_ctas;
    uint32_t cta_threads;
    uint32_t cta_warps;

    /* Offsets in a CTA's shared window. */
    uint32_t reserved_end; /* 0 unless the kernel uses the system's region */
    uint32_t shared_begin;
    uint32_t dynamic_begin;
    uint32_t shared_end;
} dw_run;

typedef enum dw_awaited {
    DW_AWAITS_OTHER,
    DW_AWAITS_LANES,
    DW_AWAITS_WARPGROUP,
    DW_AWAITS_REGISTERS,
    DW_AWAITS_BARRIER,
    DW_AWAITS_CLUSTER,
    DW_AWAITS_MBARRIER,
    DW_AWAITS_MEMORY,
    DW_AWAITS_TIME,
    DW_AWAITS_DELIVERY
} dw_awaited;

/* Why a thread is not running, in terms that a deadlock report can use. */
typedef struct dw_wait_kind {
    /* Reports lead with the lowest: the waits most likely to be the cause, not a consequence. */
    uint32_t rank;
    /* A clause such as "`full[1]` cannot complete phase 0". */
    dw_phrase (*problem)(const dw_thread *waiter);
    /* Adds the state of what is waited for. The leading wait also adds its history and advice. */
    void (*explain)(dw_diagnosis *diagnosis, const dw_thread *waiter, bool leading);
    /* Whether this wait only follows from another, and so ranks last. May be NULL. */
    bool (*is_consequence)(const dw_thread *waiter);
    /* Whether this wait comes before the others of its rank. May be NULL. */
    bool (*is_suspect)(const dw_thread *waiter);
    bool is_endless;   /* though it parks as a poll does, it never gives up */
    dw_awaited awaits; /* for a timeline */
} dw_wait_kind;

/* Threads with equal waits at one place are reported together. */
typedef struct dw_wait {
    const dw_wait_kind *kind;
    const void *object;
    uint64_t operand;
} dw_wait;

typedef enum dw_thread_state {
    DW_THREAD_UNBORN, /* its CTA has not started */
    DW_THREAD_READY,
    DW_THREAD_BLOCKED, /* until someone wakes it */
    DW_THREAD_PARKED,  /* in a poll or a sleep, until nothing else can run */
    DW_THREAD_EXITED
} dw_thread_state;

/* All that a barrier crossing touches lies in the first two cache lines. */
struct dw_thread {
    alignas(DW_CACHE_LINE) dw_fiber fiber;
    dw_cluster *cluster;
    dw_warp *warp;
    uintptr_t stack_floor; /* below this, the kernel has used up its share; 0 until it starts */
    dw_where where;        /* of its latest step */
    void *operands;        /* its part in the collective that it waits in */
    uint32_t scalar;       /* the same, where that fits in a word */
    uint32_t effects;      /* counts what it does besides moves and reads */
    uint16_t tid;
    uint8_t lane;
    uint8_t state; /* a dw_thread_state */
    bool has_canary;
    bool is_unoptimised; /* its kernel's */

    dw_wait wait;
    dw_cta *cta;
    struct dw_isa_thread *isa;
    uintptr_t stack_top;
    uintptr_t entry_frame;          /* its kernel's other frames lie below this */
    const struct dw_frame *callers; /* in an aligned collective: the frame that called it */

    dw_stack *stack;          /* NULL before the first step and after the last */
    dw_thread *next;          /* in the list that it waits on */
    dw_thread **parked_link;  /* what points to it, while it is parked */
    dw_wait last_poll;        /* what a sleep in its polling loop stands for */
    dw_where last_poll_where; /* DW_NOWHERE if it has slept since */
    struct dw_last_move *last_move;
    uint64_t retried;   /* the question of a test that has just failed and will be asked again */
    size_t local_bytes; /* of translated code at its latest test, from the bottom of its stack */
};

struct dw_warp {
    dw_thread *lanes;
    dw_cta *cta;
    struct dw_meeting *meetings; /* the collectives that lanes are gathering in */
    struct dw_isa_warp *isa;
    uint32_t index;
    uint32_t live;
};

/* Eight shared bytes that hold an opaque object, which ordinary accesses must leave alone. */
typedef struct dw_seal {
    bool live;
    const dw_thread *thread; /* who last sealed or unsealed it, and where */
    dw_where where;
    void *listener_state;
} dw_seal;

struct dw_cta {
    dw_cluster *cluster;
    dw_thread *threads;
    dw_warp *warps;
    uint8_t *window;       /* where shared offset 0 would be */
    dw_seal **seals;       /* by offset / 8; NULL until the first */
    uint32_t sealed_begin; /* all of them lie between these offsets */
    uint32_t sealed_end;
    struct dw_isa_cta *isa;
    dw_dim3 id;
    uint32_t rank;
    uint32_t live_warps; /* a bit for each */
    bool started;
};

/* What tells a polling loop from work: see polling.h. */
typedef struct dw_poll_state {
    struct dw_sighting *sightings;
    uint32_t sighting_count;
    uint32_t sighting_capacity;
    uint32_t watch;     /* how many more plain accesses to look at */
    bool reread_global; /* since the last progress */
    bool polled_global; /* since the last fair round */
    uint64_t progress;
} dw_poll_state;

typedef struct dw_schedule_state {
    dw_thread **ready;
    uint32_t ready_count;
    uint32_t fuel; /* steps until the next preemption */
    uint64_t random;
    uint64_t steps_fuelled; /* steps taken, plus the fuel left */
    uint64_t step_limit;
    dw_thread *parked;
    uint32_t quiet_lulls; /* since the last progress */
    uint64_t progress_at_lull;
    uint64_t progress_at_fair_round;
    bool fair_round_due;
    /* A poller that is given steps to finish a bounded loop does not park. */
    const dw_thread *favoured;
    uint64_t favoured_until;
    uint64_t favoured_polls;
} dw_schedule_state;

/* A thread that is running ahead on a pretended answer: see probe.h. */
typedef struct dw_probe_state {
    dw_thread *thread;
    void *frame;
    uint64_t question;
    uint32_t result;
    uint32_t idle_steps;
    uint32_t retries;
    bool asked_again;
    struct dw_known_test {
        dw_where where;
        uint32_t result;
    } not_simple[DW_KNOWN_TESTS];
} dw_probe_state;

/* A signal that stopped a thread. */
typedef struct dw_fault {
    dw_thread *thread;
    int signal;
    uintptr_t address;
    uintptr_t code;
} dw_fault;

struct dw_cluster {
    const dw_run *run;
    dw_schedule_state schedule;
    dw_poll_state polls;
    dw_probe_state probe;
    dw_fiber worker;        /* the context that runs the scheduler */
    dw_thread *just_exited; /* still on its stack until the next thread runs */

    dw_cta *ctas;
    dw_thread *threads;
    uint64_t index; /* in the grid */
    dw_dim3 id;
    uint32_t pe;
    uint32_t live_ctas;
    uint32_t started_ctas;
    uint8_t start_order[DW_MAX_CLUSTER_CTAS];
    bool aborted;

    struct dw_meeting *spare_meetings;
    uint32_t loose_meetings;
    struct dw_async_queue *queues;
    struct dw_async_queue *awaited_queues;
    uint64_t in_flight;
    uint64_t clock; /* in cycles */
    const dw_allocation *recent_allocations[DW_RECENT_ALLOCATIONS];
    struct dw_isa_cluster *isa;
    struct dw_outbox *outbox; /* belongs to sim/shmem */
    void *listener_state;
    void *observer_state[DW_OBSERVERS];

    /* One or neither of these is running it. */
    struct dw_grid *grid;
    struct dw_stepper *stepper;
    struct dw_async_queue *landing; /* the stepper's next move */
    uint64_t ticket;                /* its place in the order that clusters start in */
    bool has_turn;
    dw_text output;
    dw_diagnoses diagnoses;
    dw_fault fault;
    jmp_buf *escape;

    /* Kept when the cluster's storage is reused for another. */
    struct dw_cluster_storage {
        dw_arena arena;
        dw_stacks stacks;
        const void *worker; /* that last ran it */
        uint8_t *mapping;
        uint8_t *windows; /* rank 0's; the others follow 16 MiB apart, as on the GPU */
    } storage;
    dw_cluster *next;
};

/* The thread that this pthread is running, or NULL. */
extern _Thread_local dw_thread *dw_current __attribute__((tls_model("initial-exec")));

/* A fiber may be continued by another pthread. Except on x86-64, compilers keep the address of a
 * thread-local variable across calls, so there each use must ask for it anew. */
#ifndef __x86_64__
__attribute__((noinline, unused)) static dw_thread **dw_find_current(void)
{
    __asm__ volatile("" ::: "memory");
    return &dw_current;
}
#define dw_current (*dw_find_current())
#endif

static inline uint32_t dw_cluster_threads(const dw_run *run)
{
    return run->cluster_ctas * run->cta_threads;
}

/* Position `index` of a box, x running fastest. */
static inline dw_dim3 dw_unflatten(uint64_t index, dw_dim3 box)
{
    return (dw_dim3){(uint32_t)(index % box.x), (uint32_t)(index / box.x % box.y),
                     (uint32_t)(index / box.x / box.y)};
}

static inline uint32_t dw_pe_of(const dw_run *run, uint64_t cluster_index)
{
    return (uint32_t)(cluster_index / run->pe_clusters);
}

static inline dw_dim3 dw_cta_id(const dw_run *run, uint64_t cluster_index, uint32_t rank)
{
    const dw_dim3 shape = run->config.cluster;
    const dw_dim3 cluster = dw_unflatten(cluster_index % run->pe_clusters, run->cluster_grid);
    const dw_dim3 within = dw_unflatten(rank, shape);
    return (dw_dim3){cluster.x * shape.x + within.x, cluster.y * shape.y + within.y,
                     cluster.z * shape.z + within.z};
}

#endif
