/* `drywarp run FILE.ptx`, on the kernels in bare.ptx. */
#include "shell.h"

#include <string.h>

#define SETUP "export DRYWARP_CACHE_DIR='" CACHE_DIRECTORY "'; cp '" HERE "/bare.ptx' k.ptx\n"
#define RUN SETUP "drywarp run k.ptx "
#define ECHO RUN "echo zeros:u32:8,out=o "
#define COPY RUN "copy --block 2 "
#define WORDS " >/dev/null && echo $(od -An -v -tx4 o)"

static void expect_stdout(const char *script, const char *expected)
{
    assert_string_equal(shell(0, script)->out, expected);
}

static void arguments_reach_their_parameters(void **state)
{
    (void)state;
    expect_stdout(ECHO "-2 2 1.5 f16:1+u8:0x7f+s64:-3" WORDS,
                  "fffffffe 40000000 3fc00000 007f3c00 fffffffd ffffffff 00000001 00000001\n");
    expect_stdout(ECHO "010 -1e+0 2 bytes:0102aB04+null --grid=2,3 --cluster 1x3" WORDS,
                  "0000000a bf800000 00000002 04ab0201 00000000 00000000 00000003 00000003\n");
}

/* cbf43926 is CRC-32's published check value. */
static void buffers_come_from_files_and_go_to_files(void **state)
{
    (void)state;
    expect_stdout("printf 123456789 >a,b+c\n" COPY
                  "zeros:u16:2x2,out=o file:a,b+c | tail -1; cat o",
                  "argument 1: u8:9, crc32 cbf43926, unchanged\n12345678");
    const shell_output *output = shell(0, COPY "zeros:f32:2 random:f32:2,min=0.5,max=0.5");
    assert_memory_equal(output->out + strlen("argument 0"),
                        strchr(output->out, '\n') + 1 + strlen("argument 1"),
                        strlen(": f32:2, crc32 12345678"));
    assert_contains(output->err, "drywarp: proved: 1 launch, 0 errors, 0 warnings; 1 schedule\n");
    expect_stdout(COPY "random:s32:2,min=-7,max=-7 same:0,out=o" WORDS, "fffffff9 fffffff9\n");
}

static void random_values_follow_their_own_seed_and_range(void **state)
{
    (void)state;
    expect_stdout(COPY "zeros:u32:2 random:s8:999,min=-1,max=1,out=o >/dev/null\n"
                       "echo $(od -An -v -w1 -td1 o | sort -nu)",
                  "-1 0 1\n");
    expect_stdout(SETUP "for words in '2 --seed 1' '2 --seed 5' 2,seed=9; do\n"
                        "drywarp run k.ptx copy --block 2 zeros:u32:2 random:f64:$words | tail -1\n"
                        "done | uniq -c | cut -c7",
                  "2\n1\n");
}

static void a_tensor_map_has_its_last_dimension_innermost(void **state)
{
    (void)state;
    expect_stdout("printf '%32s%16s0123456789abcdef%16sghijklmnopqrstuv' '' '' '' >t\n" RUN
                  "tile --shared 32 file:t,shape=3x32,box=2x16 zeros:u8:32,out=o >/dev/null; cat o",
                  "0123456789abcdefghijklmnopqrstuv");
    expect_stderr(2, RUN "tile --shared 32 zeros:u8:3x32,box=2x8 null",
                  "no tensor map is possible");
    expect_stderr(2, RUN "tile --shared 32 zeros:u8:3x32 null", "for a tensor map, add ,box=");
}

static void a_finding_replays_and_leaves_outputs_alone(void **state)
{
    (void)state;
    const shell_output *output =
        shell(66, "echo old >o\n" COPY "--seed 3 zeros:u32:1,out=o zeros:u32:2 2>first\n"
                  "eval \"$(sed -n 's/^  replay: //p' first)\" 2>second; status=$?\n"
                  "cmp first second && cat first >&2 && cat o && ls && exit $status");
    assert_contains(output->err, "error[out-of-bounds]");
    assert_contains(output->err, "<argument 0>:1: note: its 4 bytes");
    assert_contains(output->err, "failed: 1 launch, 1 error, 0 warnings; 1 schedule\n");
    assert_string_equal(output->out, "old\nfirst\nk.ptx\no\nsecond\n");
}

static void it_lists_kernels_and_says_what_is_missing(void **state)
{
    (void)state;
    const char *err = shell(2, RUN)->err;
    assert_contains(err, "k.ptx has 3 kernels; give the name or @NUMBER of one");
    assert_contains(err, "  kernel @0: echo\n    parameters: 0:u64 1:u32 2:f32 3:b32 4:b8[16]\n");
    assert_contains(err, "ns::copy<unsigned int>(");
    expect_stderr(2, RUN "ehco", "'ehco' names 0 kernels");
    expect_stderr(2, RUN "'*i*'", "'*i*' names 2 kernels of k.ptx, and must name one\n  kernel @1");
    expect_stderr(2, RUN "@2", "not 0\n  kernel @2: tile\n");
    expect_stderr(2, RUN "ns::copy", "needs --block, since it has no .reqntid or .maxntid; 2 arg");
    expect_stderr(2, RUN "--kernel tile", "needs --shared, since it uses dynamic shared memory");
    expect_stderr(2, COPY "null", "2 arguments, not 1 (if the rest are Triton's scratch pointers");
    expect_stderr(2, SETUP "drywarp run --grid 2 k.ptx", "belongs after the name of a .ptx file");
    expect_stderr(2, "drywarp run absent.ptx", "cannot read 'absent.ptx'");
    expect_stderr(67, "echo nonsense >k.ptx; drywarp run k.ptx", "k.ptx:1: ");
}

static void a_wrong_word_is_named(void **state)
{
    (void)state;
    expect_stderr(2, ECHO "4294967296 0 0 null+null", "argument 1, '4294967296': 4294967296 does");
    expect_stderr(2, ECHO "1.5 0 0 null+null", "give its type, as in f32:1.5");
    expect_stderr(2, ECHO "null 0 0 null+null",
                  "it makes 8 bytes, and the parameter, a u32, takes");
    expect_stderr(2, ECHO "0 1,5 0 null+null", "'1,5' is no number");
    expect_stderr(2, ECHO "0 1e39 0 null+null", "1e39 does not fit in f32");
    expect_stderr(2, ECHO "0 0 0 7", "a struct's fields need types");
    expect_stderr(2, ECHO "0 0 0 bytes:abc", "two hexadecimal digits each");
    expect_stderr(2, COPY "null zeros:float:4", "'float' is no type");
    expect_stderr(2, COPY "null zeros:f32:4x0", "the shape is '4x0'");
    expect_stderr(2, COPY "null zeros:f32:4,ouput=o", "there is no setting ouput here");
    expect_stderr(2, COPY "null same:1", "no earlier argument 1 has a buffer");
    expect_stderr(2, COPY "null file:k.ptx,type=f32,shape=2", "2 elements of f32 take 8");
    expect_stderr(2, COPY "null null --grid 1,1,1,1", "--grid is '1,1,1,1'");
    expect_stderr(2, COPY "null zeros:f32:4,out=o\r", "a word has a carriage return");
    expect_stderr(2, COPY "null null --gird 1", "there is no option '--gird'");
}

static void no_input_is_overwritten(void **state)
{
    (void)state;
    expect_stderr(2, "echo 12345678 >a; ln -s a b\n" COPY "zeros:u32:2,out=./b file:a",
                  "'./b' is an input, and would be overwritten");
    expect_stderr(2, COPY "zeros:u32:2,out=k.ptx same:0", "'k.ptx' is an input");
    expect_stderr(2, COPY "zeros:u32:2,out=o same:0,out=o", "two outputs name 'o'");
    expect_stderr(2, COPY "zeros:u32:2,out=absent/o same:0", "cannot write 'absent/o'");
    expect_stderr(67, COPY "zeros:u32:2,out=/dev/full same:0", "cannot write '/dev/full'");
}

/* With no compiler and an empty cache, translating would fail. */
static void a_launch_that_does_not_run_is_not_compiled(void **state)
{
    (void)state;
    const shell_output *output =
        shell(67, SETUP "DRYWARP_CACHE_DIR=$PWD/cache DRYWARP_CC=/absent drywarp run "
                        "--exclude-kernel 'ns::copy<unsigned int>' --skip-rest k.ptx copy "
                        "--block 1 null null");
    assert_contains(output->err, "1 launch did not run; no launch was chosen");
    assert_null(strstr(output->err, "compiler"));
}

static void a_warning_of_a_difference_is_no_giving_up(void **state)
{
    (void)state;
    expect_stderr(0,
                  SETUP "cat >p.ptx <<'END'\n.version 8.0\n.target sm_90\n.address_size 64\n"
                        ".extern .func (.param .b32 n) vprintf(.param .b64 f, .param .b64 a);\n"
                        ".global .b8 format[4] = {37, 122, 117, 0}; .global .u64 size;\n"
                        ".entry k() { .reg .b64 f, a; .reg .b32 n; cvta.global.u64 f, format;\n"
                        "cvta.global.u64 a, size; call (n), vprintf, (f, a); }\nEND\n"
                        "drywarp run p.ptx --block 1",
                  "proved: 1 launch, 0 errors, 1 warning");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arguments_reach_their_parameters),
        cmocka_unit_test(buffers_come_from_files_and_go_to_files),
        cmocka_unit_test(random_values_follow_their_own_seed_and_range),
        cmocka_unit_test(a_tensor_map_has_its_last_dimension_innermost),
        cmocka_unit_test(a_finding_replays_and_leaves_outputs_alone),
        cmocka_unit_test(it_lists_kernels_and_says_what_is_missing),
        cmocka_unit_test(a_wrong_word_is_named),
        cmocka_unit_test(no_input_is_overwritten),
        cmocka_unit_test(a_launch_that_does_not_run_is_not_compiled),
        cmocka_unit_test(a_warning_of_a_difference_is_no_giving_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
