#include "ptx/read/workspace.h"

#include <stdio.h>

enum { FIRST_ITEMS = 4 };

void dw_ptx_vfail(dw_ptx_workspace *work, const char *format, va_list arguments)
{
    work->problem->line = work->line;
    (void)vsnprintf(work->problem->text, sizeof work->problem->text, format, arguments);
    longjmp(work->escape, 1);
}

void dw_ptx_fail(dw_ptx_workspace *work, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    dw_ptx_vfail(work, format, arguments);
}

void dw_ptx_out_of_memory(dw_ptx_workspace *work)
{
    work->problem->out_of_memory = true;
    dw_ptx_fail(work, "the host has no memory for this PTX");
}

void *dw_ptx_take(dw_ptx_workspace *work, size_t bytes)
{
    void *memory = dw_arena_take(work->arena, bytes);
    if (memory == NULL) {
        dw_ptx_out_of_memory(work);
    }
    return memory;
}

const char *dw_ptx_copy(dw_ptx_workspace *work, const char *text, size_t length)
{
    return memcpy(dw_ptx_take(work, length + 1), text, length);
}

const char *dw_ptx_vformat(dw_ptx_workspace *work, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    const int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length < 0) {
        dw_ptx_out_of_memory(work);
    }
    char *text = dw_ptx_take(work, (size_t)length + 1);
    (void)vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

void *dw_ptx_grown(dw_ptx_workspace *work, void *items, size_t count, size_t item_bytes)
{
    if (count == 0) {
        return dw_ptx_take(work, FIRST_ITEMS * item_bytes);
    }
    const bool full = count >= FIRST_ITEMS && (count & (count - 1)) == 0;
    return full ? memcpy(dw_ptx_take(work, 2 * count * item_bytes), items, count * item_bytes)
                : items;
}
