#include "conflicts/table.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "engine/thread_set.h"
#include "report/chain.h"
#include "report/sift.h"
#include "report/source.h"

/* It keeps its own words, since the kernel may be unloaded before the end. */
typedef struct row {
    struct row *next;
    dw_text file;
    uint32_t line;
    dw_text callers;
    dw_phrase access;
    dw_bank_tally tally;
} row;

typedef struct table {
    struct table *next;
    dw_text kernel;
    uint64_t launches;
    bool lacks_hooks;
    bool incomplete;
    dw_memo index;
    row *rows;
} table;

/* Under the report's lock. */
static dw_memo table_index;
static table *tables;
static pid_t owner; /* a forked child does not repeat its parent's tables */

static dw_phrase name_access(const dw_bank_site *site)
{
    static const char *const names[] = {[DW_BANK_LOAD] = "load",
                                        [DW_BANK_STORE] = "store",
                                        [DW_BANK_ATOMIC] = "atomic",
                                        [DW_BANK_COPY] = "cp.async"};
    return site->operation == DW_BANK_MATRIX
               ? dw_phrase_of("8x8 matrices")
               : dw_phrase_of("%u-byte %s", site->bytes, names[site->operation]);
}

static table *table_of(const dw_kernel *kernel)
{
    const uint64_t key = dw_hash_text(kernel->site.line, dw_kernel_symbol(kernel));
    table *found = dw_memo_at(&table_index, key, sizeof *found);
    if (found != NULL && found->launches++ == 0) {
        table **end = &tables;
        while (*end != NULL) {
            end = &(*end)->next;
        }
        *end = found;
        dw_text_append(&found->kernel, "%s", kernel->name);
        found->lacks_hooks = !kernel->has_hooks;
    }
    return found;
}

static void add_site(table *into, const dw_kernel *kernel, const dw_site_tally *site)
{
    const dw_where where = site->site.where;
    const dw_source_line at = dw_source_line_of(kernel, where);
    row *found = dw_memo_at(
        &into->index, dw_hash_access(dw_place_identity(kernel, where), &site->site), sizeof *found);
    if (found == NULL) {
        into->incomplete = true;
        return;
    }
    if (found->access.text[0] == '\0') {
        *found = (row){.next = into->rows, .line = at.line, .access = name_access(&site->site)};
        into->rows = found;
        dw_text_append(&found->file, "%s", at.file);
        dw_describe_callers(kernel, where, &found->callers);
    }
    dw_bank_tally_add(&found->tally, &site->tally);
}

/* The most conflicts first, and otherwise in the order of the source. */
static bool goes_before(const row *a, const row *b)
{
    if (a->tally.conflicts != b->tally.conflicts) {
        return a->tally.conflicts > b->tally.conflicts;
    }
    const int files = strcmp(dw_text_string(&a->file), dw_text_string(&b->file));
    if (files != 0 || a->line != b->line) {
        return files != 0 ? files < 0 : a->line < b->line;
    }
    return strcmp(a->access.text, b->access.text) < 0;
}

static row *take_first(row **rows)
{
    row **first = rows;
    for (row **link = rows; *link != NULL; link = &(*link)->next) {
        first = goes_before(*link, *first) ? link : first;
    }
    row *taken = *first;
    *first = taken->next;
    return taken;
}

static void print_row(const row *each)
{
    const dw_bank_tally *tally = &each->tally;
    (void)fprintf(stderr, "%11" PRIu64 "%12" PRIu64 "%10" PRIu64 "  %-18s%s:%u%s%s\n",
                  tally->conflicts, tally->wavefronts, tally->requests, each->access.text,
                  dw_text_string(&each->file), each->line, each->callers.length > 0 ? ", " : "",
                  dw_text_string(&each->callers));
    if (tally->conflicts > 0) {
        (void)fprintf(stderr, "%35sat worst %u-way: %s in bank %u\n", "", tally->worst.ways,
                      dw_name_bits("lane", tally->worst.lanes).phrase.text, tally->worst.bank);
    }
}

static void print_gaps(const table *each, uint64_t lost)
{
    if (each->lacks_hooks) {
        (void)fputs("  not counted: plain loads and stores (the kernel has no hooks)\n", stderr);
    }
    if (lost > 0) {
        (void)fprintf(stderr,
                      "  not counted: %" PRIu64 " accesses of lanes far behind their warp\n", lost);
    }
    if (each->incomplete) {
        (void)fputs("  not counted: some accesses, for lack of memory\n", stderr);
    }
}

/* Empties it. */
static void print_table(table *each)
{
    dw_bank_tally total = {0};
    for (const row *line = each->rows; line != NULL; line = line->next) {
        dw_bank_tally_add(&total, &line->tally);
    }
    (void)fprintf(stderr,
                  "drywarp: kernel `%s`, %" PRIu64 " %s: bank conflicts cause %" PRIu64
                  " of %" PRIu64 " wavefronts\n%s",
                  dw_text_string(&each->kernel), each->launches,
                  each->launches == 1 ? "launch" : "launches", total.conflicts, total.wavefronts,
                  each->rows != NULL ? "  conflicts  wavefronts  requests  access            line\n"
                                     : "");
    while (each->rows != NULL) {
        row *first = take_first(&each->rows);
        print_row(first);
        dw_text_release(&first->file);
        dw_text_release(&first->callers);
    }
    print_gaps(each, total.lost);
    dw_text_release(&each->kernel);
    dw_memo_clear(&each->index);
}

__attribute__((destructor)) static void print_tables(void)
{
    if (owner != getpid()) {
        return;
    }
    dw_report_begin();
    for (; tables != NULL; tables = tables->next) {
        print_table(tables);
    }
    (void)fputs("drywarp: wavefronts are not counted for wmma, wgmma, bulk copies, mbarriers, "
                "copies of large structs, or another block's memory\n",
                stderr);
    dw_memo_clear(&table_index);
    dw_report_end();
}

void dw_tabulate_banks(const dw_kernel *kernel, const dw_site_tally *sites, bool incomplete)
{
    dw_report_begin();
    owner = getpid();
    table *into = table_of(kernel);
    for (; into != NULL && sites != NULL; sites = sites->next) {
        add_site(into, kernel, sites);
    }
    if (into != NULL) {
        into->incomplete |= incomplete;
    }
    dw_report_end();
}
