#include "lesson.h"

#include <stdio.h>

dw_status lesson_launch(const lesson *chosen, dw_launch_config config, void *data)
{
    config.grid.x = chosen->ctas;
    config.cluster.x = chosen->ctas > 1 ? chosen->ctas : 0;
    config.block.x = chosen->threads;

    const lesson_args args = {dw_malloc(chosen->data_bytes)};
    if (args.data == NULL)
        return DW_ERROR_OUT_OF_MEMORY;
    dw_status status = dw_memcpy_to_device(args.data, data, chosen->data_bytes);
    if (status == DW_OK)
        status = dw_launch(chosen->kernel, &config, &args);
    if (status == DW_OK)
        status = dw_memcpy_to_host(data, args.data, chosen->data_bytes);
    dw_free(args.data);
    return status;
}

void lesson_count_from(uint32_t first, uint32_t *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = first++;
}

bool lesson_compare(const char *what, const uint32_t *values, const uint32_t *expected,
                    size_t count)
{
    size_t right = 0;
    for (size_t i = 0; i < count; i++)
        right += values[i] == expected[i];
    printf("%zu of %zu %s are right\n", right, count, what);
    return right == count;
}
