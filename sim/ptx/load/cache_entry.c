#include "ptx/load/cache_entry.h"

#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ptx/load/cache_folder.h"
#include "report/memo.h"

enum { MOST_ENTRY_BYTES = 1 << 30 };

typedef struct contents {
    int file;
    uint8_t *bytes; /* NULL unless all were read */
    size_t size;
    struct stat status;
} contents;

static uint64_t checksum(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, (const uint8_t *)bytes + at,
               size - at < sizeof word ? size - at : sizeof word);
        hash = dw_hash_number(hash, word);
    }
    return dw_hash_number(hash, size);
}

void dw_append_entry_path(dw_text *path, const char *folder, const dw_text *recipe)
{
    dw_text_append(path, "%s/" DW_ENTRY_PREFIX "%016llx%016llx.so", folder,
                   (unsigned long long)checksum(1, recipe->bytes, recipe->length),
                   (unsigned long long)checksum(2, recipe->bytes, recipe->length));
}

static contents open_contents(const char *path, int access)
{
    contents read = {.file = open(path, access | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK)};
    if (read.file < 0 || fstat(read.file, &read.status) != 0 || !S_ISREG(read.status.st_mode) ||
        read.status.st_uid != geteuid() || read.status.st_size > MOST_ENTRY_BYTES) {
        return read;
    }
    read.size = (size_t)read.status.st_size;
    read.bytes = malloc(read.size + 1);
    if (read.bytes != NULL && pread(read.file, read.bytes, read.size, 0) != (ssize_t)read.size) {
        free(read.bytes);
        read.bytes = NULL;
    }
    return read;
}

static bool close_contents(const contents *opened)
{
    free(opened->bytes);
    return opened->file >= 0 && close(opened->file) == 0;
}

/* Linkers write the section headers last. Mapping a shorter file would raise SIGBUS. */
static bool is_whole_object(const contents *object)
{
    ElfW(Ehdr) header;
    if (object->bytes == NULL || object->size < sizeof header) {
        return false;
    }
    memcpy(&header, object->bytes, sizeof header);
    return memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_shoff <= object->size &&
           (size_t)header.e_shnum * header.e_shentsize <= object->size - header.e_shoff;
}

bool dw_seal_entry(const char *path, const dw_text *recipe)
{
    const contents object = open_contents(path, O_RDWR | O_APPEND);
    bool sealed = is_whole_object(&object);
    if (sealed) {
        const uint64_t sum = checksum(0, object.bytes, object.size);
        sealed = write(object.file, recipe->bytes, recipe->length) == (ssize_t)recipe->length &&
                 write(object.file, &sum, sizeof sum) == (ssize_t)sizeof sum &&
                 fchmod(object.file, S_IRUSR | S_IWUSR) == 0;
    }
    return close_contents(&object) && sealed;
}

static bool is_entry_for(const contents *entry, const dw_text *recipe)
{
    uint64_t sum = 0;
    if (entry->bytes == NULL || entry->size < recipe->length + sizeof sum ||
        (entry->status.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
        return false;
    }
    const size_t object_bytes = entry->size - recipe->length - sizeof sum;
    memcpy(&sum, entry->bytes + entry->size - sizeof sum, sizeof sum);
    return memcmp(entry->bytes + object_bytes, recipe->bytes, recipe->length) == 0 &&
           sum == checksum(0, entry->bytes, object_bytes);
}

bool dw_claim_entry(const char *path, const dw_text *recipe)
{
    const contents entry = open_contents(path, O_RDONLY);
    const bool is_sound = is_entry_for(&entry, recipe);
    if (is_sound) {
        (void)futimens(entry.file, NULL);
    }
    (void)close_contents(&entry);
    return is_sound;
}
