/* PTX and inputs for every form of wmma. Nothing here knows a fragment's layout. */
#ifndef DIFFTEST_WMMA_FORMS_H
#define DIFFTEST_WMMA_FORMS_H

#include "case.h"

/* Each load and store, by rows and by columns, in each state space. */
DW_EXTERN void wmma_run_fragments(case_context *test);

/* Each product, on all input families and in all layouts, for at least so many outputs. */
DW_EXTERN void wmma_run_products(case_context *test, uint32_t outputs);

#endif
