/*! \internal \file
 * \brief Random arrays of integers, and the surroundings in which the tests use them.
 */
#ifndef MDPRIM_SORTING_TESTS_ARRAYS_H
#define MDPRIM_SORTING_TESTS_ARRAYS_H

#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

#include <hwy/targets.h>
#include <omp.h>

#include "testutils/device_test.h"

namespace gmx::prim::test
{

using Random = std::mt19937_64;

//! Returns a size up to \p most, often next to a power of two.
inline Index drawSize(Random& random, Index most)
{
    const double exponent = std::uniform_real_distribution<>(0, std::log2(most))(random);
    return random() % 3 == 0 ? (Index{ 1 } << static_cast<int>(exponent)) - 1 + random() % 3
                             : static_cast<Index>(std::exp2(exponent));
}

//! Values on a device, with any stride and alignment, among guards that must not change.
template<typename T>
class GuardedList
{
public:
    static constexpr T c_guard = 77;

    //! Dense, unless there is \p random to draw from.
    GuardedList(const Stream& stream, const std::vector<T>& values, Random* random = nullptr) :
        stream_(stream), size_(static_cast<Index>(values.size())), storage_(stream)
    {
        if (random != nullptr && (*random)() % 2 == 0)
        {
            constexpr Index c_strides[] = { 1, 1, 2, -1, -3 };
            stride_ = c_strides[(*random)() % 5];
            first_ += (*random)() % 4 + (stride_ < 0 ? -stride_ * size_ : 0);
        }
        std::vector<T> all(size_ * std::abs(stride_) + 40, c_guard);
        for (Index i = 0; i < size_; ++i)
        {
            all[first_ + i * stride_] = values[i];
        }
        storage_ = toDevice(stream, all);
    }

    GuardedList(const Stream& stream, Index size, Random* random = nullptr) :
        GuardedList(stream, std::vector<T>(size, c_guard), random)
    {}

    View<T> view()
    {
        return { storage_.data() + first_, Layout::strided({ size_ }, { stride_ }),
                 stream_.device() };
    }

    //! Returns the values, and checks the guards.
    std::vector<T> read() const
    {
        std::vector<T> all(storage_.size());
        download(stream_, storage_.view(), viewOf(all));
        std::vector<T> values(size_);
        for (Index i = 0; i < size_; ++i)
        {
            values[i] = std::exchange(all[first_ + i * stride_], c_guard);
        }
        EXPECT_TRUE(all == std::vector<T>(all.size(), c_guard)) << "a guard was overwritten";
        return values;
    }

private:
    Stream stream_;
    Index size_;
    Index stride_ = 1;
    Index first_ = 16;
    DeviceArray<T> storage_;
};

//! Runs a scope on a random number of threads, and at a random SIMD level.
class RandomMachine
{
public:
    explicit RandomMachine(Random& random)
    {
        omp_set_num_threads(1 + static_cast<int>(random() % 4));
        const auto targets = hwy::SupportedAndGeneratedTargets();
        hwy::SetSupportedTargetsForTest(targets[random() % targets.size()]);
    }
    RandomMachine(const RandomMachine&) = delete;
    RandomMachine& operator=(const RandomMachine&) = delete;
    ~RandomMachine()
    {
        omp_set_num_threads(threads_);
        hwy::SetSupportedTargetsForTest(0);
    }

private:
    int threads_ = omp_get_max_threads();
};

//! Returns whether \p call, or the wait after it, throws an \p Error.
template<typename Error, typename Call>
bool endsWith(const Stream& stream, const Call& call)
{
    try
    {
        call();
        stream.synchronize();
    }
    catch (const Error&)
    {
        return true;
    }
    return false;
}

} // namespace gmx::prim::test

#endif
