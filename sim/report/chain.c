#include "report/chain.h"

#include <string.h>

#include "report/demangle.h"
#include "report/memo.h"

enum { FUNCTION_WIDTH = 40, MOST_FRAMES = 32, MOST_BRIEF_CALLERS = 3 };

/* The kernel as a whole stands where its first instruction was called. */
static const dw_location *beginning_of(const dw_translated_kernel *translation)
{
    const dw_location *frame = NULL;
    for (size_t i = 0; frame == NULL && i < translation->site_count; i++) {
        frame = dw_first_known(translation->sites[i].location);
    }
    while (frame != NULL && dw_caller_of(frame) != NULL) {
        frame = dw_caller_of(frame);
    }
    return frame;
}

const dw_location *dw_chain_of(const dw_kernel *kernel, dw_where where)
{
    const dw_translated_kernel *translation = dw_translation_of(kernel);
    if (translation == NULL) {
        return NULL;
    }
    if (where == dw_where_site(&kernel->site)) {
        return beginning_of(translation);
    }
    const uint64_t index = (where - (uintptr_t)translation->sites) / sizeof *translation->sites;
    return index < translation->site_count ? dw_first_known(translation->sites[index].location)
                                           : NULL;
}

const dw_location *dw_first_caller(const dw_kernel *kernel, dw_where where)
{
    const dw_location *own = dw_own_frame(dw_chain_of(kernel, where));
    return own != NULL ? dw_caller_of(own) : NULL;
}

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash != NULL ? slash + 1 : path;
}

/* Shards that were built in different folders must agree. */
uint64_t dw_callers_identity(const dw_kernel *kernel, dw_where where)
{
    uint64_t hash = 0;
    for (const dw_location *frame = dw_first_caller(kernel, where); frame != NULL;
         frame = dw_caller_of(frame)) {
        hash = dw_hash_text(dw_hash_number(hash, frame->line), base_name(frame->file));
    }
    return hash;
}

/* A library's folders would only take up room. */
static void append_line(dw_text *out, const dw_location *frame)
{
    const char *file = dw_author_of(frame) == DW_BY_USER ? frame->file : base_name(frame->file);
    dw_text_append(out, "%s:%u", file, frame->line);
}

static void append_frame(dw_text *out, const char *relation, const dw_location *frame)
{
    dw_text_append(out, "%s ", relation);
    if (frame->function != NULL) {
        dw_text_append(out, "`%s` at ", dw_short_name(frame->function, FUNCTION_WIDTH).text);
    }
    append_line(out, frame);
    dw_text_append(out, "\n");
}

void dw_describe_chain(const dw_kernel *kernel, dw_where where, dw_text *lines)
{
    const dw_location *frame = dw_chain_of(kernel, where);
    const dw_location *own = dw_own_frame(frame);
    if (own == NULL) {
        return;
    }
    dw_text_append(lines, "PTX at %s:%u\n", dw_site_of(where)->file, dw_site_of(where)->line);
    const char *relation = "in";
    for (uint32_t shown = 0; frame != NULL && shown < MOST_FRAMES; shown++) {
        if (frame != own || frame->function != NULL) {
            append_frame(lines, relation, frame);
        }
        relation = frame == own ? "called from" : relation;
        frame = dw_caller_of(frame);
    }
}

void dw_describe_callers(const dw_kernel *kernel, dw_where where, dw_text *lines)
{
    const dw_location *frame = dw_first_caller(kernel, where);
    for (uint32_t shown = 0; frame != NULL && shown < MOST_BRIEF_CALLERS; shown++) {
        dw_text_append(lines, shown == 0 ? "called from " : ", from ");
        append_line(lines, frame);
        frame = dw_caller_of(frame);
    }
    if (frame != NULL) {
        dw_text_append(lines, ", ...");
    }
}
