/* Asking drywarp about a protocol. */
#ifndef PROOF_JUDGE_H
#define PROOF_JUDGE_H

#include "generator/generate.h"

#include <drywarp/findings.h>

typedef struct judge {
    bool naive;   /* take one run without an error for a proof, to show that this gets caught */
    bool verbose; /* let drywarp's reports through to stderr */
    uint32_t *global;
    int real_stderr, muted_stderr;
    char replay_dir[256];
} judge;

/* Says on stderr why, if it fails. */
bool open_judge(judge *j);
void close_judge(judge *j);

/* The findings stay available through <drywarp/findings.h>. */
dw_verdict ask_judge(const judge *j, const specimen *s);

#endif
