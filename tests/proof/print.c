/* Protocols as text, close to PTX. */
#include "protocol.h"

#include <inttypes.h>

static void print_qualifiers(FILE *out, const op *o)
{
    static const char *const orders[] = {"relaxed", "acquire", "release", "acq_rel", "sc"};
    static const char *const scopes[] = {"cta", "cluster", "gpu", "sys"};
    if (op_has(o, MAY_ACQUIRE | MAY_RELEASE))
        fprintf(out, ".%s", orders[o->order - DW_RELAXED]);
    if (op_has(o, HAS_SCOPE))
        fprintf(out, ".%s", scopes[o->scope - DW_SCOPE_CTA]);
}

static void print_value(FILE *out, const op *o)
{
    static const char *const relations[] = {"==", "!=", ">="};
    if (op_has(o, HAS_RELATION))
        fprintf(out, " %s", relations[o->relation]);
    if (o->kind == OP_COPY_ARRIVE)
        fputs(o->value ? " noinc" : "", out);
    else if (o->kind == OP_SYNCWARP)
        fprintf(out, " %#" PRIx32, o->value);
    else if (op_has(o, HAS_BARRIER_ID))
        fprintf(out, " %" PRIu32 ", %" PRIu32, o->bar, o->value * DW_WARP_SIZE);
    else if (op_has(o, HAS_VALUE))
        fprintf(out, " %" PRIu32, o->value);
}

void print_op(FILE *out, const op *o)
{
    static const char *const guards[] = {"", "@p ", "@!p "};
    static const char *const styles[] = {"", " (test_wait loop)", " (try_wait loop)",
                                         " (r = one test_wait)", " (r = one try_wait)"};
    fprintf(out, "%s%s", guards[o->guard], op_name(o));
    print_qualifiers(out, o);
    if (op_has(o, HAS_WORD))
        fprintf(out, " w%" PRIu32, o->word);
    if (o->kind == OP_COPY)
        fprintf(out, " from w%" PRIu32, o->source);
    if (op_has(o, HAS_MBARRIER))
        fprintf(out, " m%" PRIu32, o->bar);
    print_value(out, o);
    if (op_has(o, HAS_STYLE))
        fputs(styles[o->style], out);
}

static void print_memory(FILE *out, const protocol *p)
{
    fputs("  memory:", out);
    for (uint32_t i = 0; i < p->words; i++) {
        if (p->word_owners[i] == GLOBAL)
            fprintf(out, " w%" PRIu32 " global = %" PRIu32 ";", i, p->initial[i]);
        else
            fprintf(out, " w%" PRIu32 " at %c;", i, 'A' + p->word_owners[i]);
    }
    for (uint32_t i = 0; i < p->mbarriers; i++)
        fprintf(out, " m%" PRIu32 " at %c;", i, 'A' + p->mbarrier_owners[i]);
    fputc('\n', out);
}

void print_protocol(FILE *out, const protocol *p)
{
    print_memory(out, p);
    for (uint32_t actor = 0; actor < p->actors; actor++) {
        const place *at = &p->places[actor];
        fprintf(out, "  %c: cluster %" PRIu32 ", rank %" PRIu32 ", thread %" PRIu32 "\n",
                'A' + actor, at->cluster, at->rank, at->thread);
        for (uint32_t i = 0; i < p->length; i++) {
            if (p->ops[i].actor != actor)
                continue;
            fprintf(out, "    %2" PRIu32 "  ", i);
            print_op(out, &p->ops[i]);
            fputc('\n', out);
        }
    }
}
