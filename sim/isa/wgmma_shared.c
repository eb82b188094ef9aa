/* Descriptors, and the bytes that they name. PTX ISA: Shared Memory Matrix Layout. */
#include "isa/wgmma_shared.h"

#include <string.h>

enum {
    MOST_CHUNKS = DW_WGMMA_MOST_N / DW_PANEL_LINES * DW_PANEL_CHUNKS,
    DESCRIBED_BYTES = (DW_DESCRIPTOR_FIELD + 1) * DW_DESCRIPTOR_UNIT, /* more than a CTA has */
    MAP_WORDS = DESCRIBED_BYTES / DW_CHUNK_BYTES / 32
};

static void require_field(const dw_thread *self, const char *name, int64_t bytes)
{
    if (bytes % DW_DESCRIPTOR_UNIT != 0) {
        dw_fail(self, DW_KIND_MISALIGNED, "a `wgmma` descriptor's %s is %lld, not a multiple of 16",
                name, (long long)bytes);
    }
    if (bytes < 0 || bytes >= DESCRIBED_BYTES) {
        dw_fail(self, DW_KIND_OUT_OF_BOUNDS, "a `wgmma` descriptor's %s is %lld, outside 0 to %d",
                name, (long long)bytes, DESCRIBED_BYTES - DW_DESCRIPTOR_UNIT);
    }
}

uint64_t dw_op_wgmma_descriptor(const dw_site *site, dw_address start, uint32_t leading_bytes,
                                uint32_t stride_bytes, dw_swizzle swizzle, uint32_t base_offset)
{
    const dw_thread *self = dw_enter_pure(site);
    if (self == NULL) {
        return 0;
    }
    /* As on the GPU, the rank is dropped. */
    const uint32_t offset = dw_shared_address(self, start, "a `wgmma` descriptor") & DW_OFFSET_MASK;
    require_field(self, "start", offset);
    require_field(self, "leading offset", leading_bytes);
    require_field(self, "stride offset", stride_bytes);
    if ((uint32_t)swizzle > DW_SWIZZLE_128) {
        dw_fail(self, DW_KIND_INVALID_ARGUMENT,
                "a `wgmma` descriptor's swizzle is %u, not a DW_SWIZZLE_ constant", swizzle);
    }
    if (base_offset > DW_DESCRIPTOR_BASE_OFFSET_FIELD) {
        dw_fail(self, DW_KIND_INVALID_ARGUMENT,
                "a `wgmma` descriptor's base offset is %u, outside 0 to 7", base_offset);
    }
    return dw_descriptor_of(offset, leading_bytes, stride_bytes, swizzle, base_offset);
}

uint64_t dw_op_wgmma_descriptor_advance(const dw_site *site, uint64_t descriptor, int32_t bytes)
{
    const dw_thread *self = dw_enter_pure(site);
    if (self == NULL) {
        return 0;
    }
    const int64_t start = (int64_t)(descriptor & DW_DESCRIPTOR_FIELD) * DW_DESCRIPTOR_UNIT;
    require_field(self, "start", start + bytes);
    return dw_descriptor_moved(descriptor, bytes);
}

/* Some lines of an operand. */
typedef struct reading {
    const char *what;
    dw_wgmma_matrix matrix;
    uint32_t first_line;
    uint32_t lines;
} reading;

typedef struct chunk_list {
    uint32_t offsets[MOST_CHUNKS];
    uint32_t count;
    uint32_t low;
    uint32_t high;
} chunk_list;

static void list_chunks(const reading *read, chunk_list *chunks)
{
    chunks->count = 0;
    chunks->low = UINT32_MAX;
    chunks->high = 0;
    for (uint32_t line = 0; line < read->lines; line += DW_PANEL_LINES) {
        dw_wgmma_locate_panel(&read->matrix, (read->first_line + line) / DW_PANEL_LINES,
                              &chunks->offsets[chunks->count]);
        chunks->count += DW_PANEL_CHUNKS;
    }
    for (uint32_t i = 0; i < chunks->count; i++) {
        const uint32_t offset = chunks->offsets[i];
        chunks->low = offset < chunks->low ? offset : chunks->low;
        chunks->high = offset > chunks->high ? offset : chunks->high;
    }
}

/* Sorts the chunks by way of a bit for each, and joins neighbours. Returns how many pieces. */
static size_t join_chunks(const chunk_list *chunks, const dw_place *region, dw_piece *pieces)
{
    uint32_t map[MAP_WORDS];
    const uint32_t words = (chunks->high - chunks->low) / DW_CHUNK_BYTES / 32 + 1;
    memset(map, 0, words * sizeof *map);
    for (uint32_t i = 0; i < chunks->count; i++) {
        const uint32_t bit = (chunks->offsets[i] - chunks->low) / DW_CHUNK_BYTES;
        map[bit / 32] |= 1U << bit % 32;
    }
    size_t count = 0;
    for (size_t word = 0; word < words; word++) {
        for (uint32_t bits = map[word]; bits != 0; bits &= bits - 1) {
            uint8_t *host = region->host + (word * 32 + dw_lowest_bit(bits)) * DW_CHUNK_BYTES;
            if (count == 0 || pieces[count - 1].host + pieces[count - 1].bytes != host) {
                pieces[count++] = (dw_piece){host, 0};
            }
            pieces[count - 1].bytes += DW_CHUNK_BYTES;
        }
    }
    return count;
}

/* Ends the launch unless all the bytes exist and none is a live mbarrier's. */
static dw_footprint trace(const dw_thread *thread, const reading *read, uint32_t serial,
                          dw_piece *pieces)
{
    chunk_list chunks;
    list_chunks(read, &chunks);
    const dw_demand demand = {read->what, chunks.high - chunks.low + DW_CHUNK_BYTES, DW_CHUNK_BYTES,
                              DW_SPACE_OWN_SHARED};
    const dw_place region = dw_locate(
        thread, dw_address_of_integer(thread->cta->rank << DW_RANK_SHIFT | chunks.low), demand);
    const size_t count = join_chunks(&chunks, &region, pieces);
    for (size_t i = 0; i < count; i++) {
        const dw_place place = {pieces[i].host, pieces[i].bytes, region.space, region.cta, NULL};
        dw_require_unsealed(thread, &place, read->what);
    }
    return (dw_footprint){.origin = DW_ORIGIN_WGMMA,
                          .kind = DW_READ,
                          .region = region,
                          .pieces = pieces,
                          .piece_count = count,
                          .completion = DW_COMPLETES_WITH_WGMMA,
                          .serial = serial};
}

/* Any other start may be a step along k, or down the rows, of a tile that is aligned. */
static void check_alignment(const dw_thread *thread, const char *name,
                            const dw_wgmma_matrix *matrix, uint32_t lines)
{
    if (!dw_wgmma_overruns_rows(matrix, lines)) {
        return;
    }
    const uint32_t width = dw_swizzle_width(matrix->swizzle);
    dw_diagnosis *diagnosis =
        dw_blame_once(dw_actor_of(thread), DW_NOWHERE, DW_KIND_SWIZZLE_ALIGNMENT,
                      "this `wgmma`'s %s starts %u bytes into a swizzled row of %u, and runs past "
                      "its end",
                      name, matrix->start % width, width);
    if (diagnosis != NULL) {
        diagnosis->severity = DW_SEVERITY_WARNING;
        dw_detail(diagnosis, "it starts at %s",
                  dw_name_shared(thread->cta, matrix->start, thread->cta).text);
        dw_help(diagnosis, "align the tile to %u bytes, and step to the next tile at a row's end",
                dw_swizzle_period(matrix->swizzle));
        dw_findings_ready(thread->cluster);
    }
}

void dw_wgmma_announce(const dw_warp *warp, const dw_wgmma *wgmma)
{
    const dw_wgmma_operands *operands = &wgmma->operands;
    const dw_thread *first = dw_group_member(warp, 0)->lanes;
    reading a = {"a `wgmma` read of A", dw_matrix_a(operands), 0, DW_MMA_M};
    const reading b = {"a `wgmma` read of B", dw_matrix_b(operands), 0, operands->variant.n};
    check_alignment(first, "A", &a.matrix, DW_WGMMA_M);
    check_alignment(first, "B", &b.matrix, b.lines);

    dw_piece a_pieces[DW_MMA_M / DW_PANEL_LINES * DW_PANEL_CHUNKS];
    dw_piece b_pieces[MOST_CHUNKS];
    const dw_footprint of_b = trace(first, &b, wgmma->serial, b_pieces);
    for (uint32_t rank = 0; rank < DW_GROUP_WARPS; rank++, a.first_line += DW_MMA_M) {
        const dw_warp *member = dw_group_member(warp, rank);
        if (!operands->a_in_registers) {
            const dw_footprint of_a = trace(member->lanes, &a, wgmma->serial, a_pieces);
            DW_ANNOUNCE(first->cluster, async_access, member->lanes, &of_a);
        }
        DW_ANNOUNCE(first->cluster, async_access, member->lanes, &of_b);
    }
    /* Each warp has finished loading an A in registers by now. CUTLASS relies on that when one
     * thread frees the tile for all four. */
    DW_ANNOUNCE(first->cluster, wgmma_issued, first->warp, operands->a_in_registers);
}
