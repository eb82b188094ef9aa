/* mbarriers. Forms that the target has no instruction for are sequences of those it has. */
#ifndef DRYWARP_HW_MBARRIER_CUH
#define DRYWARP_HW_MBARRIER_CUH

#include "cluster.cuh"
#include "grid.cuh"
#include "wait_limit.cuh"
#include "warp.cuh"

namespace dw_hw
{

enum class arrival { plain, drop, no_complete, expect_tx };
DW_HW_SPELL(arrival::plain, ".arrive");
DW_HW_SPELL(arrival::drop, ".arrive_drop");
DW_HW_SPELL(arrival::no_complete, ".noComplete");
DW_HW_SPELL(arrival::expect_tx, ".expect_tx");
DW_HW_SPELL(DW_WAIT_TEST, ".test_wait");
DW_HW_SPELL(DW_WAIT_TRY, ".try_wait");

template <uint32_t Form>
inline constexpr const char *arrive_opcode = (Form & DW_ARRIVE_DROP) != 0 ? ptx<arrival::drop>
                                                                          : ptx<arrival::plain>;

template <uint32_t Form>
inline constexpr const char *
    arrive_modifier = (Form & DW_ARRIVE_EXPECT_TX) != 0
                          ? ptx<arrival::expect_tx>
                          : ptx_if<(Form & DW_ARRIVE_NO_COMPLETE) != 0, arrival::no_complete>;

DW_HW_FUNCTION void op_mbarrier_init(uint32_t bar, uint32_t count)
{
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(bar), "r"(count) : "memory");
}

DW_HW_FUNCTION void op_mbarrier_inval(uint32_t bar)
{
    asm volatile("mbarrier.inval.shared::cta.b64 [%0];" ::"r"(bar) : "memory");
}

template <dw_scope Scope> DW_HW_FUNCTION void op_mbarrier_expect_tx(uint32_t bar, uint32_t bytes)
{
    asm volatile("mbarrier.expect_tx.relaxed%2.shared::cluster.b64 [%0], %1;" ::"r"(bar),
                 "r"(bytes), "C"(ptx<Scope>)
                 : "memory");
}

template <dw_scope Scope> DW_HW_FUNCTION void op_mbarrier_complete_tx(uint32_t bar, uint32_t bytes)
{
    asm volatile("mbarrier.complete_tx.relaxed%2.shared::cluster.b64 [%0], %1;" ::"r"(bar),
                 "r"(bytes), "C"(ptx<Scope>)
                 : "memory");
}

/* One instruction, whose operand is the bytes to expect or else the count. */
template <uint32_t Form, dw_order Order, dw_scope Scope>
DW_HW_FUNCTION dw_token arrive(uint32_t bar, uint32_t operand)
{
    dw_token token = 0;
    if constexpr ((Form & DW_ARRIVE_REMOTE) != 0) {
        asm volatile("mbarrier%2%3%4%5.shared::cluster.b64 _, [%0], %1;" ::"r"(bar), "r"(operand),
                     "C"(arrive_opcode<Form>), "C"(arrive_modifier<Form>), "C"(ptx<Order>),
                     "C"(ptx<Scope>)
                     : "memory");
    } else {
        asm volatile("mbarrier%3%4%5%6.shared::cta.b64 %0, [%1], %2;"
                     : "=l"(token)
                     : "r"(bar), "r"(operand), "C"(arrive_opcode<Form>), "C"(arrive_modifier<Form>),
                       "C"(ptx<Order>), "C"(ptx<Scope>)
                     : "memory");
    }
    return token;
}

/* Before sm_90 only noComplete takes a count. */
template <uint32_t Form, dw_order Order, dw_scope Scope>
DW_HW_FUNCTION dw_token arrive_on_sm8x(uint32_t bar, uint32_t count)
{
    if (count > 1) {
        arrive<Form | DW_ARRIVE_NO_COMPLETE, DW_RELEASE, DW_SCOPE_CTA>(bar, count - 1);
    }
    dw_token token;
    asm volatile("mbarrier%2%3%4.shared::cta.b64 %0, [%1];"
                 : "=l"(token)
                 : "r"(bar), "C"(arrive_opcode<Form>), "C"(ptx<Order>), "C"(ptx<Scope>)
                 : "memory");
    return token;
}

template <uint32_t Form, dw_order Order, dw_scope Scope>
DW_HW_FUNCTION dw_token op_mbarrier_arrive(uint32_t bar, uint32_t count, uint32_t bytes)
{
    if constexpr ((Form & DW_ARRIVE_EXPECT_TX) != 0) {
        if (count == 1) {
            return arrive<Form, Order, Scope>(bar, bytes);
        }
        /* arrive.expect_tx takes no count. */
        op_mbarrier_expect_tx<Scope>(bar, bytes);
        return arrive<Form & ~DW_ARRIVE_EXPECT_TX, Order, Scope>(bar, count);
    } else if constexpr (target_sm < 90 && (Form & ~DW_ARRIVE_DROP) == 0) {
        return arrive_on_sm8x<Form, Order, Scope>(bar, count);
    } else {
        return arrive<Form, Order, Scope>(bar, count);
    }
}

#define DW_HW_POLL(instruction) "{ .reg .pred p; mbarrier" instruction "; selp.u32 %0, 1, 0, p; }"

template <dw_wait_form Form, dw_wait_operand By, dw_order Order, dw_scope Scope>
DW_HW_FUNCTION bool poll(uint32_t bar, uint64_t operand)
{
    uint32_t done;
    if constexpr (By == DW_BY_TOKEN) {
        asm volatile(DW_HW_POLL("%3%4%5.shared::cta.b64 p, [%1], %2")
                     : "=r"(done)
                     : "r"(bar), "l"(operand), "C"(ptx<Form>), "C"(ptx<Order>), "C"(ptx<Scope>)
                     : "memory");
    } else {
        asm volatile(DW_HW_POLL("%3.parity%4%5.shared::cta.b64 p, [%1], %2")
                     : "=r"(done)
                     : "r"(bar), "r"(low_word(operand)), "C"(ptx<Form>), "C"(ptx<Order>),
                       "C"(ptx<Scope>)
                     : "memory");
    }
    return done != 0;
}

template <dw_wait_operand By, dw_order Order, dw_scope Scope>
DW_HW_FUNCTION bool poll_with_hint(uint32_t bar, uint64_t operand, uint32_t hint_ns)
{
    uint32_t done;
    if constexpr (By == DW_BY_TOKEN) {
        asm volatile(DW_HW_POLL(".try_wait%4%5.shared::cta.b64 p, [%1], %2, %3")
                     : "=r"(done)
                     : "r"(bar), "l"(operand), "r"(hint_ns), "C"(ptx<Order>), "C"(ptx<Scope>)
                     : "memory");
    } else {
        asm volatile(DW_HW_POLL(".try_wait.parity%4%5.shared::cta.b64 p, [%1], %2, %3")
                     : "=r"(done)
                     : "r"(bar), "r"(low_word(operand)), "r"(hint_ns), "C"(ptx<Order>),
                       "C"(ptx<Scope>)
                     : "memory");
    }
    return done != 0;
}

template <dw_wait_operand By, dw_order Order, dw_scope Scope>
DW_HW_FUNCTION void block(uint32_t bar, uint64_t operand)
{
    const wait_limit limit;
    if constexpr (target_sm >= 90) {
        while (!poll<DW_WAIT_TRY, By, Order, Scope>(bar, operand)) {
            limit.enforce();
        }
    } else {
        constexpr uint32_t first_sleep_ns = 16;
        constexpr uint32_t longest_sleep_ns = 512;
        for (uint32_t ns = first_sleep_ns; !poll<DW_WAIT_TEST, By, Order, Scope>(bar, operand);
             ns = min(2 * ns, longest_sleep_ns)) {
            limit.enforce();
            op_nanosleep(ns);
        }
    }
}

template <dw_wait_form Form, dw_wait_operand By, dw_order Order, dw_scope Scope>
DW_HW_FUNCTION bool op_mbarrier_wait(uint32_t bar, uint64_t operand, uint32_t hint_ns)
{
    if constexpr (Form == DW_WAIT_BLOCK) {
        block<By, Order, Scope>(bar, operand);
        return true;
    } else if constexpr (Form == DW_WAIT_TRY_HINT) {
        return poll_with_hint<By, Order, Scope>(bar, operand, hint_ns);
    } else {
        return poll<Form, By, Order, Scope>(bar, operand);
    }
}

DW_HW_FUNCTION uint32_t op_mbarrier_pending_count(dw_token token)
{
    uint32_t count;
    asm("mbarrier.pending_count.b64 %0, %1;" : "=r"(count) : "l"(token));
    return count;
}

DW_HW_FUNCTION bool op_mbarrier_is_local(uint32_t bar)
{
    return target_sm < 90 ||
           op_getctarank_shared(bar) == op_scalar_register<DW_REGISTER_CLUSTER_CTARANK>();
}

} // namespace dw_hw

#endif
