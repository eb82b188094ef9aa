/* Chains of past accesses, newest first.
 *
 * A link holds its access's thread, and the record the rest, so that the threads of an
 * elementwise kernel share one record. Records never change and equal ones are made once, so that
 * neighbouring locations with one history share a whole chain. */
#ifndef DW_CHECK_RECORDS_H
#define DW_CHECK_RECORDS_H

#include <pthread.h>

#include "engine/footprint.h"

typedef struct dw_link {
    uint32_t record; /* an index in the pool; 0 ends a chain */
    uint16_t thread; /* rank << 10 | tid */
} dw_link;

/* How far apart two threads are, and how far a scope reaches. */
typedef enum dw_reach {
    DW_REACH_CTA,
    DW_REACH_CLUSTER,
    DW_REACH_GPU,
    DW_REACH_SYSTEM,
    DW_REACHES
} dw_reach;

enum {
    DW_ORIGIN_BITS = 7,
    DW_ALL_READS = 1,
    /* Added to the size of a bulk reduction's elements, which are not atomic with a thread's. */
    DW_BULK_ELEMENTS = 128,
    /* Added to the size of a put of one word, which is atomic only with strong reads. */
    DW_PUT_WORD = 64
};

/* What an access was, but for its thread. */
typedef struct dw_deed {
    dw_where where;
    uint32_t cluster;
    uint32_t time;
    uint32_t actor : 20; /* a plane, to which the thread is added; or a number of its own */
    uint32_t origin : DW_ORIGIN_BITS; /* a dw_origin */
    uint32_t observes : 1;            /* a strong access whose thread learns the value */
    uint32_t kind : 2;                /* a dw_access_kind */
    uint32_t reach : 2;               /* of a strong access's scope */
    uint16_t pe;
    uint8_t bytes;    /* of a strong access; 0 for a weak one */
    uint8_t commutes; /* as in dw_access; DW_ALL_READS for a strong load */
} dw_deed;

/* Member by member: the wider loads of memcmp would wait for the stores of a new deed. */
static inline bool dw_is_same_deed(const dw_deed *a, const dw_deed *b)
{
    return a->where == b->where && a->time == b->time && a->cluster == b->cluster &&
           a->actor == b->actor && a->origin == b->origin && a->observes == b->observes &&
           a->kind == b->kind && a->reach == b->reach && a->pe == b->pe && a->bytes == b->bytes &&
           a->commutes == b->commutes;
}

static inline bool dw_is_generic(const dw_deed *deed)
{
    return deed->origin < DW_ORIGIN_BULK_COPY;
}

static inline bool dw_is_remote(const dw_deed *deed)
{
    return deed->origin >= DW_ORIGIN_PUT && deed->origin <= DW_ORIGIN_SIGNAL;
}

typedef struct dw_chain_facts {
    uint32_t next_record;
    uint32_t length;
    uint16_t next_thread; /* relative to its own, so that a stencil's threads share chains too */
    uint8_t tidy_at;      /* log2 of the length at which to look for records to drop */
    uint8_t spread;       /* a dw_reach that spans all its threads */
    /* What all its deeds have in common: the least reach; the others, or 0. */
    uint8_t reach;
    uint8_t bytes;
    uint8_t commutes;
    uint8_t unused;
} dw_chain_facts;

typedef struct dw_record_body {
    dw_deed deed;
    dw_chain_facts chain;
} dw_record_body;

typedef struct dw_past_access {
    dw_record_body body;
    _Atomic uint32_t owners;
} dw_past_access;

/* One launch's records. */
typedef struct dw_record_pool {
    dw_past_access *records;
    pthread_mutex_t lock;
    uint32_t used;
    uint32_t spare_blocks;
    uint32_t spare_lists;
} dw_record_pool;

enum { DW_KNOWN_RECORDS = 256 };

/* One cluster's supply of records for one address space. */
typedef struct dw_record_supply {
    dw_record_pool *pool;
    bool outlives_cluster; /* its chains do: they are for global memory */
    bool concurrent;       /* other workers hold shares of the same records */
    uint32_t free;
    uint32_t blocks;                  /* all that it has taken */
    uint32_t known[DW_KNOWN_RECORDS]; /* made lately, by hash; each a share */
} dw_record_supply;

bool dw_record_pool_create(dw_record_pool *pool);
void dw_record_pool_destroy(dw_record_pool *pool);

static inline const dw_record_body *dw_record_at(const dw_record_pool *pool, dw_link link)
{
    return &pool->records[link.record].body;
}

static inline dw_link dw_next_link(const dw_record_pool *pool, dw_link link)
{
    const dw_chain_facts *chain = &dw_record_at(pool, link)->chain;
    return (dw_link){chain->next_record, (uint16_t)(link.thread + chain->next_thread)};
}

/* Where a record like this is kept, if one was made lately. Successive times get different slots.
 */
static inline uint32_t *dw_known_record(dw_record_supply *supply, const dw_deed *deed,
                                        uint32_t next_record, uint16_t next_thread)
{
    const uint64_t key = deed->where + ((uint64_t)next_record << 18) + next_thread;
    const uint32_t hash = (uint32_t)(key * UINT64_C(0x9E3779B97F4A7C15) >> 56);
    return &supply->known[(hash + deed->time) % DW_KNOWN_RECORDS];
}

/* A share of a new record, which becomes known; 0 if memory has run out. */
uint32_t dw_record_make(dw_record_supply *supply, const dw_deed *deed, const dw_chain_facts *chain);

/* For a record that has lost its last owner. */
void dw_record_free(dw_record_supply *supply, uint32_t record);

/* Returns the new number of owners. A locked instruction is worth avoiding. */
static inline uint32_t dw_add_owners(const dw_record_supply *supply, uint32_t record,
                                     uint32_t change)
{
    _Atomic uint32_t *owners = &supply->pool->records[record].owners;
    if (supply->concurrent) {
        return atomic_fetch_add_explicit(owners, change, memory_order_acq_rel) + change;
    }
    const uint32_t count = atomic_load_explicit(owners, memory_order_relaxed) + change;
    atomic_store_explicit(owners, count, memory_order_relaxed);
    return count;
}

static inline void dw_record_share(const dw_record_supply *supply, uint32_t record, uint32_t shares)
{
    if (record != 0) {
        (void)dw_add_owners(supply, record, shares);
    }
}

static inline void dw_record_release_shares(dw_record_supply *supply, uint32_t record,
                                            uint32_t shares)
{
    if (record != 0 && dw_add_owners(supply, record, -shares) == 0) {
        dw_record_free(supply, record);
    }
}

static inline void dw_record_release(dw_record_supply *supply, uint32_t record)
{
    dw_record_release_shares(supply, record, 1);
}

/* At a cluster's end: gives back the unused records, or all where no chain outlives it. */
void dw_record_supply_close(dw_record_supply *supply);

#endif
