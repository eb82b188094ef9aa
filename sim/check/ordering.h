/* Release and acquire, through strong accesses and fences. PTX ISA: Memory Consistency Model. */
#ifndef DW_CHECK_ORDERING_H
#define DW_CHECK_ORDERING_H

#include "check/tidings.h"

/* The two halves of a strong access. An atomic has both; a `red` acquires nothing. */
void dw_order_read(const dw_thread *thread, const dw_place *place, const dw_access *access);
void dw_order_write(const dw_thread *thread, const dw_place *place, const dw_access *access);

/* A signal from `cluster` reaches its word. One that `stores` ends the releases there. */
void dw_order_delivery(dw_cluster *cluster, const dw_place *word, const dw_tidings *tidings,
                       bool stores);

void dw_order_fence(const dw_thread *thread, dw_order order, dw_scope scope);

/* Adds to what the thread's latest fences have released. */
void dw_amend_fence(const dw_thread *thread, const dw_tidings *tidings);

/* What an earlier fence lets a relaxed operation publish that far; its time is 0 if nothing. */
dw_moment dw_fenced_moment(const dw_thread *thread, dw_reach reach);

/* The thread has read a release from `reach` away. Unless it has `acquired` it, a fence may. */
void dw_order_observe(const dw_thread *thread, const dw_view *released, dw_reach reach,
                      bool acquired);

void dw_ordering_forget_cluster(dw_cluster *cluster);
void dw_ordering_forget_run(dw_checker_state *checker);

#endif
