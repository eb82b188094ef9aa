/* A table from a name within a numbered scope to a pointer. */
#ifndef DW_PTX_NAMES_H
#define DW_PTX_NAMES_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct dw_ptx_key {
    uint32_t scope;
    const char *text; /* must outlive the table, if it is added */
    size_t length;
} dw_ptx_key;

/* All zeros is empty. */
typedef struct dw_ptx_names {
    struct dw_ptx_named *slots;
    size_t count;
    size_t capacity;
} dw_ptx_names;

void *dw_ptx_look_up(const dw_ptx_names *names, dw_ptx_key key);

/* Adds or replaces. False if memory has run out. */
bool dw_ptx_bind(dw_ptx_names *names, dw_ptx_key key, void *value);
void dw_ptx_names_release(dw_ptx_names *names);

static inline bool dw_ptx_spells(const char *word, size_t length, const char *spelling)
{
    return strncmp(word, spelling, length) == 0 && spelling[length] == '\0';
}

#endif
