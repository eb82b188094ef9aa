#include "engine/diagnosis.h"

#include <stdlib.h>

#define KIND_INFO(identifier, name, status, help) {name, DW_ERROR_##status, help},
const dw_kind_info dw_kinds[DW_KIND_COUNT] = {DW_KINDS(KIND_INFO)};

static void append(dw_diagnoses *list, dw_diagnosis *diagnosis)
{
    dw_diagnosis **end = &list->first;
    while (*end != NULL) {
        end = &(*end)->next;
    }
    diagnosis->next = NULL;
    *end = diagnosis;
}

dw_diagnosis *dw_vdiagnose(dw_diagnoses *list, dw_kind kind, dw_where where, const char *format,
                           va_list arguments)
{
    dw_diagnosis *diagnosis = malloc(sizeof *diagnosis);
    if (diagnosis == NULL) {
        list->incomplete = true;
        return NULL;
    }
    *diagnosis = (dw_diagnosis){
        .kind = kind, .severity = DW_SEVERITY_ERROR, .where = where, .occurrences = 1};
    dw_text_vappend(&diagnosis->headline, format, arguments);
    append(list, diagnosis);
    return diagnosis;
}

dw_diagnosis *dw_diagnose(dw_diagnoses *list, dw_kind kind, dw_where where, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    dw_diagnosis *diagnosis = dw_vdiagnose(list, kind, where, format, arguments);
    va_end(arguments);
    return diagnosis;
}

DW_VPRINTF_LIKE(4)
static void add_remark(dw_diagnosis *diagnosis, dw_remark_kind kind, dw_where where,
                       const char *format, va_list arguments)
{
    dw_remark *remark = diagnosis != NULL ? malloc(sizeof *remark) : NULL;
    if (remark == NULL) {
        return;
    }
    *remark = (dw_remark){.kind = kind, .where = where};
    dw_text_vappend(&remark->text, format, arguments);
    dw_remark **end = &diagnosis->remarks;
    while (*end != NULL) {
        end = &(*end)->next;
    }
    *end = remark;
}

void dw_detail(dw_diagnosis *diagnosis, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_remark(diagnosis, DW_REMARK_DETAIL, DW_NOWHERE, format, arguments);
    va_end(arguments);
}

void dw_note(dw_diagnosis *diagnosis, dw_where where, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_remark(diagnosis, DW_REMARK_NOTE, where, format, arguments);
    va_end(arguments);
}

void dw_help(dw_diagnosis *diagnosis, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_remark(diagnosis, DW_REMARK_HELP, DW_NOWHERE, format, arguments);
    va_end(arguments);
}

static dw_diagnosis *find(const dw_diagnoses *list, dw_kind kind, dw_where where, dw_where other)
{
    dw_diagnosis *known = list->first;
    while (known != NULL &&
           (known->kind != kind || !((known->where == where && known->other == other) ||
                                     (known->where == other && known->other == where)))) {
        known = known->next;
    }
    return known;
}

bool dw_diagnoses_have(const dw_diagnoses *list, const dw_diagnosis *like)
{
    return find(list, like->kind, like->where, like->other) != NULL;
}

bool dw_diagnoses_fold(dw_diagnoses *list, dw_kind kind, dw_where where, dw_where other)
{
    dw_diagnosis *known = find(list, kind, where, other);
    if (known != NULL) {
        known->occurrences++;
    }
    return known != NULL;
}

static void destroy(dw_diagnosis *diagnosis)
{
    while (diagnosis->remarks != NULL) {
        dw_remark *remark = diagnosis->remarks;
        diagnosis->remarks = remark->next;
        dw_text_release(&remark->text);
        free(remark);
    }
    dw_text_release(&diagnosis->headline);
    free(diagnosis);
}

void dw_diagnoses_merge(dw_diagnoses *into, dw_diagnoses *from)
{
    while (from->first != NULL) {
        dw_diagnosis *diagnosis = from->first;
        from->first = diagnosis->next;
        dw_diagnosis *known = find(into, diagnosis->kind, diagnosis->where, diagnosis->other);
        /* One that ended the launch must not vanish into one that did not. */
        if (known != NULL && known->suppressible == diagnosis->suppressible) {
            known->occurrences += diagnosis->occurrences;
            destroy(diagnosis);
        } else {
            append(into, diagnosis);
        }
    }
    into->incomplete |= from->incomplete;
    from->incomplete = false;
}

void dw_diagnoses_remove_if(dw_diagnoses *list,
                            bool (*unwanted)(const dw_diagnoses *all, const dw_diagnosis *one))
{
    for (dw_diagnosis **link = &list->first; *link != NULL;) {
        dw_diagnosis *each = *link;
        if (unwanted(list, each)) {
            *link = each->next;
            destroy(each);
        } else {
            link = &each->next;
        }
    }
}

dw_status dw_diagnoses_status(const dw_diagnoses *list)
{
    dw_status status = list->incomplete ? DW_ERROR_OUT_OF_MEMORY : DW_OK;
    for (const dw_diagnosis *each = list->first; each != NULL; each = each->next) {
        const dw_status own = dw_kinds[each->kind].status;
        if (each->severity == DW_SEVERITY_ERROR && !each->suppressed &&
            (status == DW_OK || own == DW_ERROR_KERNEL)) {
            status = own;
        }
    }
    return status;
}

void dw_diagnoses_release(dw_diagnoses *list)
{
    while (list->first != NULL) {
        dw_diagnosis *diagnosis = list->first;
        list->first = diagnosis->next;
        destroy(diagnosis);
    }
    list->incomplete = false;
}
