/* PEs' registers, puts, gets and signals, and the host's calls on symmetric objects. */
#include "pes.h"

DW_DEVICE uint32_t pack_small(dw_dim3 dim)
{
    return dim.z << 8 | dim.y << 4 | dim.x;
}

DW_KERNEL(read_pe_registers, pes_args, args)
{
    uint32_t *out = pes_out(args);
    case_put(&out, (uint32_t)(dw_shmem_n_pes() << 8 | dw_shmem_my_pe()));
    case_put(&out, pack_small(dw_nctaid()) << 16 | pack_small(dw_ctaid()));
    if (dw_target_sm() >= 90) {
        case_put(&out, pack_small(dw_nclusterid()) << 16 | pack_small(dw_clusterid()));
        case_put(&out, pack_small(dw_cluster_nctaid()) << 16 | pack_small(dw_cluster_ctaid()));
    }
}

/* For after a launch with PEs, which must leave nothing behind. */
DW_KERNEL(read_registers_without_pes, case_args, args)
{
    uint32_t *out = case_out(args);
    case_put(&out, (uint32_t)(dw_shmem_n_pes() << 8 | dw_shmem_my_pe()));
    case_put(&out, pack_small(dw_nctaid()) << 16 | pack_small(dw_ctaid()));
}

CASE(shmem_registers)
{
    case_launch launch = case_shape(&read_pe_registers, 1, 1, 0, 4);
    launch.config.grid = dw_dim(1, 2, 2);
    case_run_on_pes(test, "no clusters", &launch);
    launch.config.grid = dw_dim(1, 1, 4);
    launch.config.cluster = dw_dim(1, 1, 2);
    case_run_on_pes(test, "clusters along z", &launch);

    launch = case_shape(&read_registers_without_pes, 1, 1, 0, 2);
    launch.config.grid.z = 6;
    case_run(test, "no PEs", &launch);
}

enum { TRANSFER_CTAS = 2, TRANSFER_INPUTS = 4, BYTES = 7 };

/* What one CTA of a PE is sent. */
typedef struct parcels {
    uint64_t wide[2];
    uint32_t words[3];
    uint32_t flag;
    double real;
    int32_t number;
    uint8_t bytes[BYTES + 1];
    uint64_t signals[2];
    uint32_t signalled[2][2];
    uint32_t fetched[2];
} parcels;

DW_DEVICE void send_parcels(parcels *named, const uint32_t *in)
{
    const int32_t next = pes_onward(1);
    uint64_t wide[2] = {case_get64(in), case_get64(in + 2)};
    const uint32_t one = 1;
    dw_shmem_put(named->wide, wide, 2, next);
    wide[0] = 0; /* the source is free on return */
    dw_shmem_put_nbi(named->words, in + 1, 3, next);
    dw_shmem_put(named->bytes + 1, (const uint8_t *)in + 2, BYTES, next);
    dw_shmem_p(&named->real, (double)in[0], next);
    dw_shmem_p(&named->number, -(int32_t)(in[1] >> 1), next);
    dw_shmem_fence();
    dw_shmem_put_nbi(&named->flag, &one, 1, next);
    dw_shmem_put_signal(named->signalled[0], in, 2, &named->signals[0], 5, DW_SHMEM_SIGNAL_SET,
                        pes_onward(3));
    dw_shmem_put_signal_nbi(named->signalled[1], in + 2, 2, &named->signals[1], 7,
                            DW_SHMEM_SIGNAL_ADD, pes_onward(-2));
    dw_shmem_quiet();
}

DW_DEVICE void receive_parcels(parcels *own, uint32_t **out)
{
    (void)dw_shmem_wait_until(&own->flag, DW_CMP_NE, 0);
    case_put64(out, own->wide[0] ^ own->wide[1] << 1);
    case_put(out, own->words[0] + 3 * own->words[1] + 5 * own->words[2]);
    case_put(out, (uint32_t)own->real ^ (uint32_t)own->number);
    uint32_t mixed = 0;
    for (uint32_t i = 0; i < sizeof own->bytes; i++) {
        mixed = mixed * 257 + own->bytes[i];
    }
    case_put(out, mixed);
    for (uint32_t i = 0; i < 2; i++) {
        const uint64_t signal = dw_shmem_wait_until(&own->signals[i], DW_CMP_GT, 0);
        case_put(out, (uint32_t)signal + own->signalled[i][0] + 3 * own->signalled[i][1]);
    }
}

/* No PE writes its inputs, so any may read them at any time. */
DW_DEVICE void fetch_inputs(const uint32_t *in, parcels *named, uint32_t **out)
{
    uint32_t words[2];
    dw_shmem_get(words, in + 1, 2, pes_onward(2));
    dw_shmem_get_nbi(named->fetched, in + 2, 2, pes_onward(-1));
    case_put(out, words[0] + 3 * words[1]);
    case_put(out, dw_shmem_g(in, pes_onward(4)) + 3 * *dw_shmem_ptr(in, pes_onward(5)));
    dw_shmem_quiet();
    const uint32_t *fetched = dw_shmem_local(named->fetched);
    case_put(out, fetched[0] + 3 * fetched[1]);
}

DW_KERNEL(transfer_between_pes, pes_args, args)
{
    parcels *named = (parcels *)args->heap + dw_ctaid().x;
    uint32_t *out = pes_out(args);
    send_parcels(named, pes_in(args));
    receive_parcels(dw_shmem_local(named), &out);
    fetch_inputs(pes_in(args), named, &out);
}

CASE(shmem_transfers)
{
    case_launch launch = case_shape(&transfer_between_pes, TRANSFER_CTAS, 1, TRANSFER_INPUTS, 10);
    launch.scratch_words = TRANSFER_CTAS * sizeof(parcels) / sizeof(uint32_t);
    case_run_on_pes(test, "round the ring", &launch);
}

CASE(host_memory_symmetric)
{
    uint8_t *named = (uint8_t *)dw_shmem_malloc(3, 100);
    uint32_t word = 1;
    case_report_word(test, "whether no PEs get an object", dw_shmem_malloc(0, 4) != NULL);
    case_report_word(test, "whether too many do", dw_shmem_malloc(DW_MAX_PES + 1, 4) != NULL);
    case_report_word(test, "whether one is too large", dw_shmem_malloc(8, SIZE_MAX / 4) == NULL);
    case_report_word(test, "whether PE 3 has a copy", dw_shmem_copy_of(named, 3) != NULL);
    case_report_word(test, "whether PE -1 has", dw_shmem_copy_of(named, -1) != NULL);
    case_report_word(test, "whether host memory has", dw_shmem_copy_of(&word, 0) != NULL);
    case_report_word(test, "set PE 1's", dw_memset(dw_shmem_copy_of(named, 1), 0x5A, 100));
    for (int32_t pe = 0; pe < 3; pe++) {
        case_report_word(test, "read",
                         dw_memcpy_to_host(&word, dw_shmem_copy_of(named + 96, pe), sizeof word));
        case_report_word(test, "the last word", word);
    }
    case_report_word(test, "read the name", dw_memcpy_to_host(&word, named, sizeof word));
    case_report_word(test, "dw_free of the name", dw_free(named));
    case_report_word(test, "free the middle", dw_shmem_free(named + 1));
    case_report_word(test, "free", dw_shmem_free(named));
    case_report_word(test, "free again", dw_shmem_free(named));
    case_report_word(test, "free NULL", dw_shmem_free(NULL));
}
