/* A timeline's file: a chapter for each launch, as long as there is room.
 *
 * A chapter is a list of Chrome trace events, each after a comma. Any process may have written it,
 * so its numbers count from 0, and a mark before each says what it is to be shifted by. JSON has no
 * other use for those characters. */
#ifndef DW_TRACE_BOOK_H
#define DW_TRACE_BOOK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define DW_TRACE_VARIABLE "DRYWARP_TRACE"
/* Names the file that the command will write from its journal. */
#define DW_COLLECTED_TRACE_VARIABLE "DRYWARP_JOURNAL_TRACE"

#define DW_MARK_PID "\001"
#define DW_MARK_TID "\002"
#define DW_MARK_TIME "\003"
#define DW_MARK_FLOW "\004"
#define DW_MARK_LAUNCH "\005"
enum { DW_MARKS = 5 };

/* All zeros but for `most_events` is an empty book. */
typedef struct dw_book {
    uint64_t most_events; /* of a cluster; the book's room is in proportion */
    struct dw_chapter *first;
    uint64_t chapters;
    uint64_t bytes;
    uint64_t launches; /* with those left out */
    uint64_t shifts[DW_MARKS];
} dw_book;

/* Launches that failed have room when others no longer do. */
bool dw_book_has_room(const dw_book *book, bool failed);

/* NULL, or a lack of memory, counts a launch as left out. */
void dw_book_add(dw_book *book, const char *chapter);

bool dw_is_page(const char *path);

/* Writes the file whole or not at all. On failure errno says why. */
bool dw_book_write(const dw_book *book, const char *path);

void dw_book_release(dw_book *book);

#endif
