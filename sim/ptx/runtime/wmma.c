#include "ptx/runtime/wmma.h"

#include <limits.h>
#include <string.h>

#include "isa/instruction.h"
#include "isa/matrix.h"
#include "tensor/wmma.h"

/* A matrix in memory. Its lines are its rows, or else its columns. */
typedef struct stored_matrix {
    const dw_rt_wmma_move *move;
    dw_wmma_fragment fragment;
    const char *name;
    dw_address address;
    uint32_t stride;
    uint32_t bits;
} stored_matrix;

static dw_cell in_memory(const stored_matrix *matrix, dw_cell cell)
{
    return matrix->move->by_columns ? dw_transposed(cell) : cell;
}

/* How many of a lane's elements lie side by side in memory, and so make one access. */
static uint32_t run_length(const stored_matrix *matrix)
{
    const dw_mma_operand operand = matrix->fragment.operand;
    const uint32_t most = operand == DW_MMA_A || operand == DW_MMA_B ? 32 / matrix->bits : 2;
    return most > 1 && in_memory(matrix, dw_wmma_cell(&matrix->fragment, 0, 1)).row == 0 ? most : 1;
}

/* What the instructions that ptxas chooses demand of each line. Working programs, NVIDIA's samples
 * among them, give no more than this. */
static uint32_t hardware_alignment(const stored_matrix *matrix)
{
    enum { LDMATRIX_ROW = 16 };
    const dw_mma_operand operand = matrix->fragment.operand;
    const uint32_t bytes = matrix->bits == 16 ? 4 : run_length(matrix) * matrix->bits / CHAR_BIT;
    const bool by_ldmatrix = matrix->move->spaces == DW_SPACE_OWN_SHARED && bytes == 4 &&
                             matrix->bits < 32 && (operand == DW_MMA_A || operand == DW_MMA_B);
    return by_ldmatrix ? LDMATRIX_ROW : bytes;
}

/* The ISA asks for a fragment's size, which some default strides do not give. */
static uint32_t strict_alignment(const stored_matrix *matrix, uint32_t line_length)
{
    const uint32_t fragment = dw_wmma_words(&matrix->fragment) * (uint32_t)sizeof(uint32_t);
    const uint32_t line = line_length * matrix->bits / CHAR_BIT;
    return fragment < line ? fragment : line;
}

static void check_storage(const dw_thread *self, const stored_matrix *matrix)
{
    const bool strict = self->cluster->run->config.strict != 0;
    const uint32_t line_length = in_memory(matrix, dw_wmma_size(&matrix->fragment)).col;
    uint32_t alignment = hardware_alignment(matrix);
    if (strict && strict_alignment(matrix, line_length) > alignment) {
        alignment = strict_alignment(matrix, line_length);
    }
    const dw_phrase line =
        dw_phrase_of("%s %s", matrix->name, matrix->move->by_columns ? "column" : "row");
    (void)dw_locate(self, matrix->address,
                    (dw_demand){line.text, line_length * matrix->bits / CHAR_BIT, alignment,
                                matrix->move->spaces});
    if ((uint64_t)matrix->stride * matrix->bits % ((uint64_t)alignment * CHAR_BIT) != 0) {
        dw_fail(self, DW_KIND_MISALIGNED,
                "%s has a stride of %u elements, which is not a multiple of %u bytes", matrix->name,
                matrix->stride, alignment);
    }
    /* A stride of 0 is a known way to load one line many times. */
    if (strict && matrix->stride < line_length) {
        dw_fail(self, DW_KIND_INVALID_ARGUMENT, "%s has a stride of %u elements, and lines of %u",
                matrix->name, matrix->stride, line_length);
    }
}

static void agree_on_matrix(dw_warp *warp, const dw_meeting *meeting)
{
    dw_require_full_warp(warp, meeting);
    const stored_matrix *first = warp->lanes->operands;
    for (uint32_t lane = 1; lane < DW_WARP_SIZE; lane++) {
        const stored_matrix *own = warp->lanes[lane].operands;
        if (own->address != first->address || own->stride != first->stride) {
            dw_fail(&warp->lanes[lane], DW_KIND_DIVERGENCE,
                    "lanes 0 and %u of warp %u give %s different %s", lane, warp->index, own->name,
                    own->address != first->address ? "addresses" : "strides");
        }
    }
    check_storage(warp->lanes, first);
    dw_part(warp, meeting, false);
}

/* An element counts as accessed by the lane that holds it. */
static void move_elements(dw_thread *self, const stored_matrix *matrix, uint8_t *registers)
{
    const bool stores = matrix->fragment.operand == DW_MMA_D;
    const uint32_t run = run_length(matrix);
    const dw_demand demand = {matrix->name, run * matrix->bits / CHAR_BIT, 1, matrix->move->spaces};
    const uint32_t count = dw_wmma_distinct_words(&matrix->fragment) * 32 / matrix->bits;
    for (uint32_t index = 0; index < count; index += run, registers += demand.bytes) {
        const dw_cell cell =
            in_memory(matrix, dw_wmma_cell(&matrix->fragment, self->tid % DW_WARP_SIZE, index));
        const uint64_t element = (uint64_t)cell.row * matrix->stride + cell.col;
        const dw_place place =
            dw_locate(self, matrix->address + element * matrix->bits / CHAR_BIT, demand);
        dw_touch(self, &place, &(dw_access){.kind = stores ? DW_WRITE : DW_READ});
        memcpy(stores ? place.host : registers, stores ? registers : place.host, demand.bytes);
    }
}

static void repeat_words(const dw_wmma_fragment *fragment, uint32_t *words)
{
    const uint32_t distinct = dw_wmma_distinct_words(fragment);
    for (uint32_t word = distinct; word < dw_wmma_words(fragment); word++) {
        words[word] = words[word - distinct];
    }
}

void dw_rt_wmma_access(const dw_site *site, const dw_rt_wmma_move *move, void *registers,
                       dw_address address, uint32_t stride)
{
    static const dw_collective load = {"wmma.load", agree_on_matrix, false};
    static const dw_collective store = {"wmma.store", agree_on_matrix, false};
    const bool stores = move->operand == DW_MMA_D;
    dw_thread *self = dw_enter(site);
    stored_matrix matrix = {
        .move = move,
        .fragment = {&dw_wmma_shapes[move->shape], (dw_mma_operand)move->operand, move->type},
        .name = stores ? "a `wmma.store`" : "a `wmma.load`",
        .address = address,
        .stride = stride,
        .bits = dw_elements[move->type].bits};
    dw_meet(self, stores ? &store : &load, 0, DW_FULL_MASK, DW_CALLERS(self), &matrix);
    move_elements(self, &matrix, registers);
    repeat_words(&matrix.fragment, registers);
}

static void complete_product(dw_warp *warp, const dw_meeting *meeting)
{
    dw_require_full_warp(warp, meeting);
    dw_wmma_compute(warp->lanes->operands, warp->cta->cluster->run->target->sm,
                    &warp->isa->registers);
    dw_part(warp, meeting, false);
}

static uint32_t words_of(const dw_wmma_product *product, dw_mma_operand operand)
{
    const dw_wmma_fragment fragment = dw_wmma_operand(product, operand);
    return dw_wmma_distinct_words(&fragment);
}

/* Turing takes the forms of k = 16 in smaller steps, which round alike. */
static void require_product(const dw_thread *self, dw_mma_form step)
{
    const dw_mma_info *info = dw_mma_describe(step);
    const uint32_t sm = self->cluster->run->target->sm;
    if (info->k != 16 || info->types[DW_MMA_A] == DW_ELEMENT_BF16) {
        dw_require_sm(self, info->min_sm, "wmma.mma");
    }
    if (!dw_mma_is_modelled(step, sm)) {
        dw_fail(self, DW_KIND_UNSUPPORTED, "this `wmma.mma` is not modelled on sm_%u", sm);
    }
}

void dw_rt_wmma_mma(const dw_site *site, const dw_rt_wmma_product *form, void *d, const void *a,
                    const void *b, const void *c)
{
    static const dw_collective mma = {"wmma.mma", complete_product, false};
    const void *inputs[] = {[DW_MMA_A] = a, [DW_MMA_B] = b, [DW_MMA_C] = c};
    dw_thread *self = dw_enter(site);
    require_product(self, form->step);
    dw_wmma_product product = {&dw_wmma_shapes[form->shape], form->step, form->c, form->d};
    dw_tray *tray = dw_tray_of(self);
    for (dw_mma_operand operand = DW_MMA_A; operand <= DW_MMA_C; operand++) {
        dw_leave_operand(tray, self->lane, operand, inputs[operand], words_of(&product, operand));
    }
    dw_meet(self, &mma, 0, DW_FULL_MASK, DW_CALLERS(self), &product);
    dw_fetch_result(tray, self->lane, d, words_of(&product, DW_MMA_D));
}
