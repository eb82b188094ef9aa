/* Runs the all-reduce in kernel.c and checks every sum. */
#include "exchange.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static bool exchange_on_device(const exchange_vectors *in, exchange_vectors *out)
{
    exchange_vectors *device_in = dw_malloc(sizeof *in);
    exchange_vectors *device_out = dw_malloc(sizeof *out);
    const exchange_args args = {device_in, device_out};
    const dw_launch_config config = exchange_config();

    const bool ran = device_in && device_out &&
                     dw_memcpy_to_device(device_in, in, sizeof *in) == DW_OK &&
                     dw_launch(&cluster_exchange, &config, &args) == DW_OK &&
                     dw_memcpy_to_host(out, device_out, sizeof *out) == DW_OK;
    dw_free(device_in);
    dw_free(device_out);
    return ran;
}

static bool check_cta(const exchange_vectors *in, const exchange_vectors *out, uint32_t cta)
{
    const uint32_t first_of_cluster = cta - cta % EXCHANGE_RANKS;
    for (uint32_t i = 0; i < EXCHANGE_LENGTH; i++) {
        uint32_t expected = 0;
        for (uint32_t rank = 0; rank < EXCHANGE_RANKS; rank++)
            expected += in->of_cta[first_of_cluster + rank][i];
        if (out->of_cta[cta][i] != expected) {
            fprintf(stderr,
                    "cluster_exchange: sum %" PRIu32 " of CTA %" PRIu32 " is %" PRIu32
                    ", but should be %" PRIu32 "\n",
                    i, cta, out->of_cta[cta][i], expected);
            return false;
        }
    }
    return true;
}

int main(void)
{
    exchange_vectors in;
    exchange_vectors out;
    exchange_make_inputs(&in);
    if (!exchange_on_device(&in, &out))
        return EXIT_FAILURE;
    for (uint32_t cta = 0; cta < EXCHANGE_CTAS; cta++)
        if (!check_cta(&in, &out, cta))
            return EXIT_FAILURE;
    printf("cluster_exchange on %s: all sums are right in %d clusters of %d CTAs\n", dw_backend(),
           EXCHANGE_CLUSTERS, EXCHANGE_RANKS);
    return EXIT_SUCCESS;
}
