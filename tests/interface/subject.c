/* The kernel of files/claim.replay. It fails only if its second CTA comes first. */
#include <drywarp/drywarp.h>

typedef struct claim_args {
    uint32_t *tickets;
} claim_args;

DW_KERNEL(claim, claim_args, args)
{
    const uint32_t ticket = dw_atom_add(args->tickets, 1U);
    dw_assert(ticket == dw_ctaid().x);
}

int main(void)
{
    const claim_args args = {dw_malloc(sizeof(uint32_t))};
    const dw_launch_config config = dw_config(2, 1);
    dw_memset(args.tickets, 0, sizeof(uint32_t));
    const dw_status status = dw_launch(&claim, &config, &args);
    dw_free(args.tickets);
    return status != DW_OK;
}
