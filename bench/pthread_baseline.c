#include "pthread_baseline.h"

#include "measure.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct team {
    pthread_barrier_t barrier;
    uint32_t rounds;
} team;

static void require(int error, const char *what)
{
    if (error != 0) {
        fprintf(stderr, "drywarp-bench: cannot create %s: %s\n", what, strerror(error));
        exit(EXIT_FAILURE);
    }
}

/* The clock starts after one more barrier, which gathers the threads. */
static double cross_barriers(team *all)
{
    pthread_barrier_wait(&all->barrier);
    const double start = now_seconds();
    for (uint32_t round = 0; round < all->rounds; round++)
        pthread_barrier_wait(&all->barrier);
    return now_seconds() - start;
}

static void *thread_main(void *all)
{
    cross_barriers(all);
    return NULL;
}

double time_pthread_barriers(uint32_t rounds)
{
    team all = {.rounds = rounds};
    require(pthread_barrier_init(&all.barrier, NULL, BARRIER_THREADS), "a barrier");
    pthread_t others[BARRIER_THREADS - 1];
    for (size_t i = 0; i < BARRIER_THREADS - 1; i++)
        require(pthread_create(&others[i], NULL, thread_main, &all), "a thread");
    const double seconds = cross_barriers(&all);
    for (size_t i = 0; i < BARRIER_THREADS - 1; i++)
        pthread_join(others[i], NULL);
    pthread_barrier_destroy(&all.barrier);
    return seconds;
}
