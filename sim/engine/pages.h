/* Address space from the system. */
#ifndef DW_ENGINE_PAGES_H
#define DW_ENGINE_PAGES_H

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* What fresh device memory holds: a NaN in every floating-point format, and a huge index. */
enum { DW_POISON = 0xFF };

static inline size_t dw_whole_pages(size_t bytes)
{
    const size_t page = (size_t)getpagesize();
    return (bytes + page - 1) / page * page;
}

/* NULL on failure. The pages cost nothing until they are touched. */
static inline uint8_t *dw_map_pages(size_t bytes, int protection)
{
    void *pages = mmap(NULL, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

static inline void dw_unmap_pages(void *pages, size_t bytes)
{
    if (pages != NULL) {
        (void)munmap(pages, bytes);
    }
}

/* Zeros, of which few may ever be touched. calloc may clear them all, and a mapping takes calls to
 * the system. */
enum { DW_MAPPED_TABLE_BYTES = 256 * 1024 };

static inline void *dw_create_table(size_t bytes)
{
    return bytes < DW_MAPPED_TABLE_BYTES ? calloc(1, bytes)
                                         : dw_map_pages(bytes, PROT_READ | PROT_WRITE);
}

static inline void dw_destroy_table(void *table, size_t bytes)
{
    if (bytes < DW_MAPPED_TABLE_BYTES) {
        free(table);
    } else {
        dw_unmap_pages(table, bytes);
    }
}

#endif
