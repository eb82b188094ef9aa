#include "exchange.h"

/* Scrambled values, so that one sent to the wrong place changes a sum. */
void exchange_make_inputs(exchange_vectors *in)
{
    for (uint32_t cta = 0; cta < EXCHANGE_CTAS; cta++) {
        for (uint32_t i = 0; i < EXCHANGE_LENGTH; i++) {
            const uint32_t spread = (cta * EXCHANGE_LENGTH + i + 1) * 2654435761U;
            in->of_cta[cta][i] = spread ^ spread >> 15;
        }
    }
}
