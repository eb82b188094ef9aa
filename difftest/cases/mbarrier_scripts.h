/* Scripts of operations that one thread makes on an mbarrier of its own. */
#ifndef DIFFTEST_MBARRIER_SCRIPTS_H
#define DIFFTEST_MBARRIER_SCRIPTS_H

#include "case.h"

typedef enum script_op {
    SCRIPT_NOTHING,
    SCRIPT_ARRIVE,
    SCRIPT_ARRIVE_NO_COMPLETE,
    SCRIPT_DROP,
    SCRIPT_DROP_NO_COMPLETE,
    SCRIPT_ARRIVE_EXPECT_TX, /* this one and the rest take bytes */
    SCRIPT_DROP_EXPECT_TX,
    SCRIPT_EXPECT_TX,
    SCRIPT_COMPLETE_TX,
    SCRIPT_OPS
} script_op;

enum { SCRIPT_STEPS = 12, SCRIPT_MOST = (1 << 20) - 1 /* of any count */ };

typedef struct script_step {
    uint32_t op, count, bytes;
} script_step;

/* A row of inputs. */
typedef struct script {
    uint32_t expected;
    script_step steps[SCRIPT_STEPS];
} script;

/* Random scripts that keep to the ISA's rules, with arrival counts and tx-counts up to `most`. */
DW_EXTERN const script *random_scripts(case_context *test, size_t count, uint32_t most);

#endif
