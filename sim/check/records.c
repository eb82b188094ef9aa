/* Free records are listed through `next_record`, and lists of them through `length`. The first
 * record of a block only links it to others. */
#include "check/records.h"

#include "engine/pages.h"

enum { MOST_RECORDS = 1 << 28, BLOCK_RECORDS = 64, MOST_KEPT_RECORDS = 1 << 16 };

/* A pool that was little used, for the next schedule. Record 0, which must be zeros, stays so. */
static _Atomic(void *) kept_pages;

_Static_assert(sizeof(dw_deed) == 24 && sizeof(dw_chain_facts) == 16, "a record has no padding");

bool dw_record_pool_create(dw_record_pool *pool)
{
    void *pages = atomic_exchange(&kept_pages, NULL);
    if (pages == NULL) {
        pages = dw_map_pages(MOST_RECORDS * sizeof(dw_past_access), PROT_READ | PROT_WRITE);
    }
    *pool = (dw_record_pool){
        .records = pages, .lock = PTHREAD_MUTEX_INITIALIZER, .used = BLOCK_RECORDS};
    return pages != NULL;
}

void dw_record_pool_destroy(dw_record_pool *pool)
{
    void *pages = pool->used <= MOST_KEPT_RECORDS ? atomic_exchange(&kept_pages, pool->records)
                                                  : pool->records;
    dw_unmap_pages(pages, MOST_RECORDS * sizeof(dw_past_access));
}

static dw_chain_facts *links_of(const dw_record_supply *supply, uint32_t record)
{
    return &supply->pool->records[record].body.chain;
}

static void take_block(dw_record_supply *supply)
{
    dw_record_pool *pool = supply->pool;
    uint32_t block = pool->spare_blocks;
    if (block != 0) {
        pool->spare_blocks = links_of(supply, block)->next_record;
    } else if (pool->used < MOST_RECORDS) {
        block = pool->used;
        pool->used += BLOCK_RECORDS;
    } else {
        return;
    }
    links_of(supply, block)->next_record = supply->blocks;
    supply->blocks = block;
    for (uint32_t record = block + BLOCK_RECORDS - 1; record > block; record--) {
        links_of(supply, record)->next_record = supply->free;
        supply->free = record;
    }
}

static void refill(dw_record_supply *supply)
{
    dw_record_pool *pool = supply->pool;
    pthread_mutex_lock(&pool->lock);
    if (supply->outlives_cluster && pool->spare_lists != 0) {
        supply->free = pool->spare_lists;
        pool->spare_lists = links_of(supply, supply->free)->length;
    } else {
        take_block(supply);
    }
    pthread_mutex_unlock(&pool->lock);
}

void dw_record_free(dw_record_supply *supply, uint32_t record)
{
    do {
        const uint32_t next = links_of(supply, record)->next_record;
        links_of(supply, record)->next_record = supply->free;
        supply->free = record;
        record = next;
    } while (record != 0 && dw_add_owners(supply, record, UINT32_MAX) == 0);
}

/* The caller has just stored the members one by one, and a wider load would wait for that. */
static void store_facts(dw_chain_facts *to, const dw_chain_facts *from)
{
    *to = (dw_chain_facts){from->next_record, from->length,   from->next_thread,
                           from->tidy_at,     from->spread,   from->reach,
                           from->bytes,       from->commutes, 0};
}

uint32_t dw_record_make(dw_record_supply *supply, const dw_deed *deed, const dw_chain_facts *chain)
{
    uint32_t *known = dw_known_record(supply, deed, chain->next_record, chain->next_thread);
    dw_past_access *records = supply->pool->records;
    if (supply->free == 0) {
        refill(supply);
    }
    const uint32_t record = supply->free;
    if (record != 0) {
        supply->free = links_of(supply, record)->next_record;
        records[record].body.deed = *deed;
        store_facts(&records[record].body.chain, chain);
        atomic_store_explicit(&records[record].owners, 2, memory_order_relaxed);
        dw_record_share(supply, chain->next_record, 1);
        dw_record_release(supply, *known);
        *known = record;
    }
    return record;
}

void dw_record_supply_close(dw_record_supply *supply)
{
    dw_record_pool *pool = supply->pool;
    for (uint32_t i = 0; supply->outlives_cluster && i < DW_KNOWN_RECORDS; i++) {
        dw_record_release(supply, supply->known[i]);
    }
    pthread_mutex_lock(&pool->lock);
    if (supply->outlives_cluster && supply->free != 0) {
        links_of(supply, supply->free)->length = pool->spare_lists;
        pool->spare_lists = supply->free;
    }
    while (!supply->outlives_cluster && supply->blocks != 0) {
        const uint32_t block = supply->blocks;
        supply->blocks = links_of(supply, block)->next_record;
        links_of(supply, block)->next_record = pool->spare_blocks;
        pool->spare_blocks = block;
    }
    pthread_mutex_unlock(&pool->lock);
}
