/* Wavefronts, against the well-known rule for strides, and the cycles that an H200 took.
 * bench/banks.cu wrote vectors/banks.txt, and describes it. */
#include "testing.h"

#include <stdio.h>
#include <stdlib.h>

#include "tensor/banks.h"

static dw_bank_request strided(dw_bank_operation operation, uint32_t bytes, uint32_t stride)
{
    dw_bank_request request = {operation, bytes, UINT32_MAX, {0}};
    for (uint32_t lane = 0; lane < DW_WARP_SIZE; lane++) {
        request.addresses[lane] = lane * stride;
    }
    return request;
}

static void a_stride_conflicts_by_the_factor_that_it_shares_with_32(void **state)
{
    (void)state;
    for (uint32_t words = 1; words <= 64; words++) {
        const uint32_t factor = words % 32 == 0 ? 32 : words & -words;
        const dw_bank_request request = strided(DW_BANK_LOAD, 4, words * 4);
        const dw_bank_cost cost = dw_bank_cost_of(&request);
        assert_int_equal(cost.wavefronts, factor);
        assert_int_equal(cost.ideal, 1);
    }
}

static void the_busiest_bank_is_named(void **state)
{
    (void)state;
    dw_bank_request request = strided(DW_BANK_STORE, 4, 4);
    request.addresses[20] = 128 + 7 * 4;
    const dw_bank_cost cost = dw_bank_cost_of(&request);
    assert_int_equal(cost.ways, 2);
    assert_int_equal(cost.bank, 7);
    assert_int_equal(cost.lanes, 1U << 7 | 1U << 20);
}

static void each_matrix_is_a_pass(void **state)
{
    (void)state;
    dw_bank_request request = strided(DW_BANK_MATRIX, 16, 128);
    request.lanes = 0xffff;
    const dw_bank_cost cost = dw_bank_cost_of(&request);
    assert_int_equal(cost.wavefronts, 16);
    assert_int_equal(cost.ideal, 2);
}

static dw_bank_operation operation_named(const char *name)
{
    return strstr(name, "matrix") != NULL ? DW_BANK_MATRIX
           : strcmp(name, "ld") == 0      ? DW_BANK_LOAD
           : strcmp(name, "st") == 0      ? DW_BANK_STORE
           : strcmp(name, "atom") == 0    ? DW_BANK_ATOMIC
                                          : DW_BANK_COPY;
}

static dw_bank_request read_measurement(char *line, uint32_t *cycles)
{
    char *rest = NULL;
    dw_bank_request request = {.operation = operation_named(strtok_r(line, " ", &rest))};
    request.bytes = (uint32_t)strtoul(strtok_r(NULL, " ", &rest), NULL, 10);
    *cycles = (uint32_t)(strtod(strtok_r(NULL, " ", &rest), NULL) + 0.5);
    for (uint32_t lane = 0; lane < DW_WARP_SIZE; lane++) {
        const char *element = strtok_r(NULL, " ", &rest);
        request.lanes |= (uint32_t)(*element != '-') << lane;
        request.addresses[lane] = (uint32_t)strtoul(element, NULL, 10) * request.bytes;
    }
    return request;
}

static void wavefronts_are_the_cycles_that_a_gpu_took(void **state)
{
    (void)state;
    FILE *file = fopen(VECTOR_DIRECTORY "/banks.txt", "r");
    assert_non_null(file);
    uint32_t lines = 0;
    for (char line[256]; fgets(line, sizeof line, file) != NULL;) {
        uint32_t cycles = 0;
        const dw_bank_request request = read_measurement(line, &cycles);
        const uint32_t wavefronts = dw_bank_cost_of(&request).wavefronts;
        /* A copy must also read its source. */
        const uint32_t slack = request.operation == DW_BANK_COPY ? 2 : 0;
        lines++;
        if (cycles < wavefronts || cycles > wavefronts + slack) {
            fail_msg("line %u: %u wavefronts, but %u cycles", lines, wavefronts, cycles);
        }
    }
    assert_true(lines > 500);
    (void)fclose(file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stride_conflicts_by_the_factor_that_it_shares_with_32),
        cmocka_unit_test(the_busiest_bank_is_named),
        cmocka_unit_test(each_matrix_is_a_pass),
        cmocka_unit_test(wavefronts_are_the_cycles_that_a_gpu_took),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
