#include "../common/program.h"
#include "gemm.h"

/* The API says on stderr why a call failed, so here a failure only has to stop the run. */
bool gemm_run(gemm_shape shape, bool wrong_parity, const uint16_t *a, const uint16_t *b, float *c)
{
    const size_t c_bytes = sizeof *c * shape.m * shape.n;
    uint16_t *device_a = example_upload(a, sizeof *a * shape.m * shape.k);
    uint16_t *device_b = example_upload(b, sizeof *b * shape.k * shape.n);
    const gemm_args args = {shape, device_a, device_b, dw_malloc(c_bytes), wrong_parity};
    const dw_launch_config config = gemm_config(shape);

    const bool ran = args.a && args.b && args.c && dw_launch(&gemm, &config, &args) == DW_OK &&
                     dw_memcpy_to_host(c, args.c, c_bytes) == DW_OK;
    dw_free(device_a);
    dw_free(device_b);
    dw_free(args.c);
    return ran;
}
