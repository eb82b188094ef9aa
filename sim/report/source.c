#include "report/source.h"

#include <link.h>
#include <pthread.h>
#include <string.h>

#include "options/rules.h"
#include "report/chain.h"
#include "report/demangle.h"
#include "report/memo.h"
#include "report/symbols.h"

typedef struct known_line {
    bool looked_up;
    bool found;
    dw_site site;
} known_line;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint64_t library_changes;
static dw_symbols *opened;
static dw_memo lines;

static int count_library_changes(struct dl_phdr_info *info, size_t size, void *count)
{
    (void)size;
    *(uint64_t *)count = info->dlpi_adds + info->dlpi_subs;
    return 1;
}

void dw_report_begin(void)
{
    uint64_t changes = 0;
    (void)dl_iterate_phdr(count_library_changes, &changes);
    pthread_mutex_lock(&lock);
    if (changes != library_changes) {
        library_changes = changes;
        dw_memo_clear(&lines);
        dw_symbols_close(opened);
        opened = NULL;
    }
}

void dw_report_end(void)
{
    pthread_mutex_unlock(&lock);
}

static dw_symbols *symbols(void)
{
    if (opened == NULL) {
        opened = dw_symbols_open();
    }
    return opened;
}

static known_line look_up(uintptr_t code)
{
    known_line spare = {0};
    known_line *known = dw_memo_at(&lines, code, sizeof *known);
    if (known == NULL) {
        known = &spare;
    }
    if (!known->looked_up) {
        known->found = dw_symbols_line(symbols(), code, &known->site);
        known->looked_up = true;
    }
    return *known;
}

dw_source_line dw_source_line_of(const dw_kernel *kernel, dw_where where)
{
    if (where == DW_NOWHERE) {
        return (dw_source_line){NULL, 0, false};
    }
    const dw_location *own = dw_own_frame(dw_chain_of(kernel, where));
    if (own != NULL) {
        return (dw_source_line){own->file, own->line, true};
    }
    if ((where & DW_WHERE_IS_CODE) == 0) {
        return (dw_source_line){dw_site_of(where)->file, dw_site_of(where)->line, true};
    }
    const known_line known = look_up(where & ~DW_WHERE_IS_CODE);
    if (!known.found) {
        return (dw_source_line){kernel->site.file, kernel->site.line, false};
    }
    /* Debug information has full paths, where __FILE__ may have been shortened by the build. */
    const bool shortened = dw_path_ends_with(known.site.file, kernel->site.file);
    return (dw_source_line){shortened ? kernel->site.file : known.site.file, known.site.line, true};
}

void dw_source_root(const dw_kernel *kernel, dw_text *root)
{
    const known_line known =
        dw_translation_of(kernel) == NULL ? look_up((uintptr_t)kernel->entry) : (known_line){0};
    if (known.found && dw_path_ends_with(known.site.file, kernel->site.file)) {
        dw_text_append(root, "%.*s", (int)(strlen(known.site.file) - strlen(kernel->site.file)),
                       known.site.file);
    }
}

static bool name_translated_variable(const dw_translated_kernel *translation, size_t offset,
                                     dw_text *name)
{
    for (size_t i = 0; i < translation->shared_variable_count; i++) {
        const dw_shared_variable *variable = &translation->shared_variables[i];
        if (offset - variable->offset < variable->bytes) {
            dw_text_append(name, "%s", dw_short_name(variable->name, 0).text);
            if (offset > variable->offset) {
                dw_text_append(name, " + %zu", offset - variable->offset);
            }
            return true;
        }
    }
    return false;
}

bool dw_source_variable(const dw_kernel *kernel, size_t offset, dw_text *name)
{
    if (dw_translation_of(kernel) != NULL) {
        return name_translated_variable(dw_translation_of(kernel), offset, name);
    }
    return kernel != NULL && dw_symbols_variable(symbols(), kernel, offset, name);
}
