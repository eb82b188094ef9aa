/* wmma: where each fragment keeps its elements, and the bits of each product. */
#include "wmma_forms.h"

CASE_BULK(ptx_wmma_fragments, 4, 1)
{
    wmma_run_fragments(test);
}

/* Each later batch gives each product 131,072 outputs. */
CASE_BULK(ptx_wmma_products, 9, 1)
{
    wmma_run_products(test, batch == 0 ? 0 : 1U << 17);
}
