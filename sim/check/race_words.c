#include "check/race_words.h"

#include "check/ordering.h"

const char dw_advice_within_cta[] =
    "put a CTA barrier, or an mbarrier arrival and wait, between them";

static const char reset_advice[] =
    "a reset must follow the wait for the last signal, and needs a fence at system scope before "
    "the signal that lets the next one come; teams that overlap need a pSync array each";

const char *dw_name_deed(const dw_deed *deed)
{
    static const char *const names[][DW_UPDATE + 1] = {
        [DW_ORIGIN_CP_ASYNC] = {"a `cp.async` read", "a `cp.async` write"},
        [DW_ORIGIN_ST_ASYNC] = {NULL, "a `st.async`", "a `red.async`"},
        [DW_ORIGIN_PUT] = {"an nbi put's read", "a put"},
        [DW_ORIGIN_GET] = {"an nbi get's read", "an nbi get's write"},
        [DW_ORIGIN_SIGNAL] = {"a remote fetch", "a signal", "a remote atomic"},
        [DW_ORIGIN_BULK_COPY] = {"a bulk copy's read", "a bulk copy's write", "a bulk reduction"},
        [DW_ORIGIN_TENSOR_COPY] = {"a tensor copy's read", "a tensor copy's write",
                                   "a tensor reduction"},
        [DW_ORIGIN_WGMMA] = {"a `wgmma` read"},
        [DW_ORIGIN_TENSOR_MAP] = {"a tensor copy's read of its map"}};
    return dw_is_async(deed) ? names[deed->origin][deed->kind]
                             : dw_access_name((dw_access_kind)deed->kind);
}

static const char *wgmma_advice(const dw_accessor *now)
{
    return now->thread->cluster->run->config.strict
               ? "each warp must wait for its wgmma, and only then signal that the operands are "
                 "free"
               : "wait for the wgmma's group, and only then signal that the operands are free";
}

static const char *async_advice(const dw_accessor *now, const dw_party *earlier)
{
    const bool own =
        earlier->thread == now->party.thread && earlier->deed.cluster == now->party.deed.cluster;
    switch (earlier->deed.actor) {
    case DW_COPY_ACTORS:
        return own ? "wait for the copy first; a barrier or fence does not complete it"
                   : "the copy's own thread must wait for it and then pass a barrier, or have it "
                     "arrive on an mbarrier; wait_group N leaves the newest N groups pending";
    case DW_BULK_READ_ACTORS:
        return own ? "commit the copy and wait for its group first; the .read form is enough"
                   : "the copy's own thread must commit it, wait for its group (the .read form is "
                     "enough) and then pass a barrier";
    case DW_BULK_WRITE_ACTORS:
        return own ? "commit the copy and wait for its group first; the .read form is not enough"
                   : "the copy's own thread must commit it, wait for its group (the .read form is "
                     "not enough) and then signal";
    case DW_WGMMA_ACTORS: return wgmma_advice(now);
    default:
        return earlier->deed.kind == DW_READ && now->place->cta != NULL
                   ? "the receiver must wait for the phase that counts its bytes, and then signal"
                   : "first wait, with acquire, for the phase that counts its bytes";
    }
}

static const char *strong_advice(const dw_deed *a, const dw_deed *b)
{
    if (dw_is_generic(a) != dw_is_generic(b)) {
        return "a bulk reduction is atomic only with other bulk reductions";
    }
    return a->bytes != b->bytes ? "strong accesses are atomic only with others of the same size"
                                : "each access's scope must hold the other's thread";
}

static const char *incomplete_remote_advice(const dw_party *later, const dw_party *earlier)
{
    const dw_deed *past = &earlier->deed;
    if (past->origin == DW_ORIGIN_GET || past->kind == DW_READ) {
        return "an nbi operation uses its buffers until a dw_shmem_quiet that follows it; "
               "dw_shmem_fence is not enough, nor is the receiver's answer";
    }
    if (past->pe == later->deed.pe) {
        return dw_is_remote(&later->deed) && later->deed.origin != DW_ORIGIN_GET
                   ? "put dw_shmem_fence between them, after any barrier between their threads"
                   : "call dw_shmem_quiet between them, after any barrier between their threads";
    }
    if (later->deed.origin == DW_ORIGIN_PUT && later->deed.kind != DW_READ) {
        return "give each PE a place of its own; or let one call dw_shmem_quiet and then signal, "
               "and the other wait for that";
    }
    return "its sender must call dw_shmem_quiet, or dw_shmem_fence before a signal to that PE, and "
           "the receiver must wait: a barrier completes it, and a sync does not. If it "
           "should come second, its sender must wait for the receiver";
}

/* Whether the thread has read a flag that would order the earlier access, had it acquired it. */
static bool lacks_only_acquire(const dw_accessor *now, const dw_party *earlier)
{
    const dw_fence_watch *fences = now->own->fences;
    return fences != NULL &&
           dw_clock_has(now, dw_knowledge_of(fences->read[DW_REACH_SYSTEM])->foreign,
                        &earlier->deed, dw_actor_of_deed(&earlier->deed, earlier->thread));
}

/* For an atomic or signal that meets a plain access; NULL for any other pair. */
static const char *plain_flag_advice(const dw_deed *signal, const dw_deed *plain)
{
    if (signal->origin != DW_ORIGIN_SIGNAL || signal->kind == DW_READ || dw_is_async(plain) ||
        plain->bytes != 0) {
        return NULL;
    }
    return plain->kind == DW_READ
               ? "read a word that remote atomics change with dw_shmem_wait_until, dw_shmem_test "
                 "or dw_shmem_atomic_fetch, or else between barriers"
               : reset_advice;
}

static bool is_world_psync(const dw_allocation *allocation)
{
    return allocation != NULL && allocation->use == DW_FOR_PES &&
           allocation->allocated.file == NULL;
}

/* For a flag that is read or written in the wrong way; otherwise NULL. */
static const char *advice_on_flags(const dw_accessor *now, const dw_party *earlier)
{
    if (lacks_only_acquire(now, earlier)) {
        return "the flag was read without acquire: wait with dw_shmem_wait_until, or fence at "
               "system scope after the poll";
    }
    const char *advice = plain_flag_advice(&earlier->deed, &now->party.deed);
    return advice != NULL ? advice : plain_flag_advice(&now->party.deed, &earlier->deed);
}

static const char *advice_among_pes(const dw_party *later, const dw_party *earlier)
{
    const dw_deed *past = &earlier->deed;
    const dw_deed *deed = &later->deed;
    if (past->bytes != 0 && deed->bytes != 0 && past->origin != DW_ORIGIN_PUT &&
        deed->origin != DW_ORIGIN_PUT) {
        return past->bytes != deed->bytes ? strong_advice(past, deed)
                                          : "only system scope holds another PE";
    }
    if ((past->origin == DW_ORIGIN_PUT && past->bytes == 0 && deed->observes) ||
        (deed->origin == DW_ORIGIN_PUT && deed->bytes == 0 && past->observes)) {
        return "only an atomic may change a word that a PE waits for: use dw_shmem_atomic_set";
    }
    if (dw_is_remote(past)) {
        return incomplete_remote_advice(later, earlier);
    }
    if (past->pe == deed->pe) {
        return "the thread that issues it must synchronize with the other one first";
    }
    if (past->kind == DW_READ) {
        return "the writer must wait for a signal that the reader sends afterwards, or for a "
               "barrier";
    }
    return deed->bytes != 0
               ? reset_advice
               : "the writer must fence at system scope and then signal, and the other PE must "
                 "wait for that signal; or put a barrier between them";
}

const char *dw_race_advice(const dw_accessor *now, const dw_party *earlier)
{
    const dw_party *later = &now->party;
    const dw_reach distance =
        dw_distance(&later->deed, later->thread, &earlier->deed, earlier->thread);
    if (is_world_psync(now->place->allocation)) {
        return "only one CTA of each PE may be in dw_shmem_barrier_all or dw_shmem_sync_all at a "
               "time; let the others wait for it at a barrier of the grid";
    }
    if (dw_is_remote(&earlier->deed) ||
        (!dw_is_async(&earlier->deed) &&
         (distance == DW_REACH_SYSTEM || dw_is_remote(&later->deed)))) {
        const char *advice = advice_on_flags(now, earlier);
        return advice != NULL ? advice : advice_among_pes(later, earlier);
    }
    if (earlier->deed.bytes != 0 && later->deed.bytes != 0) {
        return strong_advice(&earlier->deed, &later->deed);
    }
    if (dw_is_async(&earlier->deed)) {
        return async_advice(now, earlier);
    }
    if (distance == DW_REACH_GPU && dw_fenced_moment(now->thread, DW_REACH_GPU).time > 0) {
        return "both blocks need a fence at gpu scope, in the very thread that accesses the flag: "
               "just before it signals, and just after it has seen the signal";
    }
    if (distance == DW_REACH_GPU) {
        return "between blocks of different clusters, only a release and an acquire at gpu scope "
               "order accesses";
    }
    if (dw_clock_get(dw_knowledge_of(now->own->view)->executed, DW_LOCAL_LEVELS, earlier->thread) >=
        earlier->deed.time) {
        return later->thread / DW_WARP_SIZE == earlier->thread / DW_WARP_SIZE
                   ? "what lies between them orders execution but not memory: it needs a release "
                     "and an "
                     "acquire that are wide enough, or dw_syncwarp"
                   : "what lies between them orders execution but not memory: it is relaxed, or "
                     "its scope is too narrow";
    }
    if (distance == DW_REACH_CLUSTER) {
        return "put a cluster barrier, or an mbarrier at cluster scope, between them";
    }
    return dw_advice_within_cta;
}

const char *dw_proxy_advice(const dw_accessor *now, const dw_party *earlier)
{
    if (now->place->space == DW_SPACE_GLOBAL) {
        return "put a dw_fence_proxy_async that covers global memory between them";
    }
    if (now->place->cta->rank != earlier->thread >> DW_RANK_ACTOR_SHIFT) {
        return "put a dw_fence_proxy_async that covers the cluster's shared memory between them";
    }
    return "let each thread call dw_fence_proxy_async, for shared memory, after its access and "
           "before it signals";
}
