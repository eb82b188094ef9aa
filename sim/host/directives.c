#include "host/directives.h"

#include "host/shape.h"
#include "options/options.h"

static bool is_required_shape(const char *directive, const char *what, dw_dim3 required,
                              dw_dim3 given, dw_phrase *problem)
{
    if (required.x == 0 ||
        (required.x == given.x && required.y == given.y && required.z == given.z)) {
        return true;
    }
    *problem = dw_phrase_of("its `.%s` requires a %s of %s, not %s", directive, what,
                            dw_name_dim(required).text, dw_name_dim(given).text);
    return false;
}

static bool is_within(const char *directive, const char *what, uint64_t most, dw_dim3 given,
                      dw_phrase *problem)
{
    if (most == 0 || dw_volume(given) <= most) {
        return true;
    }
    *problem = dw_phrase_of("its `.%s` allows %llu %s, not %llu", directive,
                            (unsigned long long)most, what, (unsigned long long)dw_volume(given));
    return false;
}

/* A target past the newest is left for the translator to refuse, as not supported. */
static bool has_target(const dw_kernel_info *info, dw_arch arch, dw_phrase *problem)
{
    if (info->target <= (uint32_t)arch || info->target > DW_SM_90A) {
        return true;
    }
    *problem = dw_phrase_of("its PTX is for sm_%u%s, and --arch is %s", info->target / 10,
                            info->target % 10 != 0 ? "a" : "", dw_arch_name(arch));
    return false;
}

bool dw_meets_directives(const dw_kernel_info *info, const dw_launch_config *config,
                         dw_phrase *problem)
{
    const dw_dim3 block = dw_dim_with_defaults(config->block);
    const dw_dim3 cluster = dw_dim_with_defaults(config->cluster);
    if (info->explicitcluster && !config->explicit_cluster && dw_volume(cluster) == 1) {
        *problem = dw_phrase_of("its `.explicitcluster` requires a cluster shape");
        return false;
    }
    return has_target(info, config->arch, problem) &&
           is_required_shape("reqntid", "block", info->reqntid, block, problem) &&
           is_within("maxntid", "threads in a block", dw_volume(info->maxntid), block, problem) &&
           is_required_shape("reqnctapercluster", "cluster", info->reqnctapercluster, cluster,
                             problem) &&
           is_within("maxclusterrank", "CTAs in a cluster", info->maxclusterrank, cluster, problem);
}
