/* Ten thousand launches, failing ones among them, leave the process as they found it. A build with
 * AddressSanitizer also names any block that is lost. */
#include "launches.h"

#include <dirent.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

/* The first launches fill what is bounded: the list of freed buffers, and the reports' caches. */
enum { FIRST_LAUNCHES = 1100, LAUNCHES = 10000, SEEDS = 4, SLOW_EVERY = 19 };

/* Less than a byte a launch, and than one cluster's mappings. */
enum { SPARE_BYTES = 8192, SPARE_MAPPINGS = 16 };

typedef struct holdings {
    size_t heap_bytes;
    size_t mappings;
    size_t descriptors;
    size_t threads;
    size_t timers;
} holdings;

static size_t count_lines(const char *path)
{
    FILE *file = fopen(path, "r");
    size_t lines = 0;
    for (int next = 0; file != NULL && (next = fgetc(file)) != EOF;) {
        lines += next == '\n';
    }
    if (file != NULL) {
        fclose(file);
    }
    return lines;
}

static size_t count_entries(const char *path)
{
    DIR *directory = opendir(path);
    assert_non_null(directory);
    size_t entries = 0;
    while (readdir(directory) != NULL) {
        entries++;
    }
    closedir(directory);
    return entries;
}

static holdings holdings_now(void)
{
    const struct mallinfo2 heap = mallinfo2();
    return (holdings){heap.uordblks + heap.hblkhd, count_lines("/proc/self/maps"),
                      count_entries("/proc/self/fd"), count_entries("/proc/self/task"),
                      count_lines("/proc/self/timers")};
}

/* Returns how many ended in another way than they should. */
static uint32_t launch_many(uint32_t count)
{
    uint32_t surprises = 0;
    const capture reports = capture_begin(2);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t round = i / ENDINGS;
        const bool is_slow = i % ENDINGS == FAILS_LATER || i % ENDINGS == MEETS_LIMIT;
        const ending wanted = is_slow && round % SLOW_EVERY != 0 ? TRAPS : i % ENDINGS;
        surprises += launch_to(wanted, 1 + round % SEEDS, 1 + round % 3) != status_of(wanted);
    }
    free(capture_end(reports));
    return surprises;
}

static bool has_grown(const holdings *before, const holdings *after)
{
    print_message("heap bytes %zu to %zu, mappings %zu to %zu\n", before->heap_bytes,
                  after->heap_bytes, before->mappings, after->mappings);
    return (!IS_SANITIZED && (after->heap_bytes > before->heap_bytes + SPARE_BYTES ||
                              after->mappings > before->mappings + SPARE_MAPPINGS)) ||
           after->descriptors > before->descriptors || after->threads > before->threads ||
           after->timers > before->timers;
}

static void many_launches_leak_nothing(void **state)
{
    (void)state;
    assert_int_equal(launch_many(FIRST_LAUNCHES), 0);
    const holdings before = holdings_now();
    assert_int_equal(launch_many(LAUNCHES), 0);
    const holdings after = holdings_now();
    assert_false(has_grown(&before, &after));
}

static void buffers_that_are_never_freed_are_noticed(void **state)
{
    (void)state;
    if (IS_SANITIZED) {
        skip();
    }
    const holdings before = holdings_now();
    for (uint32_t i = 0; i < 2 * SPARE_MAPPINGS; i++) {
        assert_non_null(dw_malloc(1));
    }
    const holdings after = holdings_now();
    assert_true(has_grown(&before, &after));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_launches_leak_nothing),
        cmocka_unit_test(buffers_that_are_never_freed_are_noticed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
