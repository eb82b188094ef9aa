#include "cudart/device/caller.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/stand_in.h"

enum { MOST_FRAMES = 24 };

typedef struct known_call {
    const void *return_address;
    dw_site site;
    bool is_wrapper;
} known_call;

/* Never freed: allocations keep their sites. */
static void *known_calls;

static const char *last_part(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash != NULL ? slash + 1 : path;
}

const char *dw_cuda_object_name(const void *address)
{
    Dl_info object;
    return dladdr(address, &object) != 0 && object.dli_fname != NULL
               ? last_part(object.dli_fname)
               : program_invocation_short_name;
}

static int compare_calls(const void *first, const void *second)
{
    const uintptr_t a = (uintptr_t)((const known_call *)first)->return_address;
    const uintptr_t b = (uintptr_t)((const known_call *)second)->return_address;
    return (a > b) - (a < b);
}

static bool is_wrapper(const char *file)
{
    return strcmp(last_part(file), "cuda_runtime.h") == 0 ||
           strcmp(last_part(file), "device_functions.h") == 0 ||
           strstr(file, ".cudafe1.stub.c") != NULL;
}

static known_call look_up(const void *return_address)
{
    const uintptr_t code = (uintptr_t)return_address - 1;
    char *file = NULL;
    uint32_t line = 0;
    if (dw_stand_in_line(code, &file, &line)) {
        return (known_call){return_address, {file, line, 0}, is_wrapper(file)};
    }
    Dl_info object = {0};
    (void)dladdr(return_address, &object);
    const int length = asprintf(&file, "%s+0x%zx", dw_cuda_object_name(return_address),
                                (size_t)(code - (uintptr_t)object.dli_fbase));
    return (known_call){return_address, {length >= 0 ? file : "?", 0, 0}, false};
}

static known_call call_at(const void *return_address)
{
    const known_call key = {.return_address = return_address};
    known_call *const *found = tfind(&key, &known_calls, compare_calls);
    if (found != NULL) {
        return **found;
    }
    const known_call call = look_up(return_address);
    known_call *kept = malloc(sizeof *kept);
    if (kept != NULL) {
        *kept = call;
        if (tsearch(kept, &known_calls, compare_calls) == NULL) {
            free(kept);
        }
    }
    return call;
}

dw_site dw_cuda_caller_site(const void *return_address)
{
    known_call call = call_at(return_address);
    void *frames[MOST_FRAMES];
    const int count = call.is_wrapper ? backtrace(frames, MOST_FRAMES) : 0;
    int index = 0;
    while (index < count && frames[index] != return_address) {
        index++;
    }
    while (call.is_wrapper && ++index < count) {
        call = call_at(frames[index]);
    }
    return call.site;
}
