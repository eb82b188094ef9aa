/* The host's calls on global memory. */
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

void *dw_host_malloc(const char *file, uint32_t line, size_t bytes)
{
    dw_require_host("dw_malloc", __builtin_return_address(0));
    const dw_site site = {file, line, 0};
    void *device = dw_heap_allocate(bytes, site);
    if (device == NULL) {
        (void)refuse(&site, DW_KIND_OUT_OF_MEMORY, NULL,
                     "the host refuses an allocation of %zu bytes", bytes);
    }
    return device;
}

dw_status dw_host_free(const char *file, uint32_t line, void *device)
{
    dw_require_host("dw_free", __builtin_return_address(0));
    const dw_site site = {file, line, 0};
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
