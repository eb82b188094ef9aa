/* The cases that are linked into the program. */
#ifndef DIFFTEST_REGISTRY_H
#define DIFFTEST_REGISTRY_H

#include "case.h"

/* The list is sorted by name. */
const case_entry *registry_first(void);

/* NULL, with a message on stderr, if there is no such case. */
const case_entry *registry_find(const char *name);

#endif
