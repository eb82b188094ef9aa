/* The rules for entering a team's collective. OpenSHMEM: Collective Routines.
 *
 * The collectives themselves are in drywarp/team.h. A gathering is one call of one, from its first
 * member's entry to its last's. */
#include "shmem/collective.h"

#include <drywarp/team.h>

#include "isa/instruction.h"
#include "shmem/symmetric.h"
#include "shmem/world.h"

typedef struct call {
    dw_team_collective collective;
    dw_team team;
    const uint8_t *psync; /* PE 0's copy */
    dw_team_algorithm algorithm;
} call;

typedef struct entry {
    dw_where where; /* DW_NOWHERE until the PE has entered */
    const dw_thread *thread;
} entry;

typedef struct dw_gathering {
    struct dw_gathering *next;
    call call;
    int32_t missing;
    entry entries[]; /* by PE */
} dw_gathering;

static const char order_advice[] =
    "PEs must call the collectives that they share in one order, with equal arguments";

static bool has_entered(const dw_gathering *gathering, int32_t pe)
{
    return gathering->entries[pe].where != DW_NOWHERE;
}

static dw_phrase name_team(dw_team team)
{
    return dw_phrase_of("the team (start %d, stride %d, size %d)", team.start, team.stride,
                        team.size);
}

static const char *name_collective(const call *made)
{
    return made->collective == DW_COLLECTIVE_BARRIER ? "a barrier" : "a sync";
}

static void require_membership(const dw_thread *self, const call *made)
{
    const dw_team team = made->team;
    const int64_t pes = (int64_t)self->cluster->run->config.pes;
    const int64_t last = team.start + ((int64_t)team.size - 1) * team.stride;
    if (team.size < 1 || team.start < 0 || team.start >= pes || last < 0 || last >= pes ||
        (team.stride == 0 && team.size > 1)) {
        dw_fail(self, DW_KIND_INVALID_PE, "%s is given %s, which is no team of PEs 0 to %lld",
                name_collective(made), name_team(team).text, (long long)pes - 1);
    }
    if (dw_team_index(team, (int32_t)self->cluster->pe) < 0) {
        dw_fail(self, DW_KIND_INVALID_PE, "PE %u calls %s of %s, and is not a member",
                self->cluster->pe, name_collective(made), name_team(team).text);
    }
}

static bool is_same_team(dw_team a, dw_team b)
{
    return a.start == b.start && a.size == b.size && (a.stride == b.stride || a.size == 1);
}

static _Noreturn void report_mismatch(const dw_thread *self, const call *made,
                                      const dw_gathering *other, int32_t pe)
{
    const call *theirs = &other->call;
    const bool same_team = is_same_team(made->team, theirs->team);
    dw_phrase difference = dw_phrase_of("%s of %s", name_collective(theirs),
                                        same_team ? "that team" : name_team(theirs->team).text);
    if (same_team && made->collective == theirs->collective) {
        difference = dw_phrase_of("one with another %s",
                                  made->psync != theirs->psync ? "pSync array" : "algorithm");
    }
    dw_diagnosis *diagnosis =
        dw_blame(dw_actor_of(self), DW_KIND_COLLECTIVE_MISMATCH,
                 "PE %u calls %s of %s, where PE %d calls %s", self->cluster->pe,
                 name_collective(made), name_team(made->team).text, pe, difference.text);
    dw_note(diagnosis, other->entries[pe].where, "PE %d calls it here", pe);
    dw_help(diagnosis, "%s", order_advice);
    dw_cluster_abort(self->cluster);
}

/* A member of the caller's team that is in `other`, and not in `own`; or -1. */
static int32_t member_in(const dw_gathering *other, const call *made, const dw_gathering *own)
{
    for (int32_t index = 0; index < made->team.size; index++) {
        const int32_t pe = dw_team_member(made->team, index);
        if (has_entered(other, pe) && (own == NULL || !has_entered(own, pe))) {
            return pe;
        }
    }
    return -1;
}

/* Where a PE has several CTAs, each may be in a collective of its own. */
static void require_same_order(const dw_thread *self, const call *made, const dw_gathering *own)
{
    const dw_run *run = self->cluster->run;
    const int32_t pe = (int32_t)self->cluster->pe;
    for (const dw_gathering *other = run->world->gatherings;
         other != NULL && run->pe_clusters * run->cluster_ctas == 1; other = other->next) {
        const bool awaits_caller =
            other != own && dw_team_index(other->call.team, pe) >= 0 && !has_entered(other, pe);
        const int32_t awaited = awaits_caller ? member_in(other, made, own) : -1;
        if (awaited >= 0) {
            report_mismatch(self, made, other, awaited);
        }
    }
}

static void require_same_call(const dw_thread *self, const call *made, const dw_gathering *own)
{
    const uint32_t pe = self->cluster->pe;
    if (has_entered(own, (int32_t)pe)) {
        dw_diagnosis *diagnosis =
            dw_blame(dw_actor_of(self), DW_KIND_COLLECTIVE_MISMATCH,
                     "PE %u enters %s of %s again, before all members have entered the first", pe,
                     name_collective(made), name_team(made->team).text);
        dw_note(diagnosis, own->entries[pe].where, "it entered the first here");
        dw_help(diagnosis, "let one CTA of each PE call it, and give teams that overlap a pSync "
                           "array each");
        dw_cluster_abort(self->cluster);
    }
    if (own->call.collective != made->collective || own->call.algorithm != made->algorithm) {
        report_mismatch(self, made, own, member_in(own, made, NULL));
    }
}

static dw_gathering *open_gathering(dw_cluster *cluster, const call *made)
{
    dw_world *world = cluster->run->world;
    const size_t bytes = sizeof(dw_gathering) + cluster->run->config.pes * sizeof(entry);
    dw_gathering *gathering = world->spare_gatherings;
    if (gathering != NULL) {
        world->spare_gatherings = gathering->next;
    } else {
        gathering = dw_world_take(cluster, bytes);
    }
    gathering->call = *made;
    gathering->missing = made->team.size;
    return gathering;
}

static void close_gathering(dw_world *world, dw_gathering **link)
{
    dw_gathering *gathering = *link;
    for (int32_t index = 0; index < gathering->call.team.size; index++) {
        gathering->entries[dw_team_member(gathering->call.team, index)] = (entry){DW_NOWHERE, NULL};
    }
    *link = gathering->next;
    gathering->next = world->spare_gatherings;
    world->spare_gatherings = gathering;
}

void dw_op_team_enter(const dw_site *site, dw_team_collective collective, dw_team team,
                      const int64_t *psync, dw_team_algorithm algorithm)
{
    dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return;
    }
    const dw_place array =
        dw_locate_remote(self, psync, 0, dw_word_demand("a collective", DW_TYPE_S64));
    const call made = {collective, team, array.host, algorithm};
    require_membership(self, &made);
    dw_world *world = dw_world_of(self->cluster);
    dw_gathering **link = &world->gatherings;
    while (*link != NULL &&
           !(is_same_team((*link)->call.team, team) && (*link)->call.psync == made.psync)) {
        link = &(*link)->next;
    }
    require_same_order(self, &made, *link);
    if (*link != NULL) {
        require_same_call(self, &made, *link);
    } else {
        *link = open_gathering(self->cluster, &made);
        (*link)->next = NULL;
    }
    (*link)->entries[self->cluster->pe] = (entry){self->where, self};
    if (--(*link)->missing == 0) {
        close_gathering(world, link);
    }
}

/* The first member in the team's order that has yet to enter. An open gathering has one. */
static int32_t first_absent(const dw_gathering *gathering)
{
    int32_t index = 0;
    while (has_entered(gathering, dw_team_member(gathering->call.team, index))) {
        index++;
    }
    return dw_team_member(gathering->call.team, index);
}

static void note_whereabouts(dw_diagnosis *diagnosis, const dw_world *world, int32_t pe)
{
    for (const dw_gathering *other = world->gatherings; other != NULL; other = other->next) {
        if (has_entered(other, pe)) {
            dw_note(diagnosis, other->entries[pe].where, "PE %d has entered %s of %s here instead",
                    pe, name_collective(&other->call), name_team(other->call.team).text);
            dw_help(diagnosis, "%s", order_advice);
            return;
        }
    }
}

void dw_explain_collective(dw_diagnosis *diagnosis, const dw_thread *waiter, bool leading)
{
    const dw_world *world = dw_world_of(waiter->cluster);
    const dw_gathering *own = world->gatherings;
    while (own != NULL && own->entries[waiter->cluster->pe].thread != waiter) {
        own = own->next;
    }
    if (own == NULL) {
        return;
    }
    const int32_t absent = first_absent(own);
    const dw_phrase others =
        own->missing > 1 ? dw_phrase_of("and %d more have", own->missing - 1) : (dw_phrase){"has"};
    dw_detail(diagnosis, "this is %s of %s, which PE %d %s not entered",
              name_collective(&own->call), name_team(own->call.team).text, absent, others.text);
    if (leading) {
        note_whereabouts(diagnosis, world, absent);
    }
}

int64_t *dw_op_shmem_world_psync(const dw_site *site)
{
    const dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return NULL;
    }
    dw_require_pe(self, 0, "a collective");
    return self->cluster->run->world->psync;
}
