#include "ptx/read/names.h"

#include <stdlib.h>

#include "engine/random.h"

enum { FIRST_CAPACITY = 256 };

typedef struct dw_ptx_named {
    dw_ptx_key key;
    uint64_t hash;
    void *value; /* NULL in a free slot */
} slot;

static uint64_t hash_of(dw_ptx_key key)
{
    uint64_t hash = key.scope;
    for (size_t i = 0; i < key.length; i++) {
        hash = (hash + 1 + (uint8_t)key.text[i]) * DW_GOLDEN_RATIO;
    }
    return dw_mix(hash);
}

static slot *slot_of(const dw_ptx_names *names, dw_ptx_key key, uint64_t hash)
{
    for (size_t index = hash;; index++) {
        slot *each = &names->slots[index & (names->capacity - 1)];
        if (each->value == NULL ||
            (each->hash == hash && each->key.scope == key.scope && each->key.length == key.length &&
             memcmp(each->key.text, key.text, key.length) == 0)) {
            return each;
        }
    }
}

void *dw_ptx_look_up(const dw_ptx_names *names, dw_ptx_key key)
{
    return names->count > 0 ? slot_of(names, key, hash_of(key))->value : NULL;
}

static bool grow(dw_ptx_names *names)
{
    const size_t capacity = names->capacity > 0 ? 2 * names->capacity : FIRST_CAPACITY;
    const dw_ptx_names grown = {calloc(capacity, sizeof(slot)), names->count, capacity};
    if (grown.slots == NULL) {
        return false;
    }
    for (size_t i = 0; i < names->capacity; i++) {
        const slot *old = &names->slots[i];
        if (old->value != NULL) {
            *slot_of(&grown, old->key, old->hash) = *old;
        }
    }
    free(names->slots);
    *names = grown;
    return true;
}

bool dw_ptx_bind(dw_ptx_names *names, dw_ptx_key key, void *value)
{
    if (2 * names->count >= names->capacity && !grow(names)) {
        return false;
    }
    const uint64_t hash = hash_of(key);
    slot *found = slot_of(names, key, hash);
    names->count += found->value == NULL;
    *found = (slot){key, hash, value};
    return true;
}

void dw_ptx_names_release(dw_ptx_names *names)
{
    free(names->slots);
    *names = (dw_ptx_names){0};
}
