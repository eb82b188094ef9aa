#include "check/tidings.h"

static void export_clocks(dw_cluster *cluster, dw_clock **into, dw_clock *foreign, dw_clock *local)
{
    dw_clock_join(cluster, into, foreign, dw_foreign_levels(cluster));
    dw_clock_graft(cluster, into, dw_checker_of(cluster)->cluster_levels, cluster->index, local);
}

void dw_export_memory(dw_cluster *cluster, dw_clock **into, const dw_knowledge *knows)
{
    export_clocks(cluster, into, knows->foreign, knows->memory);
}

void dw_export_fenced(dw_cluster *cluster, dw_clock **into, const dw_knowledge *knows)
{
    export_clocks(cluster, into, knows->foreign_fenced,
                  dw_clock_part(knows->fenced, 1, DW_FENCED_GLOBAL));
}

void dw_tidings_add(dw_cluster *cluster, dw_tidings *into, const dw_knowledge *knows)
{
    dw_export_memory(cluster, &into->released, knows);
    dw_export_fenced(cluster, &into->fenced, knows);
    dw_tidings_join(cluster, into,
                    &(dw_tidings){.settled = knows->settled, .loaded = knows->loaded});
}

void dw_tidings_join(dw_cluster *cluster, dw_tidings *into, const dw_tidings *from)
{
    const uint32_t levels = dw_foreign_levels(cluster);
    dw_clock_join(cluster, &into->released, from->released, levels);
    dw_clock_join(cluster, &into->fenced, from->fenced, levels);
    dw_clock_join(cluster, &into->settled, from->settled, levels);
    dw_clock_join(cluster, &into->loaded, from->loaded, levels);
}

void dw_tidings_clear(dw_tidings *tidings)
{
    dw_clock_release(tidings->released);
    dw_clock_release(tidings->fenced);
    dw_clock_release(tidings->settled);
    dw_clock_release(tidings->loaded);
    *tidings = (dw_tidings){0};
}

dw_view *dw_view_of_tidings(dw_cluster *cluster, const dw_tidings *tidings)
{
    dw_clock *own =
        dw_clock_part(tidings->released, dw_checker_of(cluster)->cluster_levels, cluster->index);
    const dw_gather borrowed = {.knows = {own, own, own, tidings->released, NULL, tidings->fenced,
                                          tidings->settled, tidings->loaded}};
    return dw_gather_snapshot(cluster, &borrowed);
}

bool dw_is_view_of(const dw_view *view, const dw_tidings *tidings)
{
    const dw_knowledge *knows = dw_knowledge_of(view);
    return knows->foreign == tidings->released && knows->foreign_fenced == tidings->fenced &&
           knows->settled == tidings->settled && knows->loaded == tidings->loaded;
}

void dw_view_learn(dw_cluster *cluster, dw_view **view, const dw_tidings *tidings)
{
    if (!dw_is_view_of(NULL, tidings)) {
        dw_view *news = dw_view_of_tidings(cluster, tidings);
        dw_view_join(cluster, view, news, DW_FLOW_MEMORY);
        dw_view_release(news);
    }
}
