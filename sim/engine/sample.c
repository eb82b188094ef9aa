#include "engine/sample.h"

#include "engine/random.h"

/* The clusters between the first and the last, in stretches. The earliest are longer by one. */
typedef struct stretches {
    uint64_t length;
    uint64_t longer;
} stretches;

static stretches stretches_of(const dw_run *run)
{
    const uint64_t between = run->cluster_count - 2;
    const uint64_t count = run->sample.size - 2;
    return (stretches){between / count, between % count};
}

uint64_t dw_sample_member(const dw_run *run, uint64_t position)
{
    if (position == 0 || position == run->sample.size - 1) {
        return position == 0 ? 0 : run->cluster_count - 1;
    }
    const stretches all = stretches_of(run);
    const uint64_t own = position - 1;
    const uint64_t start = 1 + own * all.length + (own < all.longer ? own : all.longer);
    return start + dw_random_stream(run->sample.seed, own) % (all.length + (own < all.longer));
}

bool dw_sample_has(const dw_run *run, uint64_t index)
{
    if (run->sample.size == 0 || index == 0 || index == run->cluster_count - 1) {
        return true;
    }
    if (run->sample.size == 2) {
        return false;
    }
    const stretches all = stretches_of(run);
    const uint64_t offset = index - 1;
    const uint64_t own = offset / (all.length + 1) < all.longer
                             ? offset / (all.length + 1)
                             : (offset - all.longer) / all.length;
    return dw_sample_member(run, own + 1) == index;
}
