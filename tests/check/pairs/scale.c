/* What only a large launch reaches: clocks over many clusters, and the shadow of a large buffer. */
#include "litmus.h"

enum { GRID_CTAS = 70, ROUNDS = 3, STRAGGLER = 41, LARGE_WORDS = 8 << 20 };

DW_DEVICE void arrive_at_grid(uint32_t *arrivals)
{
    dw_red_explicit(DW_ADD, arrivals, 1U, DW_RELEASE, DW_SCOPE_GPU);
}

/* In the faulty form one CTA writes after its arrival, in the last round only. */
DW_KERNEL(grid_barriers, pair_args, args)
{
    board *global = global_board(args);
    const uint32_t own = dw_ctaid().x;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        const bool late = args->faulty && own == STRAGGLER && round == ROUNDS - 1;
        if (late) {
            arrive_at_grid(&global->flag);
        }
        write_message(&global->data[own]);
        if (!late) {
            arrive_at_grid(&global->flag);
        }
        acquire_flag(&global->flag, (round + 1) * GRID_CTAS);
        read_message(args, &global->data[(own + 33) % GRID_CTAS]);
        arrive_at_grid(&global->second_flag);
        acquire_flag(&global->second_flag, (round + 1) * GRID_CTAS);
    }
}

DW_KERNEL(last_word_of_many, pair_args, args)
{
    if (actor() == 0) {
        write_message(&args->in[LARGE_WORDS - 1]);
        hand_over(args);
    } else {
        take_over(args);
        read_message(args, &args->in[LARGE_WORDS - 1]);
    }
}

static dw_status launch_on_large_buffer(const dw_kernel *kernel, dw_launch_config config,
                                        pair_args args)
{
    args.in = dw_malloc(LARGE_WORDS * sizeof(uint32_t));
    const dw_status status = dw_launch(kernel, &config, &args);
    assert_int_equal(dw_free(args.in), DW_OK);
    return status;
}

/* clang-format off */
static const pair pairs[] = {
    {&grid_barriers, CLUSTERS(GRID_CTAS), .seeds = 2, .options.schedules = 3,
     .results = {ROUNDS * GRID_CTAS * MESSAGE}, .findings = "race @write @read"},
    {&last_word_of_many, CLUSTERS(2), .launch = launch_on_large_buffer, .seeds = 2, RACES},
};
/* clang-format on */

ADD_PAIRS("scale", pairs)
