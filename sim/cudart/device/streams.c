#include "cudart/device/streams.h"

#include <stdlib.h>
#include <time.h>

enum { PER_THREAD_STREAM = 2, EVENT_UNTIMED = 2 };

static const struct {
    const char *name;
    uint32_t flags;
} kinds[] = {[DW_CUDA_STREAM] = {"stream", 1},
             [DW_CUDA_EVENT] = {"event", 7},
             [DW_CUDA_POOL] = {"memory pool", 0}};

static dw_cuda_handle *handles;
static dw_cuda_handle default_stream = {.kind = DW_CUDA_STREAM, .id = 1};
static dw_cuda_handle default_pool = {.kind = DW_CUDA_POOL, .settings = {0, 1, 1, 1}};
static uint64_t last_id = 1;

dw_cuda_error dw_cuda_create(void **handle, dw_cuda_handle_kind kind, uint32_t flags,
                             int32_t priority)
{
    if (handle == NULL || (flags & ~kinds[kind].flags) != 0) {
        return DW_CUDA_INVALID_VALUE;
    }
    dw_cuda_handle *created = malloc(sizeof *created);
    if (created == NULL) {
        return DW_CUDA_MEMORY_ALLOCATION;
    }
    const int32_t highest =
        priority < DW_CUDA_HIGHEST_PRIORITY ? DW_CUDA_HIGHEST_PRIORITY : priority;
    *created = (dw_cuda_handle){.next = handles,
                                .kind = kind,
                                .flags = flags,
                                .priority = highest > 0 ? 0 : highest,
                                .id = ++last_id,
                                .settings = {0, 1, 1, 1}};
    *handle = handles = created;
    return DW_CUDA_SUCCESS;
}

static dw_cuda_handle **link_to(const void *handle, dw_cuda_handle_kind kind)
{
    dw_cuda_handle **link = &handles;
    while (*link != NULL && (*link != handle || (*link)->kind != kind)) {
        link = &(*link)->next;
    }
    if (*link == NULL && handle != NULL) {
        (void)dw_cuda_refuse(dw_cuda_misuse(DW_CUDA_INVALID_RESOURCE_HANDLE),
                             "is given %s %s that was destroyed or never created",
                             kind == DW_CUDA_EVENT ? "an" : "a", kinds[kind].name);
    }
    return link;
}

dw_cuda_error dw_cuda_destroy(void *handle, dw_cuda_handle_kind kind)
{
    dw_cuda_handle **link = link_to(handle, kind);
    dw_cuda_handle *found = *link;
    if (found == NULL) {
        return DW_CUDA_INVALID_RESOURCE_HANDLE;
    }
    *link = found->next;
    free(found);
    return DW_CUDA_SUCCESS;
}

void dw_cuda_destroy_all(void)
{
    while (handles != NULL) {
        (void)dw_cuda_destroy(handles, handles->kind);
    }
}

dw_cuda_handle *dw_cuda_handle_of(void *handle, dw_cuda_handle_kind kind)
{
    if (kind == DW_CUDA_STREAM && (uintptr_t)handle <= PER_THREAD_STREAM) {
        return &default_stream;
    }
    return kind == DW_CUDA_POOL && handle == &default_pool ? handle : *link_to(handle, kind);
}

void *dw_cuda_default_pool(void)
{
    return &default_pool;
}

dw_cuda_error dw_cuda_record(void *event)
{
    dw_cuda_handle *found = dw_cuda_handle_of(event, DW_CUDA_EVENT);
    if (found == NULL) {
        return DW_CUDA_INVALID_RESOURCE_HANDLE;
    }
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    found->recorded_ns = (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
    return DW_CUDA_SUCCESS;
}

static bool has_time(const dw_cuda_handle *event)
{
    return event != NULL && event->recorded_ns != 0 && (event->flags & EVENT_UNTIMED) == 0;
}

dw_cuda_error dw_cuda_elapsed(float *milliseconds, void *start, void *end)
{
    const dw_cuda_handle *first = dw_cuda_handle_of(start, DW_CUDA_EVENT);
    const dw_cuda_handle *second = dw_cuda_handle_of(end, DW_CUDA_EVENT);
    if (!has_time(first) || !has_time(second)) {
        return DW_CUDA_INVALID_RESOURCE_HANDLE;
    }
    return DW_CUDA_ANSWER(milliseconds,
                          (float)(int64_t)(second->recorded_ns - first->recorded_ns) / 1e6F);
}
