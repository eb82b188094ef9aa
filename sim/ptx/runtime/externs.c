#include "ptx/runtime/externs.h"

#include <pthread.h>
#include <string.h>

#include "engine/device_heap.h"
#include "isa/instruction.h"
#include "isa/print_format.h"
#include "ptx/runtime/access.h"
#include "report/memo.h"

enum { MOST_ASSERT_TEXT = 1024, FAILED = -1 };

static uint64_t word_at(const uint8_t *formal, size_t bytes)
{
    uint64_t word = 0;
    memcpy(&word, formal, bytes);
    return word;
}

static void set_result(uint8_t *formal, uint64_t value, size_t bytes)
{
    memcpy(formal, &value, bytes);
}

static uint64_t read_device(const void *c, uint64_t address, uint32_t bytes)
{
    return word_at(dw_rt_load_within_step(c, address, bytes), bytes);
}

void dw_rt_vprintf(const dw_rt_thread *c, const dw_site *site, uint8_t *const *formals)
{
    const dw_printer printer = {dw_enter(site), read_device, c};
    const uint64_t format = word_at(formals[1], sizeof format);
    const uint64_t arguments = word_at(formals[2], sizeof arguments);
    set_result(formals[0], format != 0 ? dw_print(&printer, format, arguments) : (uint32_t)FAILED,
               sizeof(uint32_t));
}

/* A control character would break the report's line. */
static void read_text(const dw_rt_thread *c, uint64_t address, char text[MOST_ASSERT_TEXT])
{
    size_t length = 0;
    for (; address != 0 && length + 1 < MOST_ASSERT_TEXT; length++) {
        const uint64_t byte = read_device(c, address + length, 1);
        if (byte == 0) {
            break;
        }
        text[length] = (char)(byte < ' ' ? ' ' : byte);
    }
    text[length] = '\0';
}

/* A site that outlives the launch. NULL if memory has run out. */
static const dw_site *lasting_site(const char *file, uint32_t line)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static dw_memo sites;
    const size_t bytes = strlen(file) + 1;
    pthread_mutex_lock(&lock);
    dw_site *site = dw_memo_at(&sites, dw_hash_text(line, file), sizeof *site + bytes);
    if (site != NULL && site->file == NULL) {
        *site = (dw_site){memcpy(site + 1, file, bytes), line, 0};
    }
    pthread_mutex_unlock(&lock);
    return site;
}

/* The call's own site is better where it knows the line, since it has the inlining chain too. */
void dw_rt_assertfail(const dw_rt_thread *c, const dw_site *site, uint8_t *const *formals)
{
    char condition[MOST_ASSERT_TEXT];
    char file[MOST_ASSERT_TEXT];
    (void)dw_enter(site);
    read_text(c, word_at(formals[0], sizeof(uint64_t)), condition);
    read_text(c, word_at(formals[1], sizeof(uint64_t)), file);
    const uint32_t line = (uint32_t)word_at(formals[2], sizeof line);
    const dw_location *location = ((const dw_translated_site *)site)->location;
    const bool is_known = *file == '\0' || (location != NULL && location->line == line);
    const dw_site *named = is_known ? NULL : lasting_site(file, line);
    dw_op_assert_fail(named != NULL ? named : site, condition, file, line);
}

static void allocate(const dw_site *site, uint8_t *const *formals, uint64_t alignment)
{
    dw_thread *self = dw_enter(site);
    const bool is_power = alignment != 0 && (alignment & (alignment - 1)) == 0;
    const void *block =
        is_power ? dw_device_malloc(self, word_at(formals[1], sizeof(uint64_t)), alignment) : NULL;
    set_result(formals[0], (uintptr_t)block, sizeof(uint64_t));
}

void dw_rt_malloc(const dw_rt_thread *c, const dw_site *site, uint8_t *const *formals)
{
    (void)c;
    allocate(site, formals, 1);
}

void dw_rt_aligned_malloc(const dw_rt_thread *c, const dw_site *site, uint8_t *const *formals)
{
    (void)c;
    allocate(site, formals, word_at(formals[2], sizeof(uint64_t)));
}

void dw_rt_free(const dw_rt_thread *c, const dw_site *site, uint8_t *const *formals)
{
    (void)c;
    const uint64_t pointer = word_at(formals[0], sizeof pointer);
    if (pointer != 0) {
        dw_device_free(dw_enter(site), pointer);
    }
}
