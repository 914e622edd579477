/*! \internal \file
 * \brief Arrays in any layout on a test's device, with guards around and between their elements.
 */
#ifndef MDPRIM_LINEARALGEBRA_TESTS_ARRAYS_H
#define MDPRIM_LINEARALGEBRA_TESTS_ARRAYS_H

#include <complex>
#include <cstring>
#include <limits>
#include <random>
#include <vector>

#include "gromacs/linearalgebra/blas1.h"
#include "gromacs/reduction/tests/oracle.h"
#include "testutils/device_test.h"
#include "testutils/layouts.h"

namespace gmx::prim::test
{

template<typename T>
inline constexpr bool c_isComplex = !std::is_floating_point_v<T>;

//! Calls `test(T())` for each type of number.
template<typename Test>
void forEachNumberType(const Test& test)
{
    test(float());
    test(double());
    test(std::complex<float>());
    test(std::complex<double>());
}

//! Returns numbers whose parts are \p parts, one after another.
template<typename T>
std::vector<T> fromParts(const std::vector<RealOf<T>>& parts)
{
    std::vector<T> numbers(parts.size() * sizeof(RealOf<T>) / sizeof(T));
    std::copy(parts.begin(), parts.end(), reinterpret_cast<RealOf<T>*>(numbers.data()));
    return numbers;
}

//! Returns numbers with random digits, and exponents from \p lowest to \p highest.
template<typename T>
std::vector<T> randomNumbers(Index count, int lowest, int highest, std::uint64_t seed)
{
    return fromParts<T>(
            randomTerms<RealOf<T>>(count * (c_isComplex<T> ? 2 : 1), lowest, highest, seed));
}

//! Returns small integers, on which every order of arithmetic is exact.
template<typename T>
std::vector<T> smallIntegers(Index count, std::uint64_t seed)
{
    std::minstd_rand random(seed + 1);
    std::vector<RealOf<T>> parts(count * (c_isComplex<T> ? 2 : 1));
    for (RealOf<T>& part : parts)
    {
        part = static_cast<int>(random() % 41) - 20;
    }
    return fromParts<T>(parts);
}

//! Returns BLAS's increments, with starts on and off a 16-byte boundary.
inline std::vector<Placed> placedLines(Index count)
{
    std::vector<Placed> lines;
    for (const auto& [increment, start] : { std::pair(1, 0),
                                            { 1, 1 },
                                            { 1, 3 },
                                            { -1, 2 },
                                            { 2, 0 },
                                            { 3, 1 },
                                            { -3, 0 },
                                            { 9, 2 } })
    {
        const Index span = count * std::abs(increment);
        lines.push_back({ Layout::strided({ count }, { increment }),
                          start + (increment < 0 ? span : 0), span + 8 });
    }
    return lines;
}

//! Returns grids in several orders, of which one has gaps along each axis.
inline std::vector<Placed> placedGrids(Index nx, Index ny, Index nz)
{
    const Index storage = (nx + 1) * (ny + 1) * (nz + 2);
    return { { Layout::grid(nx, ny, nz), 1, storage },
             { Layout::grid(nx, ny, nz, AxisOrder::ZXY), 0, storage },
             { Layout::grid(nx, ny + 1, nz + 2).slice(1, 0, ny).slice(2, 0, nz), 2, storage } };
}

//! Calls `test(x, y)` for pairs of one shape, which take each path through the back ends.
template<typename Test>
void forEachPlacedPair(const Test& test)
{
    const auto pairs = [&](const std::vector<Placed>& places, std::size_t step)
    {
        for (std::size_t i = 0; i < places.size() * places.size() && !testing::Test::HasFailure();
             i += step * sizeForTest(1, 17))
        {
            const Placed& x = places[i / places.size()];
            const Placed& y = places[i % places.size()];
            SCOPED_TRACE(testing::Message() << x.layout << " at " << x.start << " and " << y.layout
                                            << " at " << y.start);
            test(x, y);
        }
    };
    for (const Index count : { 0, 1, 5, 16, 83 })
    {
        pairs(placedLines(count), 3);
    }
    pairs(placedLines(2051), 1);
    pairs(placedLayouts(1, 3), 11);
    pairs(placedLayouts(531, 3), 1);
    pairs(placedLayouts(9, 131), 11);
    pairs(placedGrids(5, 4, 7), 1);
    pairs(placedLines(sizeForTest(70001, 9001)), 31);
    pairs(placedLayouts(sizeForTest(23003, 3003), 3), 37);
}

//! Values in a layout on a device. Everything around them is a signalling NaN that must stay.
template<typename T>
class GuardedArray
{
public:
    GuardedArray(const DeviceTest& test, const Placed& place, const std::vector<T>& values) :
        test_(test), place_(place), storage_(test.toDevice(laidOut(values)))
    {}

    View<T> view() { return viewOf(storage_.data() + place_.start, place_.layout, test_.device()); }

    //! Expects \p values, and that nothing else has been written.
    void expect(const std::vector<T>& values) const
    {
        const std::vector<T> actual = test_.toHost(storage_);
        const std::vector<T> expected = laidOut(values);
        for (std::size_t i = 0; i < actual.size(); ++i)
        {
            // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a guard is known by its bits.
            if (actual[i] != expected[i] && std::memcmp(&actual[i], &expected[i], sizeof(T)) != 0)
            {
                FAIL() << "at " << i << " is " << actual[i] << ", not " << expected[i];
            }
        }
    }

private:
    std::vector<T> laidOut(const std::vector<T>& values) const
    {
        std::vector<T> all = fromParts<T>(
                std::vector<RealOf<T>>(place_.storage * sizeof(T) / sizeof(RealOf<T>),
                                       std::numeric_limits<RealOf<T>>::signaling_NaN()));
        for (std::size_t i = 0; i < values.size(); ++i)
        {
            all[place_.offset(static_cast<Index>(i))] = values[i];
        }
        return all;
    }

    const DeviceTest& test_;
    Placed place_;
    DeviceArray<T> storage_;
};

} // namespace gmx::prim::test

#endif
