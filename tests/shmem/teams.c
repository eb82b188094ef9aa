/* Team arithmetic, against OpenSHMEM's definitions of shmem_team_split_strided and
 * shmem_team_translate_pe carried out on plain lists of PEs. */
#include "harness/testing.h"

enum { WORLD = 8, REACH = WORLD + 1 };

typedef struct listed_team {
    int32_t size;
    int32_t pes[WORLD];
} listed_team;

static const listed_team listed_world = {WORLD, {0, 1, 2, 3, 4, 5, 6, 7}};
static const dw_team world = {0, 1, WORLD};

/* A triplet is valid if start + stride * i is in the parent for all i below size. */
static listed_team split(const listed_team *parent, int32_t start, int32_t stride, int32_t size)
{
    listed_team team = {0};
    for (; team.size < size; team.size++) {
        const int32_t index = start + stride * team.size;
        if (index < 0 || index >= parent->size || (stride == 0 && size != 1)) {
            return (listed_team){0};
        }
        team.pes[team.size] = parent->pes[index];
    }
    return team;
}

static int32_t index_in(const listed_team *team, int32_t pe)
{
    int32_t index = team->size - 1;
    while (index >= 0 && team->pes[index] != pe) {
        index--;
    }
    return index;
}

static void assert_same(dw_team team, const listed_team *listed, dw_team parent,
                        const listed_team *listed_parent)
{
    assert_int_equal(team.size, listed->size);
    for (int32_t i = -2; i <= REACH; i++) {
        const int32_t pe = i >= 0 && i < listed->size ? listed->pes[i] : -1;
        const int32_t parents = i >= 0 && i < parent.size ? listed_parent->pes[i] : -1;
        assert_int_equal(dw_team_member(team, i), pe);
        assert_int_equal(dw_team_index(team, i), index_in(listed, i));
        assert_int_equal(dw_team_translate_pe(team, i, parent), index_in(listed_parent, pe));
        assert_int_equal(dw_team_translate_pe(parent, i, team), index_in(listed, parents));
    }
}

static void assert_all_splits(dw_team parent, const listed_team *listed_parent)
{
    for (int32_t start = -1; start <= REACH; start++) {
        for (int32_t stride = -REACH; stride <= REACH; stride++) {
            for (int32_t size = -1; size <= REACH; size++) {
                const listed_team listed = split(listed_parent, start, stride, size);
                assert_same(dw_team_split_strided(parent, start, stride, size), &listed, parent,
                            listed_parent);
            }
        }
    }
}

static void every_triplet_of_several_parents(void **state)
{
    (void)state;
    static const int32_t parents[][3] = {{0, 1, 8},  {1, 2, 4}, {7, -1, 8},
                                         {6, -3, 3}, {5, 0, 1}, {3, 3, 3}};
    for (size_t i = 0; i < COUNT(parents); i++) {
        const int32_t *triplet = parents[i];
        const listed_team listed = split(&listed_world, triplet[0], triplet[1], triplet[2]);
        assert_all_splits(dw_team_split_strided(world, triplet[0], triplet[1], triplet[2]),
                          &listed);
    }
}

static void extreme_triplets_do_not_wrap(void **state)
{
    (void)state;
    assert_int_equal(dw_team_split_strided(world, 0, 1 << 30, 5).size, 0);
    assert_int_equal(dw_team_split_strided(world, 7, INT32_MIN, 3).size, 0);
    assert_int_equal(dw_team_split_strided(world, 0, 1, INT32_MAX).size, 0);
    assert_int_equal(dw_team_index(dw_team_split_strided(world, 2, INT32_MIN, 1), 2), 0);
}

static void the_size_chooses_the_algorithm(void **state)
{
    (void)state;
    assert_int_equal(dw_team_choose(63, DW_TEAM_AUTOMATIC), DW_TEAM_DIRECT);
    assert_int_equal(dw_team_choose(64, DW_TEAM_AUTOMATIC), DW_TEAM_ATOMIC);
    assert_int_equal(dw_team_choose(2, DW_TEAM_ATOMIC), DW_TEAM_ATOMIC);
    assert_int_equal(dw_team_choose(1024, DW_TEAM_DIRECT), DW_TEAM_DIRECT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_triplet_of_several_parents),
                                       cmocka_unit_test(extreme_triplets_do_not_wrap),
                                       cmocka_unit_test(the_size_chooses_the_algorithm)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
