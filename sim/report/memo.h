/* Remembering things by a 64-bit key, and making such keys. */
#ifndef DW_REPORT_MEMO_H
#define DW_REPORT_MEMO_H

#include <stddef.h>
#include <stdint.h>

/* All zeros is empty. */
typedef struct dw_memo {
    void *root;
} dw_memo;

/* The `size` bytes kept for `key`, which start as zeros. NULL if memory runs out. */
void *dw_memo_at(dw_memo *memo, uint64_t key, size_t size);
void dw_memo_clear(dw_memo *memo);

/* Each extends `hash`, which may start as any number. */
uint64_t dw_hash_number(uint64_t hash, uint64_t number);
uint64_t dw_hash_text(uint64_t hash, const char *text);

#endif
