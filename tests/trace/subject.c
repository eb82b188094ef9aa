/* Launches the kernels that its arguments name, each as NAME or NAME:BLOCKS:ROUNDS:LAUNCHES. The
 * name "kill" ends it outright. Tests find lines by their @tags. */
#include <drywarp/drywarp.h>

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WORDS = 32, THREADS = 64 };

typedef struct subject_args {
    uint32_t *words;
    uint32_t rounds;
} subject_args;

typedef struct stage {
    alignas(16) uint32_t tile[WORDS];
    dw_mbarrier full;
    dw_mbarrier empty;
} stage;

static void set_up(stage *s)
{
    if (dw_tid().x == 0) {
        dw_mbarrier_init(&s->full, 1);
        dw_mbarrier_init(&s->empty, DW_WARP_SIZE);
    }
    dw_syncthreads();
}

/* Thread 0 copies, and warp 1 consumes. The last copy may be short of what was announced. */
static void run_ring(const subject_args *args, stage *s, uint32_t last_bytes)
{
    set_up(s);
    for (uint32_t round = 0; round < args->rounds; round++) {
        if (dw_tid().x == 0) {
            const uint32_t bytes = round + 1 < args->rounds ? sizeof s->tile : last_bytes;
            dw_mbarrier_arrive_expect_tx(&s->full, sizeof s->tile);
            dw_cp_async_bulk_to_shared(s->tile, args->words, bytes, &s->full); /* @copy */
            dw_mbarrier_wait_parity(&s->empty, round % 2);
        } else if (dw_tid().x >= DW_WARP_SIZE) {
            dw_mbarrier_wait_parity(&s->full, round % 2); /* @wait */
            dw_mbarrier_arrive(&s->empty);
        }
    }
}

DW_KERNEL_WITH_SHARED(ring, subject_args, args, stage, s)
{
    run_ring(args, s, sizeof s->tile);
}

DW_KERNEL_WITH_SHARED(last_block_starves, subject_args, args, stage, s)
{
    run_ring(args, s, dw_ctaid().x + 1 < dw_nctaid().x ? sizeof s->tile : sizeof s->tile / 4);
}

DW_KERNEL(blocks_race, subject_args, args)
{
    dw_syncthreads();
    if (dw_tid().x == DW_WARP_SIZE) {
        args->words[0] = dw_ctaid().x; /* @race */
    }
    dw_syncthreads();
}

/* A sleeper comes last in the first schedule, but not in all. */
DW_KERNEL_WITH_SHARED(fails_late, subject_args, args, stage, s)
{
    (void)args;
    set_up(s);
    if (dw_tid().x == 0) {
        dw_mbarrier_arrive(&s->full);
    } else if (dw_tid().x == DW_WARP_SIZE) {
        dw_nanosleep(1000);
        dw_assert(dw_mbarrier_test_wait_parity(&s->full, 0));
    }
}

DW_KERNEL(oddly_written, subject_args, args)
{
    dw_syncthreads(); /* @odd </script><img src=x onerror="document.title='owned'"> <!-- é */
    dw_assert(args->rounds == strlen("</script><b id=\"owned\">"));
}

static int launch(const char *word, subject_args args);

int main(int argc, char **argv)
{
    uint32_t *words = dw_malloc(WORDS * sizeof *words);
    int status = words == NULL || dw_memset(words, 0, WORDS * sizeof *words) != DW_OK;
    for (int i = 1; i < argc && status == 0; i++) {
        status = strcmp(argv[i], "kill") == 0 ? raise(SIGKILL)
                                              : launch(argv[i], (subject_args){words, 0});
    }
    (void)dw_free(words);
    return status;
}

static uint32_t take_number(char **rest, uint32_t otherwise)
{
    return **rest == ':' ? (uint32_t)strtoul(*rest + 1, rest, 10) : otherwise;
}

#line 1 "</script><img src=x onerror=alert(1)>\"\\\001.c"
DW_KERNEL(oddly_named, subject_args, args)
{
    dw_syncthreads();
    dw_assert(args->rounds == 0);
}

static int launch(const char *word, subject_args args)
{
    const dw_kernel *const kernels[] = {&ring,       &last_block_starves, &blocks_race,
                                        &fails_late, &oddly_written,      &oddly_named};
    const size_t length = strcspn(word, ":");
    char *rest = (char *)word + length;
    const dw_launch_config config = {.grid = {take_number(&rest, 1), 1, 1},
                                     .block = {THREADS, 1, 1}};
    args.rounds = take_number(&rest, 2);
    const uint32_t launches = take_number(&rest, 1);
    for (size_t i = 0; i < sizeof kernels / sizeof kernels[0]; i++) {
        if (strlen(kernels[i]->name) == length && strncmp(kernels[i]->name, word, length) == 0) {
            for (uint32_t count = 0; count < launches; count++) {
                (void)dw_launch(kernels[i], &config, &args);
            }
            return 0;
        }
    }
    fprintf(stderr, "no kernel is named %s\n", word);
    return 1;
}
