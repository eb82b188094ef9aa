/* What a search finds, and what it leaves for the program to see. */
#include "late_bugs.h"
#include "litmus.h"
#include "witness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DRAWERS = 16 };

static void late_bugs_are_found(void **state)
{
    (void)state;
    skip_unless_hooked();
    for (const pair *bug = late_bugs; bug->kernel != NULL; bug++) {
        for (uint64_t seed = 1; seed <= seed_count(bug); seed++) {
            print_message("%s, seed %d\n", bug->kernel->name, (int)seed);
            uint32_t results[PAIR_RESULTS];
            assert_int_equal(launch_form(bug, seed, true, results), DW_ERROR_KERNEL);
            assert_findings(bug->findings);
            assert_int_equal(dw_last_verdict(), DW_VERDICT_FAILED);
            assert_true(dw_last_schedule_count() > 1);
            assert_memory_equal(results, bug->results, sizeof results);
        }
        assert_form(bug, 1, false);
    }
}

static void the_elected_lane_is_assumed_by_default(void **state)
{
    (void)state;
    skip_unless_hooked();
    const pair *bug = late_bugs;
    while (bug->options.schedules == 0) {
        bug++;
    }
    pair by_default = *bug;
    by_default.options.schedules = 0;
    by_default.findings = "";
    assert_form(&by_default, 1, true);
    assert_int_equal(dw_last_verdict(), DW_VERDICT_PROVED);
}

/* The order in which the actors draw tickets identifies the schedule. The last one prints it,
 * stores it, and testifies to it. */
DW_KERNEL(draw_tickets, pair_args, args)
{
    board *b = global_board(args);
    dw_assert(args->in[actor()] == actor() + 1 && b->data[DRAWERS + actor()] == 0);
    args->in[actor()] = b->data[DRAWERS + actor()] = UINT32_MAX;
    b->data[actor()] = dw_atom_add(&b->flag, 1U);
    if (dw_atom_explicit(DW_ADD, &b->second_flag, 1U, DW_ACQ_REL, DW_SCOPE_GPU) == DRAWERS - 1) {
        uint64_t order = 0;
        for (uint32_t i = 0; i < DRAWERS; i++) {
            order = order * DRAWERS + b->data[i];
        }
        *(uint64_t *)(void *)args->out = order;
        dw_printf("%016llx\n", (unsigned long long)order);
        testify(order);
    }
}

static int compare_orders(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(uint64_t));
}

static void keep_distinct(testimony *orders)
{
    qsort(orders->values, orders->count, sizeof *orders->values, compare_orders);
    size_t kept = 0;
    for (size_t i = 0; i < orders->count; i++) {
        if (kept == 0 || orders->values[i] != orders->values[kept - 1]) {
            orders->values[kept++] = orders->values[i];
        }
    }
    orders->count = kept;
}

/* Returns the order that the program finds in memory. The kernel's assertion holds every schedule
 * to the same starting memory. */
static uint64_t draw(const pair *launch, testimony *orders)
{
    uint32_t results[PAIR_RESULTS];
    const capture output = capture_begin(STDOUT_FILENO);
    const dw_status status = launch_form(launch, 1, false, results);
    char *printed = capture_end(output);
    take_testimony(orders);
    assert_clean(status);
    const uint64_t stored = (uint64_t)results[1] << 32 | results[0];
    char expected[32];
    snprintf(expected, sizeof expected, "%016llx\n", (unsigned long long)stored);
    assert_string_equal(printed, expected);
    free(printed);
    return stored;
}

static void only_the_first_schedule_is_real(void **state)
{
    skip_unless_hooked();
    pair launch = *(const pair *)*state;
    testimony orders = {0};
    const uint64_t by_default = draw(&launch, &orders);
    assert_int_equal(by_default, orders.values[0]);
    assert_true(dw_last_schedule_count() > 1);

    launch.options.schedules = 30;
    orders.count = 0;
    assert_int_equal(draw(&launch, &orders), by_default);
    keep_distinct(&orders);
    assert_true(orders.count > 15);

    launch.options.schedules = 1;
    assert_int_equal(draw(&launch, &orders), by_default);
}

static void shards_make_up_the_search(void **state)
{
    skip_unless_hooked();
    pair launch = *(const pair *)*state;
    launch.options.schedules = 61;
    testimony whole = {0};
    testimony parts = {0};
    draw(&launch, &whole);
    launch.options.shards = 3;
    for (launch.options.shard = 1; launch.options.shard <= 3; launch.options.shard++) {
        draw(&launch, &parts);
        assert_in_range(dw_last_schedule_count(), 20, 22);
        assert_int_equal(dw_last_verdict(), DW_VERDICT_SAMPLED);
    }
    keep_distinct(&whole);
    keep_distinct(&parts);
    assert_int_equal(parts.count, whole.count);
    assert_memory_equal(parts.values, whole.values, whole.count * sizeof *whole.values);
}

DW_KERNEL(one_each, pair_args, args)
{
    args->out[actor()] = 1;
}

static void a_proof_takes_one_schedule_unless_more_are_asked_for(void **state)
{
    (void)state;
    skip_unless_hooked();
    pair launch = {&one_each, LANES(2), .results = {1, 1}, .verdict = DW_VERDICT_PROVED};
    assert_form(&launch, 1, false);
    assert_int_equal(dw_last_schedule_count(), 1);
    assert_string_equal(dw_last_unchecked(), "");
    launch.options.schedules = 17;
    assert_form(&launch, 1, false);
    assert_int_equal(dw_last_schedule_count(), 17);
}

DW_DECLARE_KERNEL(without_hooks);

static void an_unchecked_launch_is_incomplete(void **state)
{
    (void)state;
    const pair launches[] = {
        {&one_each, LANES(2), .options.no_check = 1},
        {&one_each, LANES(2), .options = {.no_check = 1, .schedules = 5}},
        {&without_hooks, LANES(2)},
        {&without_hooks, LANES(2), .options.schedules = 5},
    };
    for (size_t i = 0; i < COUNT(launches); i++) {
        uint32_t results[PAIR_RESULTS];
        assert_clean(launch_form(&launches[i], 1, false, results));
        assert_int_equal(dw_last_verdict(), DW_VERDICT_INCOMPLETE);
        assert_string_not_equal(dw_last_unchecked(), "");
    }
}

int main(void)
{
    static pair lanes = {&draw_tickets, LANES(DRAWERS)};
    static pair clusters = {&draw_tickets, CLUSTERS(DRAWERS)};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(late_bugs_are_found),
        cmocka_unit_test(the_elected_lane_is_assumed_by_default),
        cmocka_unit_test_prestate(only_the_first_schedule_is_real, &lanes),
        cmocka_unit_test_prestate(only_the_first_schedule_is_real, &clusters),
        cmocka_unit_test_prestate(shards_make_up_the_search, &lanes),
        cmocka_unit_test_prestate(shards_make_up_the_search, &clusters),
        cmocka_unit_test(a_proof_takes_one_schedule_unless_more_are_asked_for),
        cmocka_unit_test(an_unchecked_launch_is_incomplete),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
