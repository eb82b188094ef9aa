/* Message passing through a flag, with every operation, order, fence and scope on each side, at
 * every distance and in every space. `judge` states the memory model's rule, and each launch must
 * agree with it. */
#include "litmus.h"

#include <stdio.h>

typedef enum flag_access { PLAIN_STRONG, VOLATILE, ATOM, RED } flag_access;
typedef enum flag_space { GLOBAL, WRITERS_SHARED, READERS_SHARED } flag_space;

/* One end of the flag. The writer's fence comes before its access, and the reader's after. */
typedef struct side {
    flag_access access;
    dw_order order;
    dw_scope scope;
    dw_order fence; /* 0 for none */
    dw_scope fence_scope;
} side;

typedef struct litmus {
    side writer, reader;
    flag_space data_space, flag_space;
} litmus;

typedef struct litmus_args {
    pair_args pair;
    litmus litmus;
} litmus_args;

/* PTX wants its qualifiers as constants, and the scope is the last operand. */
#define AT_SCOPE(scope, operation, ...)                                                            \
    ((scope) == DW_SCOPE_CTA       ? operation(__VA_ARGS__, DW_SCOPE_CTA)                          \
     : (scope) == DW_SCOPE_CLUSTER ? operation(__VA_ARGS__, DW_SCOPE_CLUSTER)                      \
     : (scope) == DW_SCOPE_GPU     ? operation(__VA_ARGS__, DW_SCOPE_GPU)                          \
                                   : operation(__VA_ARGS__, DW_SCOPE_SYS))

DW_DEVICE void fence(side own)
{
    switch (own.fence) {
    case DW_ACQUIRE: AT_SCOPE(own.fence_scope, dw_fence_explicit, DW_ACQUIRE); break;
    case DW_RELEASE: AT_SCOPE(own.fence_scope, dw_fence_explicit, DW_RELEASE); break;
    case DW_ACQ_REL: AT_SCOPE(own.fence_scope, dw_fence_explicit, DW_ACQ_REL); break;
    case DW_SC: AT_SCOPE(own.fence_scope, dw_fence_explicit, DW_SC); break;
    default: break;
    }
}

DW_DEVICE uint32_t add_to_flag(side own, uint32_t *flag, uint32_t value)
{
#define ADD(order) AT_SCOPE(own.scope, dw_atom_explicit, DW_ADD, flag, value, order)
    switch (own.order) {
    case DW_ACQUIRE: return ADD(DW_ACQUIRE); /* @flag */
    case DW_RELEASE: return ADD(DW_RELEASE); /* @flag */
    case DW_ACQ_REL: return ADD(DW_ACQ_REL); /* @flag */
    default: return ADD(DW_RELAXED);         /* @flag */
    }
#undef ADD
}

DW_DEVICE void set_flag(side own, uint32_t *flag)
{
    const bool relaxed = own.order == DW_RELAXED;
    if (own.access == ATOM) {
        add_to_flag(own, flag, 1);
    } else if (own.access == VOLATILE) {
        dw_st_volatile(flag, 1U); /* @flag */
    } else if (own.access == RED && relaxed) {
        AT_SCOPE(own.scope, dw_red_explicit, DW_ADD, flag, 1U, DW_RELAXED); /* @flag */
    } else if (own.access == RED) {
        AT_SCOPE(own.scope, dw_red_explicit, DW_ADD, flag, 1U, DW_RELEASE); /* @flag */
    } else if (relaxed) {
        AT_SCOPE(own.scope, dw_st_relaxed, flag, 1U); /* @flag */
    } else {
        AT_SCOPE(own.scope, dw_st_release, flag, 1U); /* @flag */
    }
}

DW_DEVICE uint32_t get_flag(side own, uint32_t *flag)
{
    if (own.access == ATOM) {
        return add_to_flag(own, flag, 0);
    }
    if (own.access == VOLATILE) {
        return dw_ld_volatile(flag); /* @flag */
    }
    return own.order == DW_RELAXED ? AT_SCOPE(own.scope, dw_ld_relaxed, flag)  /* @flag */
                                   : AT_SCOPE(own.scope, dw_ld_acquire, flag); /* @flag */
}

DW_DEVICE uint32_t *words_in(flag_space space, const pair_args *args, scratch *s)
{
    const uint32_t rank = space == WRITERS_SHARED ? 0 : dw_cluster_nctarank() - 1;
    return space == GLOBAL ? global_board(args)->data : dw_mapa(&s->data[0], rank);
}

DW_KERNEL_WITH_SHARED(pass_message, litmus_args, args, scratch, s)
{
    const litmus *test = &args->litmus;
    set_up_cluster(s, 1);
    uint32_t *data = words_in(test->data_space, &args->pair, s);
    uint32_t *flag = words_in(test->flag_space, &args->pair, s) + 1;
    if (actor() == 0) {
        write_message(data);
        fence(test->writer);
        set_flag(test->writer, flag);
    } else if (actor() == 1) {
        while (get_flag(test->reader, flag) == 0) {
        }
        fence(test->reader);
        read_message(&args->pair, data);
    }
    dw_cluster_sync();
}

typedef struct distance {
    pair shape;
    dw_scope covered_by; /* the narrowest scope that holds both actors */
} distance;

static bool is_strong(side own, const distance *apart)
{
    return own.access == VOLATILE || own.scope >= apart->covered_by;
}

/* Whether the side is a release pattern, or an acquire pattern, whose scope holds the other. */
static bool is_pattern(side own, dw_order wanted, const distance *apart)
{
    const bool by_access = own.order == wanted || own.order == DW_ACQ_REL;
    const bool by_fence = own.fence == wanted || own.fence >= DW_ACQ_REL;
    return by_access || (by_fence && own.fence_scope >= apart->covered_by);
}

/* The findings that the test must give, or NULL if it is correct. */
static const char *judge(const litmus *test, const distance *apart)
{
    if (!is_strong(test->writer, apart) || !is_strong(test->reader, apart)) {
        return "race @flag; race @write @read";
    }
    const bool synchronizes =
        is_pattern(test->writer, DW_RELEASE, apart) && is_pattern(test->reader, DW_ACQUIRE, apart);
    return synchronizes ? NULL : "race @write @read";
}

static litmus current;

static dw_status launch_current(const dw_kernel *kernel, dw_launch_config config, pair_args args)
{
    const litmus_args both = {args, current};
    return dw_launch(kernel, &config, &both);
}

static void print_side(const char *name, side own)
{
    print_message("%s: access %d, order %d, scope %d, fence %d at scope %d; ", name, own.access,
                  own.order, own.scope, own.fence, own.fence_scope);
}

static void check(litmus test, const distance *apart)
{
    static uint64_t seed;
    pair row = apart->shape;
    row.kernel = &pass_message;
    row.launch = launch_current;
    row.findings = judge(&test, apart);
    row.results[0] = MESSAGE;
    current = test;
    print_side("writer", test.writer);
    print_side("reader", test.reader);
    print_message("spaces %d and %d\n", test.data_space, test.flag_space);
    if (row.findings == NULL || DW_HAS_HOOKS) {
        assert_form(&row, ++seed, row.findings != NULL);
    }
}

/* A row for a writer is tried against the strongest reader, and the other way round. */
static const side best_writer = {.order = DW_RELEASE, .scope = DW_SCOPE_SYS};
static const side best_reader = {.order = DW_ACQUIRE, .scope = DW_SCOPE_SYS};

static void check_side(side own, const distance *apart)
{
    if (own.access == ATOM || own.order != DW_ACQUIRE) {
        check((litmus){.writer = own, .reader = best_reader}, apart);
    }
    if (own.access == ATOM || (own.access != RED && own.order != DW_RELEASE)) {
        check((litmus){.writer = best_writer, .reader = own}, apart);
    }
}

static void each_access(void **state)
{
    static const side accesses[] = {
        {PLAIN_STRONG, .order = DW_RELAXED}, {PLAIN_STRONG, .order = DW_ACQUIRE},
        {PLAIN_STRONG, .order = DW_RELEASE}, {ATOM, .order = DW_RELAXED},
        {ATOM, .order = DW_ACQUIRE},         {ATOM, .order = DW_RELEASE},
        {ATOM, .order = DW_ACQ_REL},         {RED, .order = DW_RELAXED},
        {RED, .order = DW_RELEASE},
    };
    check_side((side){VOLATILE, .order = DW_RELAXED}, *state);
    for (size_t i = 0; i < COUNT(accesses); i++) {
        side own = accesses[i];
        for (own.scope = DW_SCOPE_CTA; own.scope <= DW_SCOPE_SYS; own.scope++) {
            check_side(own, *state);
        }
    }
    skip_unless_hooked();
}

static void each_fence(void **state)
{
    side own = {.order = DW_RELAXED, .scope = DW_SCOPE_GPU};
    for (own.access = PLAIN_STRONG; own.access <= RED; own.access++) {
        for (own.fence = DW_ACQUIRE; own.fence <= DW_SC; own.fence++) {
            for (own.fence_scope = DW_SCOPE_CTA; own.fence_scope <= DW_SCOPE_SYS;
                 own.fence_scope++) {
                check_side(own, *state);
            }
        }
    }
    skip_unless_hooked();
}

/* A wide fence does not make up for a narrow access, nor one side for the other. */
static void each_pair_of_scopes(void **state)
{
    for (dw_scope a = DW_SCOPE_CTA; a <= DW_SCOPE_SYS; a++) {
        for (dw_scope b = DW_SCOPE_CTA; b <= DW_SCOPE_SYS; b++) {
            const side fenced = {PLAIN_STRONG, DW_RELAXED, a, DW_ACQ_REL, b};
            const side fenced_at_a = {PLAIN_STRONG, DW_RELAXED, DW_SCOPE_SYS, DW_SC, a};
            const side releases = {.order = DW_RELEASE, .scope = a};
            const side acquires = {.order = DW_ACQUIRE, .scope = b};
            check((litmus){.writer = releases, .reader = acquires}, *state);
            check((litmus){.writer = fenced, .reader = fenced}, *state);
            check((litmus){.writer = fenced_at_a, .reader = acquires}, *state);
        }
    }
    skip_unless_hooked();
}

static void each_pair_of_spaces(void **state)
{
    const distance *apart = *state;
    const flag_space last = apart->covered_by <= DW_SCOPE_CLUSTER ? READERS_SHARED : GLOBAL;
    for (flag_space data = GLOBAL; data <= last; data++) {
        for (flag_space flag = GLOBAL; flag <= last; flag++) {
            for (dw_scope scope = DW_SCOPE_CTA; scope <= DW_SCOPE_GPU; scope++) {
                const side relaxed = {.order = DW_RELAXED, .scope = scope};
                const side releases = {.order = DW_RELEASE, .scope = scope};
                check((litmus){releases, best_reader, data, flag}, apart);
                check((litmus){best_writer, relaxed, data, flag}, apart);
            }
        }
    }
    skip_unless_hooked();
}

int main(void)
{
    static distance lanes = {{LANES(2)}, DW_SCOPE_CTA};
    static distance warps = {{WARPS(2)}, DW_SCOPE_CTA};
    static distance ctas = {{CTAS(2)}, DW_SCOPE_CLUSTER};
    static distance clusters = {{CLUSTERS(2)}, DW_SCOPE_GPU};
#define ACROSS(test, apart)                                                                        \
    {                                                                                              \
#test " across " #apart, test, NULL, NULL, &(apart)                                        \
    }
#define AT_EVERY_DISTANCE(test)                                                                    \
    ACROSS(test, lanes), ACROSS(test, warps), ACROSS(test, ctas), ACROSS(test, clusters)
    const struct CMUnitTest tests[] = {
        AT_EVERY_DISTANCE(each_access),
        AT_EVERY_DISTANCE(each_fence),
        AT_EVERY_DISTANCE(each_pair_of_scopes),
        AT_EVERY_DISTANCE(each_pair_of_spaces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
