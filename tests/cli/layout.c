/* `drywarp layout`. The cells are those of the PTX ISA's formulas. */
#include "shell.h"

#include <string.h>

#define LAYOUT "drywarp layout "

static void expect_stdout(const char *script, const char *part)
{
    assert_contains(shell(0, script)->out, part);
}

static void csv_has_its_columns(void **state)
{
    (void)state;
    assert_string_equal(shell(0, LAYOUT "m16n8k16.f16 B --lane 5 --format csv")->out,
                        "lane,register,element,row,col\n"
                        "5,0,0,2,1\n5,0,1,3,1\n5,1,2,10,1\n5,1,3,11,1\n");
    assert_string_equal(shell(0, LAYOUT "m16n8k16.f16 a --format=CSV | wc -l")->out, "257\n");
    expect_stdout(LAYOUT "m16n8k8.f64 A --row 9 --col 5 --format csv", "col\n5,3,3,9,5\n");
    expect_stdout(LAYOUT "m16n8k64.s4 A --lane 1 --element a19 --format csv", "col\n1,2,19,0,43\n");
    expect_stdout(LAYOUT "m64n16k16.f16 D --thread 127 --reg 7 --format csv", "\n127,7,7,63,15\n");
    expect_stdout(LAYOUT "m8n8k4.f16 A --row 5 --col 2 --format csv",
                  "col\n17,1,2,5,2\n21,1,2,5,2\n25,1,2,5,2\n29,1,2,5,2\n");
    assert_string_equal(shell(0, LAYOUT "swizzle128.f16 --offset 403 --format csv")->out,
                        "offset,bit,row,col\n402,0,3,17\n");
    expect_stdout(LAYOUT "m64n8k8.tf32 --row 0 --col 1 --format csv",
                  "operand,lane,register,element,row,col,offset,bit\n"
                  "A,1,0,0,0,1,,\nB,,,,0,1,16,0\nD,0,1,1,0,1,,\n");
}

static void text_is_a_grid(void **state)
{
    (void)state;
    expect_stdout(LAYOUT "m16n8k16.f16 A", "\n 9   4:a2-3   5:a2-3   6:a2-3   7:a2-3   4:a6-7 ");
    expect_stdout(LAYOUT "m16n8k32.s8", "\n16-19   0:b4-7   4:b4-7 ");
    expect_stdout(LAYOUT "ldmatrix.x2.trans", "\n10-11   1:e2-3   5:e2-3 ");
    expect_stdout(LAYOUT "swizzle128", "\n1   144   128   176   160 ");
    expect_stdout(LAYOUT "m8n8k4.f16 A --product 3", "Product 3\n");
    shell(1, LAYOUT "m8n8k4.f16 A --product 3 | grep 'Product 0'");
    shell(1, LAYOUT "m64n256k256.b1 | grep -E '.{101}'");
}

static void questions_go_both_ways(void **state)
{
    (void)state;
    const char *answer = "\nrow 9, column 3      lane 5, a3 (register 1, bits 16-31)\n";
    expect_stdout(LAYOUT "m16n8k16.f16 A --lane 5", answer);
    expect_stdout(LAYOUT "--row 9 --column=3 m16n8k16.f16 A", answer);
    expect_stdout(LAYOUT "m16n8k16.f16 A --lane 5 --row 0", "No cell fits");
    const char *inputs = shell(0, LAYOUT "m16n8k16.f16 D --lane 5 --element 3 --inputs")->out;
    assert_contains(inputs, "D[9][3] = C[9][3] + the sum over k of A[9][k] * B[k][3]\n");
    assert_contains(inputs, "10-11  lane 5, a6-7 (register 3)               lane 13, b2-3 ");
    expect_stdout(LAYOUT "m16n8k4.tf32 --row 9 --col 3 --inputs --format csv",
                  "A,4,1,1,9,0,,\nA,5,1,1,9,1,,\nA,6,1,1,9,2,,\nA,7,1,1,9,3,,\n"
                  "B,12,0,0,0,3,,\nB,13,0,0,1,3,,\nB,14,0,0,2,3,,\nB,15,0,0,3,3,,\n"
                  "C,5,3,3,9,3,,\nD,5,3,3,9,3,,\n");
}

static void numbers_may_be_written_as_in_code(void **state)
{
    (void)state;
    assert_string_equal(
        shell(0, LAYOUT "m16n8k16.f16 --lane 5 --element b3 --format csv -o -")->out,
        "lane,register,element,row,col\n5,1,3,11,1\n");
    expect_stdout(LAYOUT "m16n8k16.f16 --lane 5 --element c3 --inputs", "D[9][3] = ");
    expect_stdout(LAYOUT "m16n8k16.f16 D --lane 5 --element c3", "row 9, column 3 ");
    expect_stderr(2, LAYOUT "m16n8k16.f16 A --element b3", "one of B, but the operand is A");
    expect_stdout(LAYOUT "swizzle128 --offset 0x90 --format csv", "\n144,0,1,0\n");
}

static void colour_comes_only_when_wanted(void **state)
{
    (void)state;
    assert_null(strchr(shell(0, LAYOUT "m16n8k8.f16")->out, '\033'));
    expect_stdout(LAYOUT "m16n8k8.f16 A --color always", "m  5:a2-3 \033[0m");
}

static void json_describes_the_layout(void **state)
{
    (void)state;
    assert_string_equal(
        shell(0, LAYOUT "m16n8k16.f16 A --row 9 --col 3 --format json")->out,
        "{\n  \"version\": 1,\n  \"form\": \"m16n8k16.f16\",\n"
        "  \"spelling\": \"mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32\",\n"
        "  \"operand\": \"A\", \"type\": \"f16\", \"bits\": 16, \"rows\": 16, \"cols\": 16, "
        "\"products\": 1,\n  \"lanes\": 32, \"registers\": 4, \"elements\": 8,\n  \"entries\": [\n"
        "    {\"lane\": 5, \"register\": 1, \"element\": 3, \"bit\": 16, \"product\": 0, "
        "\"row\": 9, \"col\": 3}\n  ]\n}\n");
    expect_stdout(LAYOUT "m64n8k16.f16 B.swizzle64 --row 0 --format json",
                  "\"swizzle\": 64, \"transposed\": false, \"leading_bytes\": 0, "
                  "\"stride_bytes\": 512");
}

static void a_picture_has_a_box_for_each_cell(void **state)
{
    (void)state;
    expect_stdout(LAYOUT
                  "m16n8k16.f16 A --lane 5 -o a.svg && head -c 4 a.svg && tail -n 1 a.svg && "
                  "for class in lane picked; do grep -o \"class=.$class\" a.svg | wc -l; done",
                  "<svg</svg>\n256\n8\n");
    expect_stderr(67, LAYOUT "m16n8k16.f16 --output no/such/a.svg", "cannot write 'no/such/a.svg'");
}

static void mistakes_are_named(void **state)
{
    (void)state;
    expect_stdout(LAYOUT "--help", "--inputs");
    expect_stdout(LAYOUT "--list", "\nldmatrix.x4.trans\n");
    expect_stderr(2, LAYOUT, "give a form");
    expect_stderr(2, LAYOUT "--lane 5 --format html", "give a form");
    expect_stderr(2, LAYOUT "m16n8k16.f16 --output a.png", "the pictures are .svg and .html");
    expect_stderr(2, LAYOUT "m16n8k15.f16", "the nearest are m16n8k16.f16");
    expect_stderr(2, LAYOUT "m16n8k16.f16 A B", "did not expect 'B'");
    expect_stderr(2, LAYOUT "m16n8k16.f16 A --lanes 5", "there is no option '--lanes'");
    expect_stderr(2, LAYOUT "m16n8k16.f16 A --format pdf", "--format is 'pdf', but must be text");
    expect_stderr(2, LAYOUT "m16n8k16.f16 A --lane", "--lane needs a value");
    expect_stderr(2, LAYOUT "m16n8k16.f16 A --row -1", "--row is '-1'");
    expect_stderr(2, LAYOUT "m16n8k16.f16 A --row 4294967296", "--row is '4294967296'");
    expect_stderr(2, LAYOUT "m16n8k16.f16 B --col 8", "B of m16n8k16.f16 has columns 0 to 7");
    expect_stderr(2, LAYOUT "m64n8k16.f16 B --lane 0", "lies in shared memory, and has no lanes");
    expect_stderr(2, LAYOUT "m16n8k16.f16 D --row 9 --inputs", "needs one cell of D");
    expect_stderr(2, LAYOUT "m16n8k16.f16 A --row 9 --col 3 --inputs", "is for operand D");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(csv_has_its_columns),
        cmocka_unit_test(text_is_a_grid),
        cmocka_unit_test(questions_go_both_ways),
        cmocka_unit_test(numbers_may_be_written_as_in_code),
        cmocka_unit_test(colour_comes_only_when_wanted),
        cmocka_unit_test(json_describes_the_layout),
        cmocka_unit_test(a_picture_has_a_box_for_each_cell),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
