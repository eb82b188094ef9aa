/* CUB's device algorithms, whose blocks look back at each other's results. */
#include "program.cuh"

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

constexpr int count = 20011;
constexpr int bins = 64;

struct is_odd {
    __device__ bool operator()(uint32_t value) const
    {
        return value % 2 != 0;
    }
};

/* The first call only asks how much room the second needs. */
template <class Algorithm> static void run(Algorithm algorithm)
{
    size_t bytes = 0;
    CHECK(algorithm(nullptr, bytes));
    const buffer<char> room(bytes);
    CHECK(algorithm(room.data(), bytes));
}

int main()
{
    const buffer<uint32_t> inputs(count, random_word);
    const buffer<uint64_t> wide(count, random_word);
    const buffer<uint32_t> outputs(count + 1);
    const uint32_t *in = inputs.data();
    uint32_t *out = outputs.data();

    run([&](void *room, size_t &bytes) {
        return cub::DeviceReduce::Sum(room, bytes, in, out, count);
    });
    outputs.print("sum");
    run([&](void *room, size_t &bytes) {
        return cub::DeviceScan::ExclusiveSum(room, bytes, in, out, count);
    });
    outputs.print("scan of words");
    run([&](void *room, size_t &bytes) {
        return cub::DeviceScan::InclusiveSum(room, bytes, wide.data(), wide.data(), count);
    });
    wide.print("scan of wide words, in place");
    run([&](void *room, size_t &bytes) {
        return cub::DeviceSelect::If(room, bytes, in, out, out + count, count, is_odd());
    });
    outputs.print("select");
    run([&](void *room, size_t &bytes) {
        return cub::DeviceRadixSort::SortKeys(room, bytes, in, out, count, 0, 16);
    });
    outputs.print("radix sort");
    run([&](void *room, size_t &bytes) {
        return cub::DeviceHistogram::HistogramEven(room, bytes, in, out, bins + 1, 0U, 1U << 31,
                                                   count);
    });
    outputs.print("histogram");
}
