/* What a race report calls an access, and what it advises. */
#ifndef DW_CHECK_RACE_WORDS_H
#define DW_CHECK_RACE_WORDS_H

#include "check/chains.h"

static inline bool dw_is_async(const dw_deed *deed)
{
    return deed->origin != DW_ORIGIN_THREAD;
}

/* "a store", "a `wgmma` read" */
const char *dw_name_deed(const dw_deed *deed);

const char *dw_race_advice(const dw_accessor *now, const dw_party *earlier);
const char *dw_proxy_advice(const dw_accessor *now, const dw_party *earlier);

/* The advice that a report may narrow, once it knows that all its threads are in one warp. */
extern const char dw_advice_within_cta[];

#endif
