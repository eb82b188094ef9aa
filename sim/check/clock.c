#include "check/clock.h"

#include <stdlib.h>
#include <string.h>

#include "check/state.h"
#include "engine/cluster.h"
#include "engine/random.h"

static size_t node_bytes(uint32_t levels)
{
    return sizeof(dw_clock) + (levels > 1 ? DW_DIGITS * sizeof(dw_clock *) : 0);
}

static dw_clock *child_of(const dw_clock *clock, uint32_t digit)
{
    return (clock->with_child >> digit & 1) != 0 ? clock->child[digit] : NULL;
}

/* Takes over the caller's share of `child`, and leaves the old child to the caller. */
static void set_child(dw_clock *clock, uint32_t digit, dw_clock *child)
{
    clock->child[digit] = child;
    clock->with_child = (clock->with_child & ~(1U << digit)) | (uint32_t)(child != NULL) << digit;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as an actor has digits
void dw_clock_free(dw_clock *clock)
{
    for (uint32_t digits = clock->with_child; digits != 0; digits &= digits - 1) {
        dw_clock_release(clock->child[dw_lowest_bit(digits)]);
    }
    free(clock);
}

void dw_forget_cover(dw_known_cover *known)
{
    dw_clock_release(known->one);
    dw_clock_release(known->other);
    dw_clock_release(known->join);
    *known = (dw_known_cover){0};
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as an actor has digits
bool dw_clock_is_twin(const dw_clock *a, const dw_clock *b)
{
    if (a == b || a == NULL || b == NULL) {
        return a == b;
    }
    bool alike = a->latest == b->latest && a->with_child == b->with_child &&
                 memcmp(a->time, b->time, sizeof a->time) == 0;
    for (uint32_t digits = a->with_child; alike && digits != 0; digits &= digits - 1) {
        alike = dw_clock_is_twin(a->child[dw_lowest_bit(digits)], b->child[dw_lowest_bit(digits)]);
    }
    return alike;
}

dw_clock *dw_clock_part(dw_clock *clock, uint32_t levels, uint64_t prefix)
{
    while (clock != NULL && levels > 0) {
        clock = child_of(clock, prefix >> --levels * DW_DIGIT_BITS & (DW_DIGITS - 1));
    }
    return clock;
}

__attribute__((malloc)) static dw_clock *create_node(dw_cluster *cluster, uint32_t levels)
{
    dw_clock *node = malloc(node_bytes(levels));
    if (node == NULL) {
        dw_cluster_out_of_memory(cluster);
    }
    return node;
}

__attribute__((noinline)) static dw_clock *replace_by_copy(dw_cluster *cluster, dw_clock **slot,
                                                           uint32_t levels)
{
    dw_clock *shared = *slot;
    dw_clock *copy = create_node(cluster, levels);
    *copy = shared != NULL ? *shared : (dw_clock){0};
    copy->owners = 1;
    for (uint32_t digits = copy->with_child; shared != NULL && digits != 0; digits &= digits - 1) {
        copy->child[dw_lowest_bit(digits)] = dw_clock_share(shared->child[dw_lowest_bit(digits)]);
    }
    dw_clock_release(shared);
    *slot = copy;
    return copy;
}

/* Makes the node at `slot` one that the caller may change. */
static inline dw_clock *own(dw_cluster *cluster, dw_clock **slot, uint32_t levels)
{
    return *slot != NULL && (*slot)->owners == 1 ? *slot : replace_by_copy(cluster, slot, levels);
}

/* Where the caller may change, or create, a child of a node that it owns. */
static dw_clock **child_slot(dw_clock *clock, uint32_t digit, uint32_t time)
{
    clock->child[digit] = child_of(clock, digit);
    clock->with_child |= 1U << digit;
    clock->latest = time > clock->latest ? time : clock->latest;
    return &clock->child[digit];
}

/* A child that its parent's own entry covers says nothing. */
static dw_clock *unless_covered(dw_clock *child, uint32_t time)
{
    return child != NULL && child->latest > time ? child : NULL;
}

static inline dw_clock *joined(dw_cluster *cluster, dw_clock *a, dw_clock *b, uint32_t levels);

static uint32_t larger(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

/* Which of two nodes know something that the other does not. */
enum { A_IS_AHEAD = 1, B_IS_AHEAD = 2, BOTH_ARE_AHEAD = A_IS_AHEAD | B_IS_AHEAD };

/* The upper levels have no times of their own. */
static uint32_t compare_times(const dw_clock *a, const dw_clock *b)
{
    uint32_t a_is_ahead = 0;
    uint32_t b_is_ahead = 0;
    if ((a->with_time | b->with_time) != 0) {
        for (uint32_t digit = 0; digit < DW_DIGITS; digit++) {
            a_is_ahead |= -(uint32_t)(a->time[digit] > b->time[digit]);
            b_is_ahead |= -(uint32_t)(b->time[digit] > a->time[digit]);
        }
    }
    return (a_is_ahead & A_IS_AHEAD) | (b_is_ahead & B_IS_AHEAD);
}

/* A new node with the later of each two times, and no children. */
static dw_clock *later_times(dw_cluster *cluster, const dw_clock *a, const dw_clock *b,
                             uint32_t levels)
{
    dw_clock *restrict result = create_node(cluster, levels);
    result->owners = 1;
    result->latest = larger(a->latest, b->latest);
    result->with_child = 0;
    result->with_time = a->with_time | b->with_time;
    for (uint32_t digit = 0; digit < DW_DIGITS; digit++) {
        result->time[digit] = larger(a->time[digit], b->time[digit]);
    }
    return result;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as an actor has digits
static dw_clock *joined_by_digit(dw_cluster *cluster, dw_clock *a, dw_clock *b, uint32_t levels)
{
    uint32_t ahead = compare_times(a, b);
    dw_clock *child[DW_DIGITS];
    const uint32_t either = a->with_child | b->with_child;
    for (uint32_t digits = either; digits != 0; digits &= digits - 1) {
        const uint32_t digit = dw_lowest_bit(digits);
        const uint32_t time = larger(a->time[digit], b->time[digit]);
        dw_clock *of_a = unless_covered(child_of(a, digit), time);
        dw_clock *of_b = unless_covered(child_of(b, digit), time);
        child[digit] = joined(cluster, of_a, of_b, levels - 1);
        ahead |=
            (child[digit] != of_b ? A_IS_AHEAD : 0U) | (child[digit] != of_a ? B_IS_AHEAD : 0U);
    }
    dw_clock *result = ahead == BOTH_ARE_AHEAD ? later_times(cluster, a, b, levels) : NULL;
    for (uint32_t digits = either; digits != 0; digits &= digits - 1) {
        if (result != NULL) {
            set_child(result, dw_lowest_bit(digits), child[dw_lowest_bit(digits)]);
        } else {
            dw_clock_release(child[dw_lowest_bit(digits)]);
        }
    }
    return result != NULL ? result : dw_clock_share(ahead == A_IS_AHEAD ? a : b);
}

static dw_known_cover *covers_of(dw_cluster *cluster)
{
    dw_checker_state *checker = dw_checker_of(cluster);
    if (checker->covers == NULL) {
        checker->covers = calloc(DW_KNOWN_COVERS, sizeof *checker->covers);
    }
    if (checker->covers == NULL) {
        dw_cluster_out_of_memory(cluster);
    }
    return checker->covers;
}

/* At a grid barrier, every cluster joins the same old and new clocks of all the others. They
 * must come to share the results too, or the next barrier would find nothing in common. */
// NOLINTNEXTLINE(misc-no-recursion): as deep as an actor has digits
static dw_clock *joined_across_clusters(dw_cluster *cluster, dw_clock *a, dw_clock *b,
                                        uint32_t levels)
{
    const uint64_t hash = dw_mix((uintptr_t)a) + dw_mix((uintptr_t)b);
    dw_known_cover *known = &covers_of(cluster)[hash % DW_KNOWN_COVERS];
    if ((known->one == a && known->other == b) || (known->one == b && known->other == a)) {
        return dw_clock_share(known->join);
    }
    dw_clock *result = joined_by_digit(cluster, a, b, levels);
    dw_known_cover old = *known;
    *known = (dw_known_cover){dw_clock_share(a), dw_clock_share(b), dw_clock_share(result)};
    dw_forget_cover(&old);
    return result;
}

/* Returns a share of the join: of `a` or `b` itself, where one covers the other. */
// NOLINTNEXTLINE(misc-no-recursion): as deep as an actor has digits
static inline dw_clock *joined(dw_cluster *cluster, dw_clock *a, dw_clock *b, uint32_t levels)
{
    if (a == NULL || b == NULL || a == b) {
        return dw_clock_share(b != NULL ? b : a);
    }
    return levels > DW_LOCAL_LEVELS ? joined_across_clusters(cluster, a, b, levels)
                                    : joined_by_digit(cluster, a, b, levels);
}

void dw_clock_join(dw_cluster *cluster, dw_clock **into, dw_clock *from, uint32_t levels)
{
    dw_clock *result = joined(cluster, *into, from, levels);
    dw_clock_release(*into);
    *into = result;
}

void dw_clock_join_parts(dw_cluster *cluster, dw_clock **into, dw_clock *from)
{
    if (from == NULL || from == *into) {
        return;
    }
    dw_clock *result = *into != NULL ? joined_by_digit(cluster, *into, from, DW_LOCAL_LEVELS + 1)
                                     : dw_clock_share(from);
    dw_clock_release(*into);
    *into = result;
}

void dw_clock_raise(dw_cluster *cluster, dw_clock **clock, uint32_t actor, uint32_t lanes,
                    uint32_t time)
{
    const uint32_t last_level = lanes == DW_FULL_MASK ? 2 : 1;
#pragma GCC unroll 3
    for (uint32_t levels = DW_LOCAL_LEVELS; levels > last_level; levels--) {
        clock = child_slot(own(cluster, clock, levels),
                           actor >> (levels - 1) * DW_DIGIT_BITS & (DW_DIGITS - 1), time);
    }
    dw_clock *node = own(cluster, clock, last_level);
    node->latest = time > node->latest ? time : node->latest;
    uint32_t digits =
        lanes == DW_FULL_MASK ? 1U << (actor >> DW_DIGIT_BITS & (DW_DIGITS - 1)) : lanes;
    node->with_time |= digits;
    for (; digits != 0; digits &= digits - 1) {
        const uint32_t digit = dw_lowest_bit(digits);
        node->time[digit] = time > node->time[digit] ? time : node->time[digit];
        if (child_of(node, digit) != NULL && node->child[digit]->latest <= time) {
            dw_clock_release(node->child[digit]);
            set_child(node, digit, NULL);
        }
    }
}

void dw_clock_graft(dw_cluster *cluster, dw_clock **into, uint32_t levels, uint64_t prefix,
                    dw_clock *local)
{
    if (local == NULL) {
        return;
    }
    for (; levels > 0; levels--) {
        into = child_slot(own(cluster, into, levels + DW_LOCAL_LEVELS),
                          prefix >> (levels - 1) * DW_DIGIT_BITS & (DW_DIGITS - 1), local->latest);
    }
    dw_clock_join(cluster, into, local, DW_LOCAL_LEVELS);
}
