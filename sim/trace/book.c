#include "trace/book.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "options/files.h"

enum { MOST_CHAPTERS = 100, BYTES_PER_EVENT = 1600 };

extern const char dw_timeline_page_head[];
extern const char dw_timeline_page_tail[];

typedef struct dw_chapter {
    struct dw_chapter *next;
    char *text;
} chapter_node;

bool dw_book_has_room(const dw_book *book, bool failed)
{
    const uint64_t share = failed ? 2 : 1;
    return book->chapters < share * MOST_CHAPTERS &&
           book->bytes < share * BYTES_PER_EVENT * book->most_events;
}

/* Also moves the shifts past all the chapter's numbers. */
static void write_shifted(FILE *out, const char *rest, uint64_t shifts[DW_MARKS])
{
    static const char marks[] = DW_MARK_PID DW_MARK_TID DW_MARK_TIME DW_MARK_FLOW DW_MARK_LAUNCH;
    uint64_t own[DW_MARKS];
    memcpy(own, shifts, sizeof own);
    for (;;) {
        const size_t plain = strcspn(rest, marks);
        fwrite(rest, 1, plain, out);
        if (rest[plain] == '\0') {
            return;
        }
        const size_t mark = (size_t)(rest[plain] - marks[0]);
        char *end = NULL;
        const uint64_t number = own[mark] + strtoull(rest + plain + 1, &end, 10);
        fprintf(out, "%" PRIu64, number + 1);
        shifts[mark] = number >= shifts[mark] ? number + 1 : shifts[mark];
        rest = end;
    }
}

static bool close_whole(FILE *out)
{
    const bool failed = ferror(out);
    return fclose(out) == 0 && !failed;
}

void dw_book_add(dw_book *book, const char *chapter)
{
    book->shifts[DW_MARK_LAUNCH[0] - DW_MARK_PID[0]] = book->launches++;
    chapter_node *node = chapter != NULL ? calloc(1, sizeof *node) : NULL;
    size_t length = 0;
    FILE *out = node != NULL ? open_memstream(&node->text, &length) : NULL;
    if (out == NULL) {
        free(node);
        return;
    }
    write_shifted(out, chapter, book->shifts);
    if (!close_whole(out)) {
        free(node->text);
        free(node);
        return;
    }
    chapter_node **end = &book->first;
    while (*end != NULL) {
        end = &(*end)->next;
    }
    *end = node;
    book->chapters++;
    book->bytes += length;
}

bool dw_is_page(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot != NULL && (strcasecmp(dot, ".html") == 0 || strcasecmp(dot, ".htm") == 0);
}

static void write_trace(FILE *out, const dw_book *book)
{
    const uint64_t left_out = book->launches - book->chapters;
    fprintf(out,
            "{\"traceEvents\":[\n{\"ph\":\"M\",\"pid\":0,\"name\":\"drywarp\",\"args\":"
            "{\"version\":1,\"launches\":%" PRIu64 ",\"launches_left_out\":%" PRIu64 "}}",
            book->launches, left_out);
    for (const chapter_node *each = book->first; each != NULL; each = each->next) {
        fputs(each->text, out);
    }
    if (left_out > 0) {
        fprintf(out,
                ",\n{\"ph\":\"i\",\"s\":\"g\",\"pid\":0,\"ts\":%" PRIu64 ",\"cat\":\"cut\","
                "\"name\":\"cut: %" PRIu64 " of %" PRIu64 " launches left out\"}",
                book->shifts[DW_MARK_TIME[0] - DW_MARK_PID[0]], left_out, book->launches);
    }
    fputs("\n]}\n", out);
}

bool dw_book_write(const dw_book *book, const char *path)
{
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    if (out == NULL) {
        return false;
    }
    fputs(dw_is_page(path) ? dw_timeline_page_head : "", out);
    write_trace(out, book);
    fputs(dw_is_page(path) ? dw_timeline_page_tail : "", out);
    const bool written = close_whole(out) && dw_write_whole(path, text, length);
    free(text);
    return written;
}

void dw_book_release(dw_book *book)
{
    while (book->first != NULL) {
        chapter_node *node = book->first;
        book->first = node->next;
        free(node->text);
        free(node);
    }
    *book = (dw_book){0};
}
