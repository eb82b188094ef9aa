#include "engine/blame.h"

#include "engine/cluster.h"
#include "engine/events.h"
#include "engine/translated.h"

dw_phrase dw_name_block_at(const dw_run *run, uint64_t cluster_index, uint32_t rank)
{
    const dw_dim3 id = dw_cta_id(run, cluster_index, rank);
    const dw_phrase block = dw_phrase_of("block (%u,%u,%u)", id.x, id.y, id.z);
    if (run->config.pes == 0) {
        return block;
    }
    const uint32_t pe = dw_pe_of(run, cluster_index);
    return run->pe_clusters * run->cluster_ctas == 1 ? dw_phrase_of("PE %u", pe)
                                                     : dw_phrase_of("%s of PE %u", block.text, pe);
}

dw_phrase dw_name_block(const dw_cta *cta)
{
    return dw_name_block_at(cta->cluster->run, cta->cluster->index, cta->rank);
}

dw_phrase dw_name_owner(const dw_cta *cta, const dw_cta *about)
{
    return cta == about ? (dw_phrase){""} : dw_phrase_of(" of %s", dw_name_block(cta).text);
}

dw_phrase dw_name_thread(const dw_thread *thread, const dw_cta *about)
{
    const dw_dim3 block = thread->cluster->run->config.block;
    const dw_phrase owner = dw_name_owner(thread->cta, about);
    if (block.y == 1 && block.z == 1) {
        return dw_phrase_of("thread %u%s", thread->tid, owner.text);
    }
    const dw_dim3 tid = dw_unflatten(thread->tid, block);
    return dw_phrase_of("thread %u (%u,%u,%u)%s", thread->tid, tid.x, tid.y, tid.z, owner.text);
}

dw_phrase dw_name_shared(const dw_cta *cta, uint32_t offset, const dw_cta *about)
{
    const dw_run *run = cta->cluster->run;
    const dw_phrase owner = dw_name_owner(cta, about);
    const dw_translated_kernel *translation = dw_translation_of(run->kernel);
    if (offset - run->shared_begin < run->kernel->shared_bytes) {
        return dw_phrase_of(DW_VARIABLE_MARK "%u" DW_VARIABLE_MARK "%s", offset - run->shared_begin,
                            owner.text);
    }
    if (offset >= run->dynamic_begin && offset < run->shared_end) {
        if (translation != NULL && translation->dynamic_shared_name != NULL) {
            return dw_phrase_of("dynamic `%s + %u`%s", translation->dynamic_shared_name,
                                offset - run->dynamic_begin, owner.text);
        }
        return dw_phrase_of("dynamic shared memory + %u%s", offset - run->dynamic_begin,
                            owner.text);
    }
    return dw_phrase_of("shared offset 0x%x%s", offset, owner.text);
}

DW_VPRINTF_LIKE(3)
static dw_diagnosis *vblame(dw_actor actor, dw_kind kind, const char *format, va_list arguments)
{
    const dw_thread *thread = actor.thread;
    dw_diagnosis *diagnosis =
        dw_vdiagnose(&thread->cluster->diagnoses, kind, actor.where, format, arguments);
    dw_detail(diagnosis, "kernel `%s`, %s, %s", thread->cluster->run->kernel->name,
              dw_name_block(thread->cta).text, dw_name_thread(thread, thread->cta).text);
    if (diagnosis != NULL) {
        diagnosis->culprit = thread;
    }
    return diagnosis;
}

dw_diagnosis *dw_blame(dw_actor actor, dw_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    dw_diagnosis *diagnosis = vblame(actor, kind, format, arguments);
    va_end(arguments);
    return diagnosis;
}

dw_diagnosis *dw_blame_once(dw_actor actor, dw_where other, dw_kind kind, const char *format, ...)
{
    if (dw_diagnoses_fold(&actor.thread->cluster->diagnoses, kind, actor.where, other)) {
        return NULL;
    }
    va_list arguments;
    va_start(arguments, format);
    dw_diagnosis *diagnosis = vblame(actor, kind, format, arguments);
    va_end(arguments);
    if (diagnosis != NULL) {
        diagnosis->other = other;
        diagnosis->suppressible = true;
    }
    return diagnosis;
}

void dw_warn_of_difference(const dw_thread *self, const char *difference)
{
    dw_diagnosis *diagnosis =
        dw_blame_once(dw_actor_of(self), DW_NOWHERE, DW_KIND_UNSUPPORTED, "%s", difference);
    if (diagnosis != NULL) {
        diagnosis->severity = DW_SEVERITY_WARNING;
        dw_findings_ready(self->cluster);
    }
}

void dw_fail(const dw_thread *self, dw_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vblame(dw_actor_of(self), kind, format, arguments);
    va_end(arguments);
    dw_cluster_abort(self->cluster);
}
