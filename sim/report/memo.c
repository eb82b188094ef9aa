#include "report/memo.h"

#include <search.h>
#include <stdlib.h>

typedef struct memo_entry {
    uint64_t key;
    max_align_t value[];
} entry;

static int compare(const void *left, const void *right)
{
    const uint64_t a = ((const entry *)left)->key;
    const uint64_t b = ((const entry *)right)->key;
    return (a > b) - (a < b);
}

void *dw_memo_at(dw_memo *memo, uint64_t key, size_t size)
{
    entry *const *known = tfind(&(entry){key}, &memo->root, compare);
    if (known != NULL) {
        return (*known)->value;
    }
    entry *added = calloc(1, sizeof *added + size);
    if (added == NULL) {
        return NULL;
    }
    added->key = key;
    if (tsearch(added, &memo->root, compare) == NULL) {
        free(added);
        return NULL;
    }
    return added->value;
}

void dw_memo_clear(dw_memo *memo)
{
    tdestroy(memo->root, free);
    memo->root = NULL;
}

uint64_t dw_hash_number(uint64_t hash, uint64_t number)
{
    const uint64_t odd = UINT64_C(0x9E3779B97F4A7C15);
    hash = (hash + 1) * odd;
    hash = (hash ^ hash >> 32 ^ number) * odd;
    return hash ^ hash >> 29;
}

uint64_t dw_hash_text(uint64_t hash, const char *text)
{
    for (; *text != '\0'; text++) {
        hash = dw_hash_number(hash, (unsigned char)*text);
    }
    return hash;
}
