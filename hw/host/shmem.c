#include "shmem.h"

#include <drywarp/shmem.h>

#include <pthread.h>
#include <stdlib.h>

enum { SLOT_ALIGNMENT = 256 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static dw_hw_symmetric *objects;
static uint32_t object_count;

static size_t size_of(const dw_hw_symmetric *object)
{
    return object->pitch * (object->pes + 1);
}

/* Needs the lock. */
static dw_hw_symmetric *find(uintptr_t address)
{
    for (uint32_t i = 0; i < object_count; i++) {
        if (address - objects[i].name < size_of(&objects[i])) {
            return &objects[i];
        }
    }
    return NULL;
}

/* An object of no PEs if there is none. */
static dw_hw_symmetric object_at(const void *pointer)
{
    pthread_mutex_lock(&lock);
    const dw_hw_symmetric *found = find((uintptr_t)pointer);
    const dw_hw_symmetric object = found != NULL ? *found : (dw_hw_symmetric){0};
    pthread_mutex_unlock(&lock);
    return object;
}

static bool remember(dw_hw_symmetric object)
{
    pthread_mutex_lock(&lock);
    dw_hw_symmetric *grown = realloc(objects, (object_count + (size_t)1) * sizeof *grown);
    if (grown != NULL) {
        objects = grown;
        objects[object_count++] = object;
    }
    pthread_mutex_unlock(&lock);
    return grown != NULL;
}

static bool forget(uintptr_t name)
{
    pthread_mutex_lock(&lock);
    dw_hw_symmetric *found = find(name);
    const bool known = found != NULL && found->name == name;
    if (known) {
        *found = objects[--object_count];
    }
    pthread_mutex_unlock(&lock);
    return known;
}

hw_slot dw_hw_slot_of(const void *pointer)
{
    const dw_hw_symmetric object = object_at(pointer);
    if (object.pes == 0) {
        return HW_NO_SLOT;
    }
    return (uintptr_t)pointer - object.name < object.pitch ? HW_NAME_SLOT : HW_COPY_SLOT;
}

cudaError_t dw_hw_upload_objects(dw_hw_world *world)
{
    void *table = NULL;
    pthread_mutex_lock(&lock);
    const size_t bytes = object_count * sizeof *objects;
    cudaError_t error = cudaMalloc(&table, bytes);
    if (error == cudaSuccess) {
        error = cudaMemcpy(table, objects, bytes, cudaMemcpyHostToDevice);
    }
    world->objects = table;
    world->object_count = object_count;
    pthread_mutex_unlock(&lock);
    return error;
}

cudaError_t dw_hw_make_symmetric(uint32_t pes, size_t bytes, void **name)
{
    *name = NULL;
    if (bytes > SIZE_MAX / (pes + (size_t)1) - SLOT_ALIGNMENT) {
        return cudaErrorMemoryAllocation;
    }
    dw_hw_symmetric object = {0, bytes, (bytes / SLOT_ALIGNMENT + 1) * SLOT_ALIGNMENT, pes};
    void *slots = NULL;
    cudaError_t error = cudaMalloc(&slots, size_of(&object));
    if (error != cudaSuccess) {
        return error;
    }
    object.name = (uintptr_t)slots;
    error = cudaMemset(slots, 0, size_of(&object));
    if (error == cudaSuccess) {
        error = cudaStreamSynchronize(NULL);
    }
    if (error == cudaSuccess && remember(object)) {
        *name = slots;
        return cudaSuccess;
    }
    (void)cudaFree(slots);
    return error != cudaSuccess ? error : cudaErrorMemoryAllocation;
}

cudaError_t dw_hw_free_symmetric(void *name)
{
    return forget((uintptr_t)name) ? cudaFree(name) : cudaErrorInvalidValue;
}

void *dw_host_shmem_malloc(const char *file, uint32_t line, uint32_t pes, size_t bytes)
{
    const hw_call call = {file, line};
    if (pes == 0 || pes > DW_MAX_PES) {
        dw_hw_fail(call, DW_ERROR_INVALID_ARGUMENT, "a symmetric object has 1 to %d PEs, not %u",
                   DW_MAX_PES, pes);
        return NULL;
    }
    void *name = NULL;
    dw_hw_check(call, dw_hw_make_symmetric(pes, bytes, &name), DW_ERROR_OUT_OF_MEMORY,
                "cannot allocate %zu bytes on each of %u PEs", bytes, pes);
    return name;
}

dw_status dw_host_shmem_free(const char *file, uint32_t line, void *symmetric)
{
    if (symmetric == NULL) {
        return DW_OK;
    }
    return dw_hw_check((hw_call){file, line}, dw_hw_free_symmetric(symmetric),
                       DW_ERROR_INVALID_ARGUMENT,
                       "cannot free %p as an object from dw_shmem_malloc", symmetric);
}

void *dw_host_shmem_copy_of(const char *file, uint32_t line, const void *symmetric, int32_t pe)
{
    const hw_call call = {file, line};
    const dw_hw_symmetric object = object_at(symmetric);
    if (object.pes == 0 || (uintptr_t)symmetric - object.name > object.bytes) {
        dw_hw_fail(call, DW_ERROR_INVALID_ARGUMENT, "%p is not in an object from dw_shmem_malloc",
                   symmetric);
        return NULL;
    }
    if (pe < 0 || (size_t)pe >= object.pes) {
        dw_hw_fail(call, DW_ERROR_INVALID_ARGUMENT, "there is no PE %d: the object has %zu", pe,
                   object.pes);
        return NULL;
    }
    return (void *)((uintptr_t)symmetric + object.pitch * ((size_t)pe + 1));
}
