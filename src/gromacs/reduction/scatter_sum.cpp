#include "gromacs/reduction/scatter_sum.h"

#include <cmath>

#include "gromacs/gpu_utils/message.h"
#include "gromacs/gpu_utils/transfer.h"

namespace gmx::prim
{
namespace
{

using detail::FixedPointCells;

double powerOfTwoBelow(double resolution)
{
    if (!strict::isFinite(resolution) || resolution < 0x1p-100 || resolution > 0x1p100)
    {
        detail::fail("a resolution must be from 2^-100 to 2^100, but it is ", resolution);
    }
    return std::ldexp(1.0, std::ilogb(resolution));
}

//! Rounds each cell to a double.
struct ReadCell
{
    FixedPointCells cells;
    double resolution;
    double* totals;
    std::int64_t* fault;

    MDPRIM_HOST_DEVICE void operator()(Index cell) const
    {
        const std::int64_t low = cells.lows[cell];
        const std::int64_t excess = cells.excesses[cell];
        totals[cell] = MDPRIM_LIKELY(excess == 0) ? static_cast<double>(low) * resolution
                                                  : readLarge(cell, low, excess);
    }

    MDPRIM_HOST_DEVICE double readLarge(Index cell, std::int64_t low, std::int64_t excess) const
    {
        using namespace detail;
        const bool isTooLarge = (excess & FixedPointCells::c_tooLargeFlag) != 0;
        if (isTooLarge)
        {
            storeWord(fault, cell + 1);
        }
        const auto flag = [excess](int word) { return excess >> word & 1; };
        const Carry lows = splitCarry(low);
        const std::int64_t words[] = { 0,
                                       flag(c_nanWord) | std::int64_t{ isTooLarge },
                                       flag(c_positiveInfinityWord),
                                       flag(c_negativeInfinityWord),
                                       lows.low,
                                       lows.high,
                                       excess >> FixedPointCells::c_flagBits };
        return totalOf(words, c_firstDigitWord + 3, exponentOf(resolution)).rounded<double>();
    }
};

} // namespace

ScatterSum::ScatterSum(const Stream& stream, Index items, Index components, double resolution) :
    words_(stream), totals_(stream, Layout::rows(0, components)),
    resolution_(powerOfTwoBelow(resolution))
{
    reset(stream, items);
}

void ScatterSum::reset(const Stream& stream, Index items)
{
    const Layout layout = Layout::rows(items, components());
    totals_.reserve(stream, totals_.capacity() < layout.size()
                                    ? layout.size() + totals_.capacity() / 4
                                    : 0);
    words_.resizeForOverwrite(stream, Layout::flat(2 * layout.size() + 1));
    totals_.resizeForOverwrite(stream, layout);
    clear(stream);
}

ScatterAdder ScatterSum::adder()
{
    return { { words_.data(), words_.data() + totals_.size(), 1 / resolution_ }, components() };
}

ScatterAdder ScatterSum::adder(const Stream& stream)
{
    words_.setStream(stream);
    return adder();
}

View<const double> ScatterSum::totalsAsync(const Stream& stream)
{
    const detail::TraceRange range("mdprim::ScatterSum::totals");
    totals_.setStream(stream);
    const ReadCell read = { adder(stream).cells(), resolution_, totals_.data(),
                            words_.data() + 2 * totals_.size() };
    if (device().isGpu())
    {
        forEach(stream, totals_.size(), read);
    }
    else
    {
        detail::forEachRangeInDefaultMode(totals_.size(),
                                          [&](Index begin, Index end)
                                          {
                                              for (Index cell = begin; cell < end; ++cell)
                                              {
                                                  read(cell);
                                              }
                                          });
    }
    return totals_.view();
}

View<const double> ScatterSum::totals(const Stream& stream)
{
    const View<const double> view = totalsAsync(stream);
    std::int64_t fault = 0;
    download(stream, words_.view().slice(2 * totals_.size(), 1), viewOf(&fault, 1));
    if (fault != 0)
    {
        detail::fail<std::range_error>(
                "component ", (fault - 1) % components(), " of item ", (fault - 1) / components(),
                " is too large for a ScatterSum with a resolution of ", resolution_,
                ", which takes terms below ", std::ldexp(resolution_, FixedPointCells::c_termBits));
    }
    return view;
}

} // namespace gmx::prim
