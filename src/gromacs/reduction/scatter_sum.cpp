#include "gromacs/reduction/scatter_sum.h"

#include <cmath>

#include "gromacs/gpu_utils/detail/message.h"
#include "gromacs/gpu_utils/detail/stream_backend.h"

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
    detail::Faults* faults;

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
        if (isTooLarge && faults != nullptr)
        {
            faults->raise(Fault::ScatterTotal, cell);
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
    words_.resizeForOverwrite(stream, Layout::flat(2 * layout.size()));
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

View<const double> ScatterSum::read(const Stream& stream, detail::Faults* faults)
{
    const detail::TraceRange range("mdprim::ScatterSum::totals");
    totals_.setStream(stream);
    const ReadCell readCell = { adder(stream).cells(), resolution_, totals_.data(), faults };
    const auto readRange = [&](Index begin, Index end)
    {
        for (Index cell = begin; cell < end; ++cell)
        {
            readCell(cell);
        }
    };
    detail::onBackEnd<detail::c_callerHasCuda>(
            stream, [&] { detail::forEachRangeInDefaultMode(totals_.size(), readRange); },
            [&](const Stream& gpu) { forEach(gpu, totals_.size(), readCell); });
    return totals_.view();
}

View<const double> ScatterSum::totalsAsync(const Stream& stream)
{
    return read(stream, nullptr);
}

View<const double> ScatterSum::totals(const Stream& stream)
{
    detail::CallFaults faults(stream);
    const View<const double> view = read(stream, faults.get());
    stream.backend().finishAll();
    if (const auto cell = faults.get()->take(detail::Fault::ScatterTotal))
    {
        detail::fail<std::range_error>(
                "component ", *cell % components(), " of item ", *cell / components(),
                " is too large for a ScatterSum with a resolution of ", resolution_,
                ", which takes terms below ", std::ldexp(resolution_, FixedPointCells::c_termBits));
    }
    stream.backend().reportFaults();
    return view;
}

} // namespace gmx::prim
