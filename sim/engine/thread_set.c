#include "engine/thread_set.h"

enum { MOST_RANGES = 6 };

static bool has(const uint32_t *words, uint32_t index)
{
    return (words[index / 32] >> index % 32 & 1) != 0;
}

static dw_subject name_members(const char *noun, const uint32_t *words, uint32_t word_count)
{
    dw_subject subject = {.count = 0};
    for (uint32_t i = 0; i < word_count; i++) {
        subject.count += dw_bit_count(words[i]);
    }
    subject.phrase = dw_phrase_of("%s%s", noun, subject.count == 1 ? "" : "s");

    uint32_t ranges = 0;
    for (uint32_t first = 0; first < 32 * word_count; first++) {
        if (!has(words, first)) {
            continue;
        }
        if (ranges == MOST_RANGES) {
            subject.phrase =
                dw_phrase_of("%s, ... (%u in all)", subject.phrase.text, subject.count);
            break;
        }
        uint32_t last = first;
        while (last + 1 < 32 * word_count && has(words, last + 1)) {
            last++;
        }
        subject.phrase =
            dw_phrase_of("%s%s %u", subject.phrase.text, ranges++ > 0 ? "," : "", first);
        if (last > first) {
            subject.phrase = dw_phrase_of("%s-%u", subject.phrase.text, last);
        }
        first = last;
    }
    return subject;
}

dw_subject dw_name_bits(const char *noun, uint32_t bits)
{
    return name_members(noun, &bits, 1);
}

dw_subject dw_name_threads(const dw_thread_set *set, uint32_t cta_threads)
{
    uint32_t warps = 0;
    bool whole_warps = cta_threads >= DW_WARP_SIZE;
    for (uint32_t warp = 0; warp < DW_MAX_WARPS; warp++) {
        if (set->lanes[warp] != 0) {
            warps |= 1U << warp;
            whole_warps &= set->lanes[warp] == dw_lanes_of_warp(cta_threads, warp);
        }
    }
    return whole_warps ? dw_name_bits("warp", warps)
                       : name_members("thread", set->lanes, DW_MAX_WARPS);
}
