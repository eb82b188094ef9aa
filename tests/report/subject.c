/* A program with findings to report. Each argument is one thing to do. Its lines are renumbered,
 * so that tests can name them. */
#include <drywarp/drywarp.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct subject_args {
    uint32_t *words;
} subject_args;

static void launch(const dw_kernel *kernel, uint32_t threads)
{
    const subject_args args = {dw_malloc(64)};
    const dw_launch_config config = dw_config(1, threads);
    dw_memset(args.words, 0, 64);
    const dw_status status = dw_launch(kernel, &config, &args);
    dw_free(args.words);
    if (getenv("SHOW_DATA"))
        printf("status %d, verdict %d, %zu findings, %llu schedules\n%s", status, dw_last_verdict(),
               dw_finding_count(), (unsigned long long)dw_last_schedule_count(),
               dw_finding_count() > 0 ? dw_finding_at(0)->text : "");
}

/* clang-format off */
#line 1 "src/k.c"
DW_KERNEL(clean, subject_args, args)
{
    dw_syncthreads();
}

/* Lines 11 and 13 race on two words, in both orders. Line 18 races with itself. */
DW_KERNEL(racy, subject_args, args)
{
    for (size_t turn = 0; turn < 2; turn++) {
        if (dw_tid().x == turn)
            args->words[4 * turn] = 1, args->words[4 * turn + 1] = 1;
        else
            dw_nanosleep(100), args->words[4 * turn] = 2, args->words[4 * turn + 1] = 2;
    }
}
DW_KERNEL(racy_too, subject_args, args)
{
    args->words[0] = dw_tid().x + 1;
}

/* Fails at line 25, in the schedules where thread 5 comes fourth. */
DW_KERNEL(rare, subject_args, args)
{
    const uint32_t ticket = dw_atom_add(&args->words[0], 1U);
    dw_assert(dw_tid().x != 5 || ticket != 3);
}

#ifdef __clang__
#pragma clang diagnostic ignored "-Winvalid-source-encoding"
#endif
#line 1 "/elsewhere/a \"b\"\t%41\xff\xc3\xa9\xed\xa0\x80.c"
DW_KERNEL(awkward, subject_args, args)
{
    dw_assert(args->words[0] == '{');
}
#line 70 "tests/report/subject.c"
/* clang-format on */

static void act(const char *word)
{
    static const struct {
        const dw_kernel *kernel;
        uint32_t threads;
    } launches[] = {{&clean, 64}, {&racy, 2}, {&racy_too, 2}, {&rare, 8}, {&awkward, 1}};
    for (size_t i = 0; i < sizeof launches / sizeof launches[0]; i++)
        if (strcmp(word, launches[i].kernel->name) == 0)
            launch(launches[i].kernel, launches[i].threads);
    for (uint32_t i = 0; strcmp(word, "loop") == 0 && i < 10000; i++)
        launch(&racy_too, 2);
    for (uint32_t i = 0; strcmp(word, "growing") == 0 && i < 100; i++)
        launch(&clean, 2000 + i);
    if (strcmp(word, "abort") == 0 || (strcmp(word, "leave") == 0 && chdir("/") != 0))
        abort();
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        act(argv[i]);
    return 0;
}
