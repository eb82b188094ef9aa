/* Whichever allocation of a launch fails, the launch says so or ends as it would have, and the
 * next one works. This program's own malloc and mmap refuse the Nth request, or all from there. */
#include "launches.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Every request is refused in turn at first, and then ever fewer of them. */
enum { EVERY_REQUEST_UP_TO = 150, THINNING = 16 };

static _Atomic uint64_t requests;
static uint64_t first_refused = UINT64_MAX;
static uint64_t last_refused;

static bool is_refused(void)
{
    const uint64_t number = ++requests;
    const bool refused = number >= first_refused && number <= last_refused;
    errno = refused ? ENOMEM : errno;
    return refused;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name) */
void *__libc_malloc(size_t bytes);
void *__libc_calloc(size_t count, size_t bytes);
void *__libc_realloc(void *old, size_t bytes);

void *malloc(size_t bytes)
{
    return is_refused() ? NULL : __libc_malloc(bytes);
}

void *calloc(size_t count, size_t bytes)
{
    return is_refused() ? NULL : __libc_calloc(count, bytes);
}

void *realloc(void *old, size_t bytes)
{
    return is_refused() ? NULL : __libc_realloc(old, bytes);
}

void *mmap(void *at, size_t bytes, int protection, int flags, int file, off_t offset)
{
    return is_refused() ? MAP_FAILED
                        : (void *)syscall(SYS_mmap, at, bytes, protection, flags, file, offset);
}
/* NOLINTEND(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name) */

static bool has_finding(const char *kind)
{
    size_t index = 0;
    while (index < dw_finding_count() && strcmp(dw_finding_at(index)->kind, kind) != 0) {
        index++;
    }
    return index < dw_finding_count();
}

/* Returns whether the launch gave up for lack of memory. */
static bool launch_short_of_memory(ending wanted, uint64_t first, uint64_t last)
{
    const capture reports = capture_begin(2);
    requests = 0;
    last_refused = last;
    first_refused = first;
    const dw_status status = launch_to(wanted, 1, 1);
    first_refused = UINT64_MAX;
    const bool is_on_record = has_finding("out-of-memory");
    const dw_status next = launch_to(IS_PROVED, 1, 1);
    char *said = capture_end(reports);
    const bool gave_up = status == DW_ERROR_OUT_OF_MEMORY;
    /* A finding that has been shown once is not shown again. */
    const bool is_explained =
        gave_up ? is_on_record || strstr(said, "memory") != NULL : status == status_of(wanted);
    if (!is_explained || next != DW_OK) {
        fail_msg("ending %d, refused from request %llu: status %d, then %d\n%s", wanted,
                 (unsigned long long)first, status, next, said);
    }
    free(said);
    return gave_up;
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    for (ending wanted = 0; wanted < IS_REFUSED; wanted++) {
        /* The second run makes only the requests that every later one will. */
        (void)launch_short_of_memory(wanted, UINT64_MAX, 0);
        const capture reports = capture_begin(2);
        requests = 0;
        (void)launch_to(wanted, 1, 1);
        const uint64_t count = requests;
        free(capture_end(reports));

        uint32_t given_up = 0;
        for (uint64_t first = 1; first <= count;
             first += first < EVERY_REQUEST_UP_TO ? 1 : first / THINNING) {
            given_up += launch_short_of_memory(wanted, first, first);
            given_up += launch_short_of_memory(wanted, first, UINT64_MAX);
        }
        assert_in_range(given_up, EVERY_REQUEST_UP_TO / 4, UINT32_MAX);
    }
}

static void an_impossible_size_is_refused(void **state)
{
    (void)state;
    assert_null(dw_malloc(SIZE_MAX / 4)); /* @huge */
    assert_report("@huge: error[out-of-memory]: the host refuses an allocation of # bytes");
    assert_int_equal(launch_to(IS_PROVED, 1, 1), DW_OK);
    assert_null(dw_shmem_malloc(1024, SIZE_MAX / 4)); /* @huge_on_all */
    assert_report("@huge_on_all: error[out-of-memory]: the host refuses an allocation of # bytes "
                  "on each of 1024 PEs");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(an_impossible_size_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
