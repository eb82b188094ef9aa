#include "registry.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static case_entry *first;

void case_register(case_entry *entry)
{
    case_entry **link = &first;
    while (*link != NULL && strcmp((*link)->name, entry->name) < 0) {
        link = &(*link)->next;
    }
    if (*link != NULL && strcmp((*link)->name, entry->name) == 0) {
        fprintf(stderr, "difftest: two cases are named %s\n", entry->name);
        exit(EXIT_FAILURE);
    }
    entry->next = *link;
    *link = entry;
}

const case_entry *registry_first(void)
{
    return first;
}

const case_entry *registry_find(const char *name)
{
    for (const case_entry *entry = first; entry != NULL; entry = entry->next) {
        if (strcmp(entry->name, name) == 0) {
            return entry;
        }
    }
    fprintf(stderr, "difftest: there is no case '%s'; `difftest list` names them all\n", name);
    return NULL;
}
