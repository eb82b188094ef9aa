/* PTX ISA: Conflict and Data-races. Accesses conflict by the byte, whatever C construct makes them,
 * and every earlier access counts. */
#include "litmus.h"

#include <string.h>

/* One actor's bytes, after which a neighbour's begin. The faulty neighbour starts one byte early.
 */
enum { IN_GLOBAL = 1 << 8, FORM_MASK = IN_GLOBAL - 1 };
enum { STORE_1, STORE_2, STORE_4, STORE_8, MEMSET, MEMCPY_TO, MEMMOVE_TO, STRUCT_TO, UPDATE };
enum { LOAD_8 = UPDATE + 1, MEMCPY_FROM, STRUCT_FROM };

typedef struct record {
    uint8_t bytes[43];
} record;

/* Makes an access that ends just before `end`. */
DW_DEVICE void touch(uint32_t form, uint8_t *end)
{
    record local = {{1, 2, 3}};
    uint64_t loaded = 0;
    switch (form) {
    case STORE_1: end[-1] = 1; break;                           /* @first */
    case STORE_2: ((uint16_t *)(void *)end)[-1] = 1; break;     /* @first */
    case STORE_4: ((uint32_t *)(void *)end)[-1] = 1; break;     /* @first */
    case STORE_8: ((uint64_t *)(void *)end)[-1] = 1; break;     /* @first */
    case MEMSET: memset(end - 3, 1, 3); break;                  /* @first */
    case MEMCPY_TO: memcpy(end - 21, &local, 21); break;        /* @first */
    case MEMMOVE_TO: memmove(end - 21, end - 23, 21); break;    /* @first */
    case STRUCT_TO: ((record *)(void *)end)[-1] = local; break; /* @first */
    case UPDATE: ((uint32_t *)(void *)end)[-1] += 1; break;     /* @first */
    case LOAD_8: loaded = ((uint64_t *)(void *)end)[-1]; break; /* @first */
    case MEMCPY_FROM: memcpy(&local, end - 5, 5); break;        /* @first */
    default: local = ((const record *)(void *)end)[-1]; break;  /* @first */
    }
    (void)loaded;
}

DW_KERNEL_WITH_SHARED(neighbours, pair_args, args, scratch, s)
{
    static const uint8_t ends[STRUCT_FROM + 1] = {65, 66, 68, 72, 67, 69, 70, 71, 68, 72, 65, 67};
    const uint32_t form = args->variant & FORM_MASK;
    set_up_cluster(s, 1);
    uint32_t *words =
        args->variant & IN_GLOBAL ? global_board(args)->data : dw_mapa(&s->data[0], 0);
    uint8_t *end = (uint8_t *)words + ends[form];
    if (actor() == 0) {
        touch(form, end);
    } else if (actor() == 1) {
        end[args->faulty ? -1 : 0] = 9; /* @second */
    }
    dw_cluster_sync();
}

/* Each of 64 threads owns one byte. */
DW_KERNEL_WITH_SHARED(byte_for_each_thread, pair_args, args, scratch, s)
{
    uint8_t *bytes = (uint8_t *)(args->variant & IN_GLOBAL ? global_board(args)->data : s->data);
    const uint32_t own = dw_ctaid().x * dw_ntid().x + dw_linear_tid();
    bytes[args->faulty && own == 38 ? 37 : own] = (uint8_t)own; /* @write */
}

enum { READ_THEN_WRITE, WRITE_THEN_WRITE, WRITE_THEN_READ };

DW_KERNEL(conflict_in_order, pair_args, args)
{
    uint32_t *word = global_board(args)->data;
    if (actor() == 0) {
        args->variant == READ_THEN_WRITE ? read_message(args, word) : write_message(word);
        hand_over(args);
    } else if (actor() == 1) {
        take_over(args);
        if (args->variant == WRITE_THEN_READ) {
            read_message(args, word);
        } else {
            *word = 8; /* @overwrite */
        }
    }
}

DW_KERNEL_WITH_SHARED(by_shared_address, pair_args, args, scratch, s)
{
    set_up_cluster(s, 1);
    const uint32_t word = dw_mapa_shared(dw_dynamic_shared(), 0);
    if (actor() == 0) {
        dw_st_shared_u32(word, MESSAGE); /* @write */
        hand_over(args);
    } else if (actor() == 1) {
        take_over(args);
        tally(args, dw_ld_shared_u32(word)); /* @read */
    }
    dw_cluster_sync();
}

enum { READERS = 12 };

/* The readers take turns, and then one more actor writes. `variant` is the only reader that does
 * not release: each other one must not hide it. */
DW_KERNEL(one_reader_of_many, pair_args, args)
{
    board *b = global_board(args);
    const uint32_t own = actor();
    if (own < READERS) {
        await_turn(args, own);
        read_message(args, b->data);
        if (args->faulty && own == args->variant) {
            dw_red(DW_ADD, &b->flag, 1U);
        } else {
            dw_red_explicit(DW_ADD, &b->flag, 1U, DW_RELEASE, DW_SCOPE_GPU);
        }
        give_turn(args, own + 1);
    } else if (own == READERS) {
        acquire_flag(&b->flag, READERS);
        write_message(b->data);
    }
}

/* All 256 threads read. Thread `variant` arrives before it does. */
DW_KERNEL_WITH_SHARED(one_reader_arrives_early, pair_args, args, scratch, s)
{
    const bool early = args->faulty && dw_linear_tid() == args->variant;
    set_up(s, 256);
    early ? (void)dw_mbarrier_arrive(&s->bar) : read_message(args, s->data);
    early ? read_message(args, s->data) : (void)dw_mbarrier_arrive(&s->bar);
    if (dw_linear_tid() == 100) {
        dw_mbarrier_wait_parity(&s->bar, 0);
        write_message(s->data);
    }
}

/* The two clusters that conflict are far apart in the grid, so they are never resident together. */
DW_KERNEL(distant_clusters, pair_args, args)
{
    uint32_t *words = global_board(args)->data;
    if (actor() == 3) {
        write_message(&words[0]);
    } else if (actor() == 290) {
        read_message(args, &words[args->faulty ? 0 : 1]);
    }
}

/* The second launch reads what the first wrote. */
static dw_status launch_twice(const dw_kernel *kernel, dw_launch_config config, pair_args args)
{
    assert_clean(dw_launch(kernel, &config, &args));
    args.variant = 1;
    return dw_launch(kernel, &config, &args);
}

DW_KERNEL(across_launches, pair_args, args)
{
    uint32_t *word = global_board(args)->data;
    if (actor() == args->variant) {
        args->variant == 0 ? write_message(word) : read_message(args, word);
    }
}

#define OVERLAP "race @first @second"
#define NEIGHBOURS(form)                                                                           \
    {&neighbours, form, LANES(2), .findings = OVERLAP},                                            \
        {&neighbours, form, CTAS(2), .findings = OVERLAP},                                         \
    {                                                                                              \
        &neighbours, (form) | IN_GLOBAL, CLUSTERS(2), .findings = OVERLAP                          \
    }
#define MISSED_READER .seeds = 2, .findings = "race @read @write"

/* clang-format off */
static const pair pairs[] = {
    NEIGHBOURS(STORE_1), NEIGHBOURS(STORE_2), NEIGHBOURS(STORE_4), NEIGHBOURS(STORE_8),
    NEIGHBOURS(MEMSET), NEIGHBOURS(MEMCPY_TO), NEIGHBOURS(MEMMOVE_TO), NEIGHBOURS(STRUCT_TO),
    NEIGHBOURS(UPDATE), NEIGHBOURS(LOAD_8), NEIGHBOURS(MEMCPY_FROM), NEIGHBOURS(STRUCT_FROM),
    {&byte_for_each_thread, .threads = 64, .findings = "race @write"},
    {&byte_for_each_thread, IN_GLOBAL, .threads = 64, .findings = "race @write"},
    {&byte_for_each_thread, IN_GLOBAL, .ctas = 64, .findings = "race @write"},
    {&conflict_in_order, READ_THEN_WRITE, LANES(2), .findings = "race @read @overwrite"},
    {&conflict_in_order, READ_THEN_WRITE, CLUSTERS(2), .findings = "race @read @overwrite"},
    {&conflict_in_order, WRITE_THEN_WRITE, WARPS(2), .findings = "race @write @overwrite"},
    {&conflict_in_order, WRITE_THEN_WRITE, CLUSTERS(2), .findings = "race @write @overwrite"},
    {&conflict_in_order, WRITE_THEN_READ, CTAS(2), RACES},
    {&by_shared_address, WARPS(2), .options.dynamic_shared_bytes = 4, RACES},
    {&by_shared_address, CTAS(2), .options.dynamic_shared_bytes = 4, RACES},
    {&one_reader_of_many, 0, LANES(READERS + 1), MISSED_READER},
    {&one_reader_of_many, 5, LANES(READERS + 1), MISSED_READER},
    {&one_reader_of_many, 11, LANES(READERS + 1), MISSED_READER},
    {&one_reader_of_many, 5, WARPS(READERS + 1), MISSED_READER},
    {&one_reader_of_many, 5, CTAS(READERS + 1), MISSED_READER},
    {&one_reader_of_many, 0, CLUSTERS(READERS + 1), MISSED_READER},
    {&one_reader_of_many, 5, CLUSTERS(READERS + 1), MISSED_READER},
    {&one_reader_arrives_early, 0, .threads = 256, .findings = "race @read @write"},
    {&one_reader_arrives_early, 101, .threads = 256, .findings = "race @read @write"},
    {&one_reader_arrives_early, 255, .threads = 256, .findings = "race @read @write"},
    {&distant_clusters, CLUSTERS(300), .findings = "race @write @read"},
    {&across_launches, CLUSTERS(2), .launch = launch_twice, IS_ORDERED},
};
/* clang-format on */

ADD_PAIRS("plain_accesses", pairs)
