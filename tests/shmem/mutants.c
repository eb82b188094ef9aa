/* The barriers of drywarp/team.h, with one fence, quiet or reset left out. They are macros, so
 * this file can put its own in place of the three that they expand to. */
#include "relay.h"

typedef enum step { NO_STEP, QUIET, FENCE, RESET, STEP_KINDS } step;
typedef enum role { FIRST_MEMBER, OTHER_MEMBERS } role;

typedef struct mutant {
    const char *name;
    role role;
    step removed;
    int32_t nth;         /* of its kind, in a barrier and the sync after it */
    const char *correct; /* why, if it is */
} mutant;

static const mutant mutants[] = {
    {"nothing", FIRST_MEMBER, NO_STEP, 0, "it is the original"},
    {"the first member's quiet", FIRST_MEMBER, QUIET, 0, NULL},
    {"the first member's reset in a barrier", FIRST_MEMBER, RESET, 0, NULL},
    {"the first member's next reset", FIRST_MEMBER, RESET, 1, NULL},
    {"the first member's fence after a barrier's resets", FIRST_MEMBER, FENCE, 0, NULL},
    {"the first member's fence on entering a sync", FIRST_MEMBER, FENCE, 1,
     "it sends nothing before its next fence"},
    {"the first member's fence after a sync's resets", FIRST_MEMBER, FENCE, 2, NULL},
    {"the others' quiet", OTHER_MEMBERS, QUIET, 0, NULL},
    {"the others' reset in a barrier", OTHER_MEMBERS, RESET, 0, NULL},
    {"the others' reset in a sync", OTHER_MEMBERS, RESET, 1, NULL},
    {"the others' fence after a barrier's reset", OTHER_MEMBERS, FENCE, 0,
     "their next signal is the sync's, which fences on entry"},
    {"the others' fence on entering a sync", OTHER_MEMBERS, FENCE, 1, NULL},
    {"the others' fence after a sync's reset", OTHER_MEMBERS, FENCE, 2, NULL},
};

DW_DEVICE bool keeps(const relay_args *args, step kind, int32_t *counts)
{
    const mutant *chosen = args->detail;
    const role own = dw_team_my_pe(args->team) == 0 ? FIRST_MEMBER : OTHER_MEMBERS;
    return counts[kind]++ != chosen->nth || kind != chosen->removed || own != chosen->role;
}

#undef dw_fence
#undef dw_shmem_quiet
#undef DW_TEAM_TAKE
#define dw_fence(scope)                                                                            \
    (keeps(args, FENCE, counts) ? dw_fence_explicit(DW_ACQ_REL, scope) : (void)0)
#define dw_shmem_quiet() (keeps(args, QUIET, counts) ? DW_OP0(shmem_quiet) : (void)0)
#define DW_TEAM_TAKE(word, awaited)                                                                \
    ((void)dw_shmem_wait_until(word, DW_CMP_EQ, awaited),                                          \
     keeps(args, RESET, counts) ? (void)(*(word) = 0) : (void)0)

/* A member that has left its last collective may say so, and its pSync must then be seen zeroed. */
DW_DEVICE void inspect_psync(const relay_args *args)
{
    dw_shmem_atomic_set(&args->heap->left, 1, onward(args->team, 1));
    (void)dw_shmem_wait_until(&args->heap->left, DW_CMP_EQ, 1);
    const int64_t *psync = dw_shmem_ptr(args->heap->psync, onward(args->team, -1));
    dw_assert(psync[0] == 0 && psync[1] == 0);
}

DW_KERNEL(mutated_barriers, relay_args, args)
{
    int32_t counts[STEP_KINDS] = {0};
    int64_t *psync = args->heap->psync;
    RELAY(args, dw_shmem_team_barrier_explicit(args->team, psync, args->algorithm),
          dw_shmem_team_sync_explicit(args->team, psync, args->algorithm))
    inspect_psync(args);
}

static void test_mutant(void **state)
{
    const mutant *tested = *state;
    skip_unless_hooked();
    for (dw_team_algorithm way = DW_TEAM_DIRECT; way <= DW_TEAM_ATOMIC; way++) {
        const relay_args args = {NULL, dw_team_of(0, 1, 3), way, 1, tested};
        const dw_status status = launch_relay(&mutated_barriers, dw_config(1, 1), args);
        tested->correct != NULL ? assert_clean(status) : assert_caught(status);
    }
}

int main(void)
{
    struct CMUnitTest tests[COUNT(mutants)];
    for (size_t i = 0; i < COUNT(mutants); i++) {
        tests[i] =
            (struct CMUnitTest){mutants[i].name, test_mutant, NULL, NULL, (void *)&mutants[i]};
    }
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
