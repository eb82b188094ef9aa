/* A finding as the emulator builds it: data that sim/report turns into text.
 *
 * Where memory runs out a diagnosis is NULL. Every function accepts that, and the list keeps
 * the failure's status. */
#ifndef DW_ENGINE_DIAGNOSIS_H
#define DW_ENGINE_DIAGNOSIS_H

#include <drywarp/findings.h>

#include "engine/kinds.h"
#include "engine/text.h"

/* A place in the source: the dw_site of an API call, or the code address of a plain access. */
typedef uint64_t dw_where;
#define DW_NOWHERE ((dw_where)0)
#define DW_WHERE_IS_CODE (UINT64_C(1) << 63)

static inline dw_where dw_where_site(const dw_site *site)
{
    return (uintptr_t)site;
}

/* For a place that is not a code address. */
static inline const dw_site *dw_site_of(dw_where where)
{
    return (const dw_site *)(uintptr_t)where;
}

static inline dw_where dw_where_code(uintptr_t address)
{
    return address | DW_WHERE_IS_CODE;
}

/* The byte before a return address is within the call. */
static inline dw_where dw_where_called(const void *return_address)
{
    return dw_where_code((uintptr_t)return_address - 1);
}

/* In a diagnosis's text, a decimal offset between two of these stands for the variable at that
 * offset of the kernel's shared struct. Looking names up is left to the report. */
#define DW_VARIABLE_MARK "\x1f"

typedef enum dw_remark_kind { DW_REMARK_DETAIL, DW_REMARK_NOTE, DW_REMARK_HELP } dw_remark_kind;

typedef struct dw_remark {
    struct dw_remark *next;
    dw_remark_kind kind;
    dw_where where;
    dw_text text;
} dw_remark;

/* A finding's place in a timeline, which the tracer fills in. */
typedef struct dw_pin {
    uint32_t schedule; /* among those traced, from 1; 0 if it has no place */
    uint32_t row;
    uint64_t cluster;
    uint64_t time;
} dw_pin;

typedef struct dw_diagnosis {
    struct dw_diagnosis *next;
    dw_kind kind;
    dw_severity severity;
    dw_where where;
    dw_where other; /* with `kind` and `where`, in either order, what makes two findings the same */
    uint64_t occurrences;
    bool suppressible; /* the launch went on after it */
    bool suppressed;
    bool debugged;                   /* a debugger has been told of it */
    const struct dw_thread *culprit; /* or NULL; valid only while it is in a cluster's own list */
    dw_text headline;
    dw_remark *remarks;
    dw_pin pin;
} dw_diagnosis;

/* All zeros is an empty list. */
typedef struct dw_diagnoses {
    dw_diagnosis *first;
    bool incomplete; /* one was lost for lack of memory */
} dw_diagnoses;

/* Adds an error. */
dw_diagnosis *dw_diagnose(dw_diagnoses *list, dw_kind kind, dw_where where, const char *format, ...)
    DW_PRINTF_LIKE(4);
dw_diagnosis *dw_vdiagnose(dw_diagnoses *list, dw_kind kind, dw_where where, const char *format,
                           va_list arguments) DW_VPRINTF_LIKE(4);

/* A line under the headline or the last note; a note, which may be DW_NOWHERE; advice. */
void dw_detail(dw_diagnosis *diagnosis, const char *format, ...) DW_PRINTF_LIKE(2);
void dw_note(dw_diagnosis *diagnosis, dw_where where, const char *format, ...) DW_PRINTF_LIKE(3);
void dw_help(dw_diagnosis *diagnosis, const char *format, ...) DW_PRINTF_LIKE(2);

bool dw_diagnoses_have(const dw_diagnoses *list, const dw_diagnosis *like);

/* Counts one more occurrence if the list has this finding already. */
bool dw_diagnoses_fold(dw_diagnoses *list, dw_kind kind, dw_where where, dw_where other);

/* Empties `from` into `into`, folding duplicates. */
void dw_diagnoses_merge(dw_diagnoses *into, dw_diagnoses *from);

void dw_diagnoses_remove_if(dw_diagnoses *list,
                            bool (*unwanted)(const dw_diagnoses *all, const dw_diagnosis *one));

/* The status of the first error, a mistake in the kernel going before a limit. */
dw_status dw_diagnoses_status(const dw_diagnoses *list);
void dw_diagnoses_release(dw_diagnoses *list);

/* Reports and releases findings that belong to no launch. The host layer defines it. */
dw_status dw_publish_host_findings(dw_diagnoses *list);

#endif
