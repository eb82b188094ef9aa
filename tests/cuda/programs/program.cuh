/* What the programs share. They know nothing of drywarp: each prints digests of its results, which
 * must be those that a GPU printed. */
#ifndef TESTS_CUDA_PROGRAM_CUH
#define TESTS_CUDA_PROGRAM_CUH

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(call) check(call, #call)

inline void check(cudaError_t status, const char *call)
{
    if (status != cudaSuccess) {
        std::printf("%s: %s\n", call, cudaGetErrorName(status));
        std::exit(EXIT_FAILURE);
    }
}

inline uint32_t random_word()
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return static_cast<uint32_t>(state >> 32);
}

/* Within (-1, 1), with all its bits in use, so that every rounding shows. */
inline float random_float()
{
    return static_cast<float>(static_cast<int32_t>(random_word())) / 2147483904.0F;
}

template <class T> class buffer
{
  public:
    explicit buffer(size_t count) : count_(count)
    {
        CHECK(cudaMalloc(&data_, count * sizeof(T)));
        CHECK(cudaMemset(data_, 0, count * sizeof(T)));
    }

    template <class Draw> buffer(size_t count, Draw draw) : buffer(count)
    {
        std::vector<T> values;
        while (values.size() < count) {
            values.push_back(static_cast<T>(draw()));
        }
        CHECK(cudaMemcpy(data_, values.data(), count * sizeof(T), cudaMemcpyHostToDevice));
    }

    buffer(const buffer &) = delete;

    ~buffer()
    {
        CHECK(cudaFree(data_));
    }

    T *data() const
    {
        return data_;
    }

    void print(const char *label) const
    {
        CHECK(cudaGetLastError());
        std::vector<uint8_t> bytes(count_ * sizeof(T));
        CHECK(cudaMemcpy(bytes.data(), data_, bytes.size(), cudaMemcpyDeviceToHost));
        unsigned long long digest = 0xCBF29CE484222325U;
        size_t nonzero = 0;
        for (const uint8_t byte : bytes) {
            digest = (digest ^ byte) * 0x100000001B3U;
            nonzero += byte != 0;
        }
        std::printf("%s: %016llx, %zu of %zu bytes set\n", label, digest, nonzero, bytes.size());
    }

  private:
    T *data_ = nullptr;
    size_t count_;
};

#endif
