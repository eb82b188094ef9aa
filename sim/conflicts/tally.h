/* What the requests of one instruction, or of one source line, have cost. */
#ifndef DW_CONFLICTS_TALLY_H
#define DW_CONFLICTS_TALLY_H

#include "engine/diagnosis.h"
#include "report/memo.h"
#include "tensor/banks.h"

typedef struct dw_bank_tally {
    uint64_t requests;
    uint64_t wavefronts;
    uint64_t conflicts; /* wavefronts beyond the ideal */
    uint64_t lost;      /* lanes' accesses that could not be put into their requests */
    dw_bank_cost worst; /* the first with the most ways */
} dw_bank_tally;

static inline void dw_bank_tally_add(dw_bank_tally *sum, const dw_bank_tally *more)
{
    sum->requests += more->requests;
    sum->wavefronts += more->wavefronts;
    sum->conflicts += more->conflicts;
    sum->lost += more->lost;
    sum->worst = more->worst.ways > sum->worst.ways ? more->worst : sum->worst;
}

/* An instruction. A call such as memcpy may stand for several, of different widths. */
typedef struct dw_bank_site {
    dw_where where;
    dw_bank_operation operation;
    uint32_t bytes;
} dw_bank_site;

static inline uint64_t dw_hash_access(uint64_t hash, const dw_bank_site *site)
{
    return dw_hash_number(hash, (uint64_t)site->operation << 32 | site->bytes);
}

/* A list of a launch's instructions. */
typedef struct dw_site_tally {
    struct dw_site_tally *next;
    dw_bank_site site;
    dw_bank_tally tally;
} dw_site_tally;

#endif
