/* The host's calls on global memory. */
#include <drywarp/shmem.h>
#include <string.h>

#include "engine/address.h"
#include "engine/heap.h"
#include "isa/instruction.h"

/* `allocation` may be NULL. */
DW_PRINTF_LIKE(4)
static dw_status refuse(const dw_site *site, dw_kind kind, const dw_allocation *allocation,
                        const char *format, ...)
{
    dw_diagnoses diagnoses = {0};
    va_list arguments;
    va_start(arguments, format);
    dw_note_allocation(dw_vdiagnose(&diagnoses, kind, dw_where_site(site), format, arguments),
                       allocation);
    va_end(arguments);
    return dw_publish_host_findings(&diagnoses);
}

static dw_status check_copy(const dw_site *site, const char *function, const dw_allocation *object,
                            const void *device, size_t bytes)
{
    const dw_copy_position at = dw_position_in(object, (uintptr_t)device);
    if (at.pe == DW_NAME_OF_ALL) {
        return refuse(site, DW_KIND_INVALID_ARGUMENT, object,
                      "%s is given a symmetric object; dw_shmem_copy_of gives one PE's copy",
                      function);
    }
    if (!dw_copy_holds(object, at, bytes)) {
        return refuse(site, DW_KIND_INVALID_ARGUMENT, object,
                      "%s is given %zu bytes at offset %td of PE %u's copy, which is out of bounds",
                      function, bytes, at.offset, at.pe);
    }
    return DW_OK;
}

static dw_status check_device_range(const dw_site *site, const char *function, const void *device,
                                    size_t bytes)
{
    dw_allocation allocation;
    if (!dw_heap_find(device, &allocation)) {
        return refuse(site, DW_KIND_INVALID_ARGUMENT, NULL,
                      "%s is given a device pointer that did not come from dw_malloc", function);
    }
    if (allocation.freed.file != NULL) {
        return refuse(site, DW_KIND_INVALID_ARGUMENT, &allocation,
                      "%s is given device memory that was freed", function);
    }
    if (allocation.use == DW_FOR_PES) {
        return check_copy(site, function, &allocation, device, bytes);
    }
    if (!dw_allocation_holds(&allocation, (uintptr_t)device, bytes)) {
        return refuse(
            site, DW_KIND_INVALID_ARGUMENT, &allocation,
            "%s is given %zu bytes at offset %td of an allocation, which is out of bounds",
            function, bytes, (ptrdiff_t)((uintptr_t)device - (uintptr_t)allocation.base));
    }
    return DW_OK;
}

static dw_status copy(const dw_site *site, bool to_device, void *to, const void *from, size_t bytes)
{
    const char *function = to_device ? "dw_memcpy_to_device" : "dw_memcpy_to_host";
    const void *host = to_device ? from : to;
    if (bytes == 0) {
        return DW_OK;
    }
    const dw_status status = check_device_range(site, function, to_device ? to : from, bytes);
    if (status != DW_OK) {
        return status;
    }
    dw_allocation allocation;
    if (host == NULL || dw_heap_find(host, &allocation)) {
        return refuse(site, DW_KIND_INVALID_ARGUMENT, NULL, "%s is given %s as its host pointer",
                      function, host == NULL ? "NULL" : "device memory");
    }
    memcpy(to, from, bytes);
    return DW_OK;
}

/* Each allocation takes two of the 65,530 mappings that Linux allows by default. */
static const char *mapping_hint(void)
{
    enum { MANY = 16000 };
    return dw_heap_count() >= MANY
               ? "; each buffer takes two mappings, so free some, or raise vm.max_map_count"
               : "";
}

void *dw_host_malloc(const char *file, uint32_t line, size_t bytes)
{
    dw_require_host("dw_malloc", __builtin_return_address(0));
    const dw_site site = {file, line, 0};
    void *device = dw_heap_allocate(bytes, site);
    if (device == NULL) {
        (void)refuse(&site, DW_KIND_OUT_OF_MEMORY, NULL,
                     "the host refuses an allocation of %zu bytes%s", bytes, mapping_hint());
    }
    return device;
}

dw_status dw_host_free(const char *file, uint32_t line, void *device)
{
    dw_require_host("dw_free", __builtin_return_address(0));
    const dw_site site = {file, line, 0};
    dw_allocation allocation;
    if (dw_heap_find(device, &allocation) && allocation.use == DW_FOR_PES) {
        return refuse(&site, DW_KIND_INVALID_ARGUMENT, &allocation,
                      "dw_free is given a symmetric object, which dw_shmem_free frees");
    }
    if (device == NULL || dw_heap_free(device, site)) {
        return DW_OK;
    }
    const dw_status status = check_device_range(&site, "dw_free", device, 0);
    return status != DW_OK ? status
                           : refuse(&site, DW_KIND_INVALID_ARGUMENT, NULL,
                                    "dw_free is given a pointer into the middle of an allocation");
}

dw_status dw_host_memcpy_to_device(const char *file, uint32_t line, void *device, const void *host,
                                   size_t bytes)
{
    dw_require_host("dw_memcpy_to_device", __builtin_return_address(0));
    return copy(&(dw_site){file, line, 0}, true, device, host, bytes);
}

dw_status dw_host_memcpy_to_host(const char *file, uint32_t line, void *host, const void *device,
                                 size_t bytes)
{
    dw_require_host("dw_memcpy_to_host", __builtin_return_address(0));
    return copy(&(dw_site){file, line, 0}, false, host, device, bytes);
}

dw_status dw_host_memset(const char *file, uint32_t line, void *device, uint8_t byte, size_t bytes)
{
    dw_require_host("dw_memset", __builtin_return_address(0));
    if (bytes == 0) {
        return DW_OK;
    }
    const dw_status status =
        check_device_range(&(dw_site){file, line, 0}, "dw_memset", device, bytes);
    if (status == DW_OK) {
        memset(device, byte, bytes);
    }
    return status;
}

void *dw_host_shmem_malloc(const char *file, uint32_t line, uint32_t pes, size_t bytes)
{
    dw_require_host("dw_shmem_malloc", __builtin_return_address(0));
    const dw_site site = {file, line, 0};
    if (pes == 0 || pes > DW_MAX_PES) {
        (void)refuse(&site, DW_KIND_INVALID_ARGUMENT, NULL,
                     "dw_shmem_malloc is given %u PEs, and takes 1 to %d", pes, DW_MAX_PES);
        return NULL;
    }
    void *symmetric = dw_heap_allocate_symmetric(pes, bytes, site);
    if (symmetric == NULL) {
        (void)refuse(&site, DW_KIND_OUT_OF_MEMORY, NULL,
                     "the host refuses an allocation of %zu bytes on each of %u PEs", bytes, pes);
    }
    return symmetric;
}

static dw_status find_symmetric(const dw_site *site, const char *function, const void *symmetric,
                                dw_allocation *object)
{

    if (!dw_heap_find(symmetric, object) || object->use != DW_FOR_PES ||
        dw_position_in(object, (uintptr_t)symmetric).pe != DW_NAME_OF_ALL) {
        return refuse(site, DW_KIND_INVALID_ARGUMENT, NULL,
                      "%s is given a pointer that did not come from dw_shmem_malloc", function);
    }
    return object->freed.file == NULL
               ? DW_OK
               : refuse(site, DW_KIND_INVALID_ARGUMENT, object,
                        "%s is given a symmetric object that was freed", function);
}

dw_status dw_host_shmem_free(const char *file, uint32_t line, void *symmetric)
{
    dw_require_host("dw_shmem_free", __builtin_return_address(0));
    const dw_site site = {file, line, 0};
    dw_allocation object;
    const dw_status status =
        symmetric == NULL ? DW_OK : find_symmetric(&site, "dw_shmem_free", symmetric, &object);
    if (symmetric == NULL || status != DW_OK || dw_heap_free(symmetric, site)) {
        return status;
    }
    return refuse(&site, DW_KIND_INVALID_ARGUMENT, &object,
                  "dw_shmem_free is given a pointer into the middle of an object");
}

void *dw_host_shmem_copy_of(const char *file, uint32_t line, const void *symmetric, int32_t pe)
{
    dw_require_host("dw_shmem_copy_of", __builtin_return_address(0));
    const dw_site site = {file, line, 0};
    dw_allocation object;
    if (find_symmetric(&site, "dw_shmem_copy_of", symmetric, &object) != DW_OK) {
        return NULL;
    }
    if (pe < 0 || (uint32_t)pe >= object.pes) {
        (void)refuse(&site, DW_KIND_INVALID_ARGUMENT, &object,
                     "dw_shmem_copy_of is given PE %d, and the object is on PEs 0 to %u", pe,
                     object.pes - 1);
        return NULL;
    }
    return dw_copy_of(&object, (uint32_t)pe) + dw_position_in(&object, (uintptr_t)symmetric).offset;
}
