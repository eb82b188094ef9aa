/* demangler.h through libiberty. */
#include "report/demangler.h"

#include <setjmp.h>
#include <string.h>

#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

#include "engine/text.h"

/* It takes stack in proportion to a name, whose back references can double its length each. */
enum { MOST_MANGLED = 8192, MOST_DEMANGLED = 1 << 18 };

typedef struct output {
    dw_text text;
    jmp_buf escape; /* the demangler allocates nothing */
} output;

static void collect(const char *part, size_t length, void *context)
{
    output *out = context;
    dw_text_append(&out->text, "%.*s", (int)length, part);
    if (out->text.truncated || out->text.length > MOST_DEMANGLED) {
        longjmp(out->escape, 1);
    }
}

static bool fill(output *out, const char *mangled)
{
    if (setjmp(out->escape) != 0) {
        return false;
    }
    return cplus_demangle_v3_callback(mangled, DMGL_PARAMS | DMGL_NO_RECURSE_LIMIT, collect, out);
}

char *dw_run_demangler(const char *mangled)
{
    output out = {0};
    if (strlen(mangled) > MOST_MANGLED || !fill(&out, mangled)) {
        dw_text_release(&out.text);
    }
    return out.text.bytes;
}
