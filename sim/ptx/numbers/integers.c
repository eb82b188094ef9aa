#include "ptx/runtime/integers.h"

dw_b64 dw_rt_reverse(dw_b64 bits)
{
    static const dw_b64 lower_halves[] = {0x5555555555555555, 0x3333333333333333,
                                          0x0F0F0F0F0F0F0F0F};
    for (uint32_t i = 0; i < 3; i++) {
        bits = (bits & lower_halves[i]) << (1U << i) | (bits >> (1U << i) & lower_halves[i]);
    }
    return __builtin_bswap64(bits);
}

dw_b32 dw_rt_find_nth(dw_b32 mask, dw_b32 base, int32_t offset)
{
    if (offset == 0) {
        return base < 32 && (mask >> base & 1) != 0 ? base : UINT32_MAX;
    }
    if (offset == INT32_MIN) {
        return 0; /* as an H200 does */
    }
    const int32_t step = offset > 0 ? 1 : -1;
    for (dw_b32 place = base; place < 32; place += (dw_b32)step) {
        offset -= (mask >> place & 1) != 0 ? step : 0;
        if (offset == 0) {
            return place;
        }
    }
    return UINT32_MAX;
}

dw_b32 dw_rt_dot(dw_b32 a, dw_b32 b, uint32_t count, bool a_signed, bool b_signed)
{
    const uint32_t width = 32 / count;
    int64_t sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        sum +=
            dw_rt_extend(a >> width * i, width, a_signed) * dw_rt_extend(b >> 8 * i, 8, b_signed);
    }
    return (dw_b32)sum;
}

dw_b32 dw_rt_extreme_pair(dw_b32 a, dw_b32 b, bool greatest, bool is_signed, bool relu)
{
    dw_b32 pair = 0;
    for (uint32_t shift = 0; shift < 32; shift += 16) {
        const int64_t x = dw_rt_extend(a >> shift, 16, is_signed);
        const int64_t y = dw_rt_extend(b >> shift, 16, is_signed);
        const int64_t extreme = (x > y) == greatest ? x : y;
        pair |= (dw_b32)(relu && extreme < 0 ? 0 : extreme & 0xFFFF) << shift;
    }
    return pair;
}
