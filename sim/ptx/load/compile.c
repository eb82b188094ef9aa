/* An entry is made in a workshop and then renamed into the cache, so that other runs see all of it
 * or nothing, and need no lock. */
#include "ptx/load/compile.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ptx/load/cache_entry.h"
#include "ptx/load/cache_folder.h"
#include "ptx/load/compiler.h"

#define FOLDER_ADVICE "set DRYWARP_CACHE_DIR to a folder of your own where programs may run"

extern const char dw_prelude[];

typedef struct job {
    dw_compiler compiler;
    dw_text recipe; /* the compiler's identity, and then the source */
    size_t source_offset;
    dw_refusal *refusal;
} job;

static bool refuse_folder(const job *order, const char *folder)
{
    dw_refuse_call(order->refusal, DW_ERROR_LIMIT, "cannot compile the kernel in %.300s: %s",
                   folder, strerror(errno));
    dw_advise(order->refusal, FOLDER_ADVICE);
    return false;
}

static bool write_source(const job *order, const char *path)
{
    FILE *file = fopen(path, "wxe");
    if (file == NULL) {
        return false;
    }
    const bool written = fputs(order->recipe.bytes + order->source_offset, file) >= 0;
    return fclose(file) == 0 && written;
}

static bool make_entry(const job *order, const char *workshop, const char *object)
{
    dw_text path = {0};
    dw_text_append(&path, "%s/kernel.c", workshop);
    const char *source = dw_text_string(&path);
    const bool compiled =
        (write_source(order, source) || refuse_folder(order, workshop)) &&
        dw_run_compiler(&order->compiler, workshop, source, object, order->refusal);
    dw_text_release(&path);
    if (compiled && !dw_seal_entry(object, &order->recipe)) {
        dw_refuse_call(order->refusal, DW_ERROR_LIMIT,
                       "the C compiler %.150s left no whole shared object in %.250s",
                       order->compiler.path, workshop);
        dw_advise(order->refusal, "free some space there, or set DRYWARP_CC to gcc or clang");
        return false;
    }
    return compiled;
}

static void *open_made(const job *order, const char *path)
{
    void *library = dlopen(path, RTLD_NOW);
    if (library == NULL) {
        dw_refuse_call(order->refusal, DW_ERROR_LIMIT, "cannot load the compiled kernel: %.400s",
                       dlerror());
        dw_advise(order->refusal, FOLDER_ADVICE);
    }
    return library;
}

/* `entry` is where to keep the result, or NULL. */
static void *build(const job *order, const char *parent, const char *entry)
{
    char workshop[PATH_MAX];
    if (!dw_open_workshop(parent, workshop)) {
        refuse_folder(order, parent);
        return NULL;
    }
    /* dlopen would take a path that it has seen for the library that was there then. */
    dw_text path = {0};
    dw_append_entry_path(&path, workshop, &order->recipe);
    const char *object = dw_text_string(&path);
    void *library = NULL;
    if (make_entry(order, workshop, object)) {
        library = open_made(order, entry != NULL && rename(object, entry) == 0 ? entry : object);
    }
    dw_text_release(&path);
    dw_remove_workshop(workshop);
    return library;
}

static void *through_cache(const job *order)
{
    char folder[PATH_MAX];
    if (!dw_find_cache(folder)) {
        return NULL;
    }
    dw_text path = {0};
    dw_append_entry_path(&path, folder, &order->recipe);
    const char *entry = dw_text_string(&path);
    void *library = dw_claim_entry(entry, &order->recipe) ? dlopen(entry, RTLD_NOW) : NULL;
    if (library == NULL) {
        library = build(order, folder, entry);
        dw_trim_cache(folder);
    }
    dw_text_release(&path);
    return library;
}

static void *past_cache(const job *order)
{
    const char *named = secure_getenv("TMPDIR");
    void *library = named != NULL && *named == '/' ? build(order, named, NULL) : NULL;
    return library != NULL ? library : build(order, "/tmp", NULL);
}

void *dw_compile(const dw_text *code, size_t whole_bytes, dw_refusal *refusal)
{
    job order = {.refusal = refusal};
    if (!dw_choose_compiler(&order.compiler, whole_bytes, refusal)) {
        return NULL;
    }
    dw_identify_compiler(&order.compiler, &order.recipe);
    order.source_offset = order.recipe.length;
    dw_text_append(&order.recipe, "%s", dw_prelude);
    void *library = NULL;
    if (!dw_text_append_text(&order.recipe, code) || order.recipe.truncated) {
        dw_refuse_for_memory(refusal);
    } else {
        /* Whatever failed in the cache, a full disk say, may work elsewhere. */
        library = through_cache(&order);
        library = library != NULL ? library : past_cache(&order);
    }
    dw_text_release(&order.recipe);
    return library;
}
