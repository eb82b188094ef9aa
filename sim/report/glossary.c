#include "report/glossary.h"

#include <string.h>

/* The first match counts, so a phrase goes before the names in it. */
static const struct {
    const char *ours;
    const char *theirs;
} glossary[] = {
    {", as dw_mbarrier_ring_parity does", ""},
    {", or branch on dw_target_sm()", ", or compile for an older one"},
    {", or branch on dw_target_has_wgmma()", ", and compile for it"},
    {"define the kernel with DW_KERNEL_MAXNREG",
     "give the kernel `.maxnreg`, or `.maxntid` and `.minnctapersm` (__launch_bounds__)"},
    {"the _remote arrivals", "arrivals that return no state"},
    {"dw_malloc memory", "memory from cudaMalloc and its kin"},
    {"a DW_SWIZZLE_ constant", "a swizzle mode"},
    {"DW_SCOPE_CLUSTER", "the scope `.cluster`"},
    {"call dw_wgmma_fence", "execute `wgmma.fence`"},
    {"call dw_fence_proxy_async", "execute `fence.proxy.async`"},
    {"dw_fence_proxy_async", "`fence.proxy.async`"},
    {"dw_fence_mbarrier_init", "`fence.mbarrier_init`"},
    {"dw_syncwarp", "`bar.warp.sync` (__syncwarp)"},
    {"dw_barrier_sync", "`barrier.sync`"},
    {"dw_mbarrier_is_local", "`isspacep`"},
    {"dw_tensor_map_encode_tiled", "cuTensorMapEncodeTiled"},
};
enum { ENTRIES = sizeof glossary / sizeof *glossary };

static size_t entry_at(const char *at)
{
    size_t i = 0;
    while (i < ENTRIES && strncmp(at, glossary[i].ours, strlen(glossary[i].ours)) != 0) {
        i++;
    }
    return i;
}

void dw_reword_for_ptx(dw_text *text)
{
    dw_text reworded = {0};
    for (const char *at = dw_text_string(text); *at != '\0';) {
        const size_t entry = entry_at(at);
        if (entry < ENTRIES) {
            dw_text_append(&reworded, "%s", glossary[entry].theirs);
            at += strlen(glossary[entry].ours);
        } else {
            dw_text_append(&reworded, "%c", *at++);
        }
    }
    dw_text_release(text);
    *text = reworded;
}
