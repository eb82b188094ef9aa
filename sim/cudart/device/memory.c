#include "cudart/device/memory.h"

#include <search.h>
#include <stdlib.h>

#include "cudart/device/properties.h"

enum { PITCH_ALIGNMENT = 512, HOST_MAPPED = 2 };

/* What the emulator's heap does not know of an allocation. One without a block is a variable. */
typedef struct block {
    void *base;
    size_t bytes;
    dw_cuda_origin origin;
    uint32_t flags;
} block;

static const struct {
    dw_cuda_memory_type type;
    const char *name;
} origins[] = {
    [DW_CUDA_FROM_DEVICE] = {DW_CUDA_DEVICE_MEMORY, "device memory"},
    [DW_CUDA_FROM_MANAGED] = {DW_CUDA_MANAGED_MEMORY, "managed memory"},
    [DW_CUDA_FROM_PINNED] = {DW_CUDA_HOST_MEMORY, "pinned host memory"},
    [DW_CUDA_FROM_REGISTERED] = {DW_CUDA_HOST_MEMORY, "registered host memory"},
    [DW_CUDA_FROM_VARIABLE] = {DW_CUDA_DEVICE_MEMORY, "a variable"},
    [DW_CUDA_FROM_MANAGED_VARIABLE] = {DW_CUDA_MANAGED_MEMORY, "a variable"},
};

static void *blocks;
static size_t device_bytes;

static int compare_blocks(const void *first, const void *second)
{
    const uintptr_t a = (uintptr_t)((const block *)first)->base;
    const uintptr_t b = (uintptr_t)((const block *)second)->base;
    return (a > b) - (a < b);
}

static block block_at(void *base)
{
    const block variable = {.base = base, .origin = DW_CUDA_FROM_VARIABLE};
    block *const *found = tfind(&variable, &blocks, compare_blocks);
    return found != NULL ? **found : variable;
}

static bool list(block added)
{
    block *kept = malloc(sizeof *kept);
    if (kept == NULL) {
        return false;
    }
    *kept = added;
    block *const *node = tsearch(kept, &blocks, compare_blocks);
    if (node == NULL || *node != kept) {
        free(kept);
        return node != NULL;
    }
    device_bytes += added.origin == DW_CUDA_FROM_DEVICE ? added.bytes : 0;
    return true;
}

static void unlist(void *base)
{
    block *const *found = tfind(&(block){.base = base}, &blocks, compare_blocks);
    if (found != NULL) {
        block *kept = *found;
        device_bytes -= kept->origin == DW_CUDA_FROM_DEVICE ? kept->bytes : 0;
        (void)tdelete(kept, &blocks, compare_blocks);
        free(kept);
    }
}

static void release(void *base)
{
    const dw_site site = dw_cuda_site();
    (void)dw_host_free(site.file, site.line, base);
    unlist(base);
}

static dw_cuda_error keep(block added)
{
    if (list(added)) {
        return DW_CUDA_SUCCESS;
    }
    release(added.base);
    return DW_CUDA_MEMORY_ALLOCATION;
}

/* Programs try sizes until one fits, so more than the GPU has is no finding. */
dw_cuda_error dw_cuda_allocate(void **base, size_t bytes, dw_cuda_origin origin, uint32_t flags)
{
    if (base == NULL) {
        return dw_cuda_refuse(dw_cuda_misuse(DW_CUDA_INVALID_VALUE), "is given NULL");
    }
    *base = NULL;
    if (bytes == 0 || bytes > DW_CUDA_MEMORY_BYTES - device_bytes) {
        return bytes == 0 ? DW_CUDA_SUCCESS : DW_CUDA_MEMORY_ALLOCATION;
    }
    const dw_site site = dw_cuda_site();
    void *fresh = dw_host_malloc(site.file, site.line, bytes);
    const dw_cuda_error error =
        fresh != NULL ? keep((block){fresh, bytes, origin, flags}) : DW_CUDA_MEMORY_ALLOCATION;
    *base = error == DW_CUDA_SUCCESS ? fresh : NULL;
    return error;
}

dw_cuda_error dw_cuda_allocate_pitched(void **base, size_t *pitch, size_t width, size_t rows)
{
    size_t bytes = 0;
    if (pitch == NULL || width > DW_CUDA_MEMORY_BYTES) {
        return pitch == NULL ? DW_CUDA_INVALID_VALUE : DW_CUDA_MEMORY_ALLOCATION;
    }
    *pitch = (width + PITCH_ALIGNMENT - 1) / PITCH_ALIGNMENT * PITCH_ALIGNMENT;
    return __builtin_mul_overflow(*pitch, rows, &bytes)
               ? DW_CUDA_MEMORY_ALLOCATION
               : dw_cuda_allocate(base, bytes, DW_CUDA_FROM_DEVICE, 0);
}

dw_cuda_error dw_cuda_register_memory(void *base, size_t bytes, uint32_t flags)
{
    if (base == NULL || bytes == 0 || bytes > UINTPTR_MAX - (uintptr_t)base) {
        return DW_CUDA_INVALID_VALUE;
    }
    if (!dw_stand_in_adopt(base, bytes, dw_cuda_site())) {
        dw_allocation allocation;
        return dw_stand_in_find(base, &allocation) && !allocation.adopted
                   ? DW_CUDA_INVALID_VALUE
                   : DW_CUDA_HOST_MEMORY_ALREADY_REGISTERED;
    }
    return keep((block){base, bytes, DW_CUDA_FROM_REGISTERED, flags});
}

dw_cuda_error dw_cuda_free(void *base, dw_cuda_origin origin)
{
    dw_cuda_refusal refusal = dw_cuda_misuse(DW_CUDA_INVALID_VALUE);
    dw_allocation allocation;
    if (base == NULL) {
        return dw_cuda_require(origin != DW_CUDA_FROM_REGISTERED);
    }
    if (!dw_stand_in_find(base, &allocation)) {
        return origin == DW_CUDA_FROM_REGISTERED
                   ? DW_CUDA_HOST_MEMORY_NOT_REGISTERED
                   : dw_cuda_refuse(refusal, "is given a pointer that CUDA did not allocate");
    }
    refusal.allocation = &allocation;
    if (allocation.freed.file != NULL) {
        return dw_cuda_refuse(refusal, "is given memory that was freed");
    }
    if (allocation.base != base) {
        return dw_cuda_refuse(refusal, "is given a pointer into the middle of an allocation");
    }
    const dw_cuda_origin actual = block_at(base).origin;
    if ((actual == DW_CUDA_FROM_MANAGED ? DW_CUDA_FROM_DEVICE : actual) != origin) {
        return dw_cuda_refuse(refusal, "is given %s, and takes only %s", origins[actual].name,
                              origins[origin].name);
    }
    release(base);
    return DW_CUDA_SUCCESS;
}

void dw_cuda_free_all(void)
{
    while (blocks != NULL) {
        const block *root = *(block **)blocks;
        if (root->origin == DW_CUDA_FROM_MANAGED_VARIABLE) {
            unlist(root->base);
        } else {
            release(root->base);
        }
    }
}

dw_cuda_error dw_cuda_manage_variable(void *base)
{
    return list((block){.base = base, .origin = DW_CUDA_FROM_MANAGED_VARIABLE})
               ? DW_CUDA_SUCCESS
               : DW_CUDA_MEMORY_ALLOCATION;
}

void dw_cuda_forget_variable(void *base)
{
    unlist(base);
}

dw_cuda_error dw_cuda_memory_info(size_t *free_bytes, size_t *total_bytes)
{
    (void)DW_CUDA_ANSWER(free_bytes, DW_CUDA_MEMORY_BYTES - device_bytes);
    (void)DW_CUDA_ANSWER(total_bytes, DW_CUDA_MEMORY_BYTES);
    return DW_CUDA_SUCCESS;
}

dw_cuda_pointer dw_cuda_describe(const void *address)
{
    dw_allocation allocation;
    if (!dw_stand_in_find(address, &allocation) || allocation.freed.file != NULL ||
        !dw_allocation_holds(&allocation, (uintptr_t)address, 1)) {
        return (dw_cuda_pointer){.attributes = {DW_CUDA_UNREGISTERED_MEMORY, -2, NULL, address}};
    }
    const block found = block_at(allocation.base);
    const dw_cuda_memory_type type = origins[found.origin].type;
    return (dw_cuda_pointer){{type, 0, address, type != DW_CUDA_DEVICE_MEMORY ? address : NULL},
                             found.flags | HOST_MAPPED,
                             allocation.base,
                             allocation.bytes};
}

dw_cuda_error dw_cuda_map(void **device, void *host, uint32_t flags)
{
    return flags == 0 && dw_cuda_describe(host).attributes.type == DW_CUDA_HOST_MEMORY
               ? DW_CUDA_ANSWER(device, host)
               : DW_CUDA_INVALID_VALUE;
}
