/* What a deadlock report says of a thread that waits within a team's collective. */
#ifndef DW_SHMEM_COLLECTIVE_H
#define DW_SHMEM_COLLECTIVE_H

#include "engine/blame.h"

/* Names the members that it waits for. Adds nothing for any other thread. */
void dw_explain_collective(dw_diagnosis *diagnosis, const dw_thread *waiter, bool leading);

#endif
