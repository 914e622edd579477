#include "gromacs/reduction/scatter_sum.h"

#include <cmath>

#include "gromacs/gpu_utils/detail/message.h"
#include "gromacs/gpu_utils/detail/stream_backend.h"
#include "gromacs/reduction/scatter/thread_totals.h"

namespace gmx::prim
{

namespace
{

using detail::ScatterCells;

double powerOfTwoBelow(double resolution)
{
    if (!strict::isFinite(resolution) || resolution < 0x1p-100 || resolution > 0x1p100)
    {
        detail::fail("a resolution must be from 2^-100 to 2^100, but it is ", resolution);
    }
    return std::ldexp(1.0, std::ilogb(resolution));
}

//! Rounds each cell into an array of the totals' extents.
template<typename Real>
struct ReadCell
{
    ScatterCells cells;
    detail::StridedBuffer to;
    bool isGrid;
    bool clears;
    detail::Faults* faults;
    detail::Faults* tooLarge;

    MDPRIM_INLINE void operator()(Index cell) const
    {
        if (cell == 0)
        {
            clears ? cells.takeMarks(faults) : cells.reportMarks(faults);
        }
        if (cell < cells.items * cells.components)
        {
            const Index item = quotient(cell, cells.components);
            readRow(item, cell - item * cells.components, 1);
        }
    }

    MDPRIM_INLINE void readRow(Index item, Index first, Index count) const
    {
        const Index x = isGrid ? quotient(item, cells.rowsPerPlane) : item;
        char* const row = to.data + to.itemOffset(x)
                          + (isGrid ? (item - x * cells.rowsPerPlane) * to.strides[1] : 0);
        // A computed subscript would put the whole functor on a GPU thread's stack.
        const Index stride = isGrid ? to.strides[2] : to.strides[1];
        for (Index c = first; c < first + count; ++c)
        {
            *reinterpret_cast<Real*>(row + c * stride) =
                    clears ? cells.take<Real>(item, c, tooLarge)
                           : cells.total<Real>(item, c, tooLarge);
        }
    }

    //! Most grids allow the faster division.
    static MDPRIM_INLINE Index quotient(Index a, Index b)
    {
        return (a | b) >> 32 == 0 ? static_cast<std::uint32_t>(a) / static_cast<std::uint32_t>(b)
                                  : a / b;
    }
};

template<typename Real>
void readAll(const Stream& stream, const ReadCell<Real>& read)
{
    const ScatterCells& cells = read.cells;
    const auto readRows = [&read](Index begin, Index end)
    {
        const ReadCell<Real> local = read;
        for (Index item = begin; item < end; ++item)
        {
            local.readRow(item, 0, local.cells.components);
        }
    };
    detail::onBackEnd<detail::c_callerHasCuda>(
            stream,
            [&]
            {
                read.clears ? cells.takeMarks(read.faults) : cells.reportMarks(read.faults);
                detail::forEachRangeInDefaultMode(cells.items, readRows);
            },
            [&](const Stream& gpu)
            { detail::readCells(gpu, cells.items * cells.components, read); });
}

} // namespace

ScatterSum::ScatterSum(const Stream& stream, Index items, Index components, double resolution) :
    words_(stream), totals_(stream), stagedState_(stream),
    host_(std::make_shared<detail::ScatterHost>())
{
    cells_.resolution = powerOfTwoBelow(resolution);
    allocate(stream, Layout::rows(items, components));
}

ScatterSum::ScatterSum(const Stream& stream, const Layout& grid, double resolution) :
    ScatterSum(stream, 0, 0, resolution)
{
    if (grid.rank() != 3)
    {
        detail::fail("a ScatterSum's grid needs three axes, but it is ", grid);
    }
    allocate(stream, grid);
    detail::requireWritable(stream, "a ScatterSum's grid", detail::scalarsOf(totals_.view()));
    totals_.clear(stream);
}

void ScatterSum::allocate(const Stream& stream, const Layout& layout)
{
    const Index components = layout.extent(layout.rank() - 1);
    const Index rowsPerPlane = layout.rank() == 3 ? layout.extent(1) : 1;
    const Index items = layout.extent(0) * rowsPerPlane;
    if (components >= detail::TermRecords<float>::c_strayComponent)
    {
        detail::fail<std::length_error>("a ScatterSum has fewer than 2^28 components, but got ",
                                        components);
    }
    const Index quickPitch = components == 3 ? 4 : components;
    constexpr Index c_markWords = sizeof(detail::ScatterMarks) / sizeof(std::int64_t);
    // Nothing changes until both arrays have their room.
    totals_.reserve(stream, totals_.capacity() < layout.storageSize()
                                    ? layout.storageSize() + totals_.capacity() / 4
                                    : 0);
    words_.resizeForOverwrite(stream, c_markWords + items * (quickPitch + 2 * components));
    totals_.resizeForOverwrite(stream, layout);
    std::int64_t* const quick = words_.data() + c_markWords;
    std::int64_t* const lows = quick + items * quickPitch;
    cells_ = { { lows, lows + items * components, 1 / resolution() },
               quick,
               reinterpret_cast<detail::ScatterMarks*>(words_.data()),
               items,
               components,
               quickPitch,
               rowsPerPlane,
               resolution() };
    clear(stream);
}

void ScatterSum::reset(const Stream& stream, Index items)
{
    if (totals_.layout().rank() == 3)
    {
        detail::fail("a grid keeps its size; clear() it, or make another ScatterSum");
    }
    allocate(stream, Layout::rows(items, components()));
}

ScatterAdder ScatterSum::adder(const Stream& stream)
{
    words_.setStream(stream);
    return adder();
}

View<const double> ScatterSum::read(const Stream& stream, detail::Faults* faults,
                                    detail::Faults* tooLarge)
{
    const detail::TraceRange range("mdprim::ScatterSum::totals");
    totals_.setStream(stream);
    readAll<double>(stream, { adder(stream).cells(),
                              detail::regionOf(detail::scalarsOf(totals_.view())).side,
                              totals_.layout().rank() == 3, false, faults, tooLarge });
    return totals_.view();
}

View<const double> ScatterSum::totalsAsync(const Stream& stream)
{
    detail::CallFaults faults(stream);
    const View<const double> view = read(stream, faults.get(), nullptr);
    faults.finish();
    return view;
}

View<const double> ScatterSum::totals(const Stream& stream)
{
    detail::CallFaults faults(stream);
    const View<const double> view = read(stream, faults.get(), faults.get());
    stream.backend().finishAll();
    if (const auto cell = faults.get()->take(detail::Fault::ScatterTotal))
    {
        detail::fail<std::range_error>(
                "component ", *cell % components(), " of item ", *cell / components(),
                " is too large for a ScatterSum with a resolution of ", resolution(),
                ", which takes terms below ",
                std::ldexp(resolution(), detail::FixedPointCells::c_termBits));
    }
    faults.get()->report();
    return view;
}

void ScatterSum::takeInto(const Stream& stream, const detail::AnyArray& array)
{
    const detail::TraceRange range("mdprim::ScatterSum::takeTotals");
    detail::requireWritable(stream, "the array for the totals", array);
    const Layout& layout = totals_.layout();
    const detail::Region region = detail::regionOf(array);
    if (region.extents[0] != layout.extent(0) || region.extents[1] != layout.extent(1)
        || region.extents[2] != layout.extent(2) || region.extents[3] != 1)
    {
        detail::fail("the totals are ", layout, ", but the array for them is ", *array.layout,
                     " with ", array.scalarsPerElement(), " in each element");
    }
    detail::CallFaults faults(stream);
    detail::visitType<detail::RealTypes>(
            array.type,
            [&](auto type)
            {
                readAll<decltype(type)>(stream,
                                        { adder(stream).cells(), region.side, layout.rank() == 3,
                                          true, faults.get(), faults.get() });
            });
    faults.finish();
}

void detail::requireVectors(const ScatterSum& sums)
{
    if (sums.components() != 3)
    {
        fail("forEachTotal needs items of 3 components, but they have ", sums.components());
    }
}

void detail::requireQuickWordsFit(const ScatterCells& cells, Index most)
{
    if (cells.items * cells.quickPitch >= most)
    {
        fail<std::length_error>("on a GPU this scatter takes fewer than 2^32 totals, where xyz "
                                "count as 4, but got ",
                                cells.items, " x ", cells.components);
    }
}

} // namespace gmx::prim
