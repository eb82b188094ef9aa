/* Knowledge on its way between clusters. Its clocks are in the form of a view's `foreign`. */
#ifndef DW_CHECK_TIDINGS_H
#define DW_CHECK_TIDINGS_H

#include "check/state.h"

/* All zeros is none. The last three are as in dw_knowledge. */
typedef struct dw_tidings {
    dw_clock *released;
    dw_clock *fenced;
    dw_clock *settled;
    dw_clock *loaded;
} dw_tidings;

/* Adds all that happens before, in a cluster's knowledge, to one such clock. */
void dw_export_memory(dw_cluster *cluster, dw_clock **into, const dw_knowledge *knows);

/* The same for what a proxy fence has followed in global memory. */
void dw_export_fenced(dw_cluster *cluster, dw_clock **into, const dw_knowledge *knows);

void dw_tidings_add(dw_cluster *cluster, dw_tidings *into, const dw_knowledge *knows);
void dw_tidings_join(dw_cluster *cluster, dw_tidings *into, const dw_tidings *from);
void dw_tidings_clear(dw_tidings *tidings);

/* What a cluster learns from them, which may include what it told others. The caller owns it. */
dw_view *dw_view_of_tidings(dw_cluster *cluster, const dw_tidings *tidings);
bool dw_is_view_of(const dw_view *view, const dw_tidings *tidings);

/* Adds them to what `*view` knows. */
void dw_view_learn(dw_cluster *cluster, dw_view **view, const dw_tidings *tidings);

#endif
