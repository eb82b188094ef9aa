/* symbols.h through libdw. */
#include "report/symbols.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* Only what is in the file itself: the standard search would ask debuginfod servers. */
static int find_no_debuginfo(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                             const char *file, const char *link, GElf_Word crc, char **found)
{
    (void)module, (void)data, (void)name, (void)base, (void)file, (void)link, (void)crc,
        (void)found;
    return -1;
}

/* The file stays open for long, and must not leak into programs that this one starts. */
static int find_elf(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                    char **found, Elf **elf)
{
    const int file = dwfl_linux_proc_find_elf(module, data, name, base, found, elf);
    if (file >= 0) {
        (void)fcntl(file, F_SETFD, FD_CLOEXEC);
    }
    return file;
}

dw_symbols *dw_symbols_open(void)
{
    static const Dwfl_Callbacks callbacks = {.find_elf = find_elf,
                                             .find_debuginfo = find_no_debuginfo};
    Dwfl *session = dwfl_begin(&callbacks);
    if (session != NULL && (dwfl_linux_proc_report(session, getpid()) != 0 ||
                            dwfl_report_end(session, NULL, NULL) != 0)) {
        dwfl_end(session);
        session = NULL;
    }
    return (dw_symbols *)session;
}

void dw_symbols_close(dw_symbols *symbols)
{
    dwfl_end((Dwfl *)symbols);
}

/* Walks the units, since clang emits no address index. `code` becomes an address in the file. */
static Dwarf_Die *find_unit(dw_symbols *symbols, Dwarf_Addr *code)
{
    Dwfl_Module *module = symbols != NULL ? dwfl_addrmodule((Dwfl *)symbols, *code) : NULL;
    Dwarf_Addr bias = 0;
    Dwarf_Die *unit = module != NULL ? dwfl_module_nextcu(module, NULL, &bias) : NULL;
    while (unit != NULL && dwarf_haspc(unit, *code - bias) <= 0) {
        unit = dwfl_module_nextcu(module, unit, &bias);
    }
    *code -= bias;
    return unit;
}

bool dw_symbols_line(dw_symbols *symbols, uintptr_t code, dw_site *site)
{
    Dwarf_Addr address = code;
    Dwarf_Die *unit = find_unit(symbols, &address);
    Dwarf_Line *line = unit != NULL ? dwarf_getsrc_die(unit, address) : NULL;
    int number = 0;
    if (line == NULL || dwarf_lineno(line, &number) != 0) {
        return false;
    }
    *site = (dw_site){dwarf_linesrc(line, NULL, NULL), (uint32_t)number, 0};
    return site->file != NULL;
}

/* Replaces an entry by its type, without typedefs and qualifiers. */
static bool go_to_type(Dwarf_Die *entry)
{
    Dwarf_Attribute attribute;
    Dwarf_Die type;
    return dwarf_formref_die(dwarf_attr_integrate(entry, DW_AT_type, &attribute), &type) != NULL &&
           dwarf_peel_type(&type, entry) == 0;
}

static Dwarf_Word number_of(Dwarf_Die *entry, unsigned name, Dwarf_Word otherwise)
{
    Dwarf_Attribute attribute;
    Dwarf_Word value = 0;
    return dwarf_formudata(dwarf_attr_integrate(entry, name, &attribute), &value) == 0 ? value
                                                                                       : otherwise;
}

/* Moves to the next entry with a tag: among the children if `down`, else among the siblings. */
static bool advance(Dwarf_Die *entry, bool down, int tag)
{
    int status = down ? dwarf_child(entry, entry) : dwarf_siblingof(entry, entry);
    while (status == 0 && dwarf_tag(entry) != tag) {
        status = dwarf_siblingof(entry, entry);
    }
    return status == 0;
}

/* The kernel body's second parameter. */
static bool find_shared_parameter(dw_symbols *symbols, const dw_kernel *kernel, Dwarf_Die *entry)
{
    Dwarf_Addr body = (uintptr_t)kernel->body;
    const Dwarf_Die *unit = find_unit(symbols, &body);
    if (unit == NULL) {
        return false;
    }
    *entry = *unit;
    bool found = advance(entry, true, DW_TAG_subprogram);
    while (found && dwarf_haspc(entry, body) <= 0) {
        found = advance(entry, false, DW_TAG_subprogram);
    }
    return found && advance(entry, true, DW_TAG_formal_parameter) &&
           advance(entry, false, DW_TAG_formal_parameter);
}

static bool enter_member(Dwarf_Die *type, size_t *offset, dw_text *name)
{
    Dwarf_Die member = *type;
    for (bool found = advance(&member, true, DW_TAG_member); found;
         found = advance(&member, false, DW_TAG_member)) {
        const Dwarf_Word begin = number_of(&member, DW_AT_data_member_location, 0);
        Dwarf_Die member_type = member;
        Dwarf_Word bytes = 0;
        if (go_to_type(&member_type) && dwarf_aggregate_size(&member_type, &bytes) == 0 &&
            *offset - begin < bytes) {
            if (dwarf_diename(&member) != NULL) {
                dw_text_append(name, ".%s", dwarf_diename(&member));
            }
            *offset -= begin;
            *type = member_type;
            return true;
        }
    }
    return false;
}

static bool enter_element(Dwarf_Die *type, size_t *offset, dw_text *name)
{
    Dwarf_Word stride = 0;
    Dwarf_Die range = *type;
    if (dwarf_aggregate_size(type, &stride) != 0) {
        return false;
    }
    for (bool found = advance(&range, true, DW_TAG_subrange_type); found;
         found = advance(&range, false, DW_TAG_subrange_type)) {
        const Dwarf_Word count =
            number_of(&range, DW_AT_count, number_of(&range, DW_AT_upper_bound, 0) + 1);
        if (count == 0 || stride < count) {
            return false;
        }
        stride /= count;
        dw_text_append(name, "[%zu]", (size_t)(*offset / stride));
        *offset %= stride;
    }
    return go_to_type(type);
}

static bool enter(Dwarf_Die *type, size_t *offset, dw_text *name)
{
    const char *type_name = dwarf_diename(type);
    switch (dwarf_tag(type)) {
    case DW_TAG_array_type: return enter_element(type, offset, name);
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
    case DW_TAG_union_type:
        return (type_name == NULL || strcmp(type_name, "dw_mbarrier") != 0) &&
               enter_member(type, offset, name);
    default: return false;
    }
}

bool dw_symbols_variable(dw_symbols *symbols, const dw_kernel *kernel, size_t offset, dw_text *name)
{
    Dwarf_Die entry;
    if (!find_shared_parameter(symbols, kernel, &entry)) {
        return false;
    }
    const char *root = dwarf_diename(&entry);
    /* From the parameter to its pointer type, and on to what that points to. */
    for (uint32_t hops = 0; hops < 2; hops++) {
        if (root == NULL || !go_to_type(&entry)) {
            return false;
        }
    }
    dw_text_append(name, "%s", root);
    while (enter(&entry, &offset, name)) {
    }
    if (offset > 0) {
        dw_text_append(name, " + %zu", offset);
    }
    return true;
}
