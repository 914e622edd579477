#include "gromacs/sorting/detail/plans.h"

#include <limits>
#include <stdexcept>

#include "gromacs/gpu_utils/arrays/checks.h"
#include "gromacs/gpu_utils/arrays/overlap.h"
#include "gromacs/gpu_utils/detail/back_end.h"
#include "gromacs/gpu_utils/detail/message.h"
#include "gromacs/gpu_utils/detail/trace_range.h"
#include "gromacs/gpu_utils/fill.h"
#include "gromacs/sorting/detail/entry_points.h"

namespace gmx::prim::detail
{
namespace
{

IntegerList listOf(const char* name, const AnyArray& array)
{
    const Layout& layout = *array.layout;
    if (layout.isDense())
    {
        return { array.data, layout.size(), 1, array.type };
    }
    if (layout.size() != layout.extent(0) || layout.packWidth() > 1)
    {
        fail(name, " must be dense, or 1-D with one stride, but the view is ", layout);
    }
    return { array.data, layout.size(), layout.stride(0), array.type };
}

IntegerList inputList(const Stream& stream, const char* name, const AnyArray& array)
{
    requireReadable(stream, name, array);
    return listOf(name, array);
}

IntegerList outputList(const Stream& stream, const char* name, const AnyArray& array)
{
    requireWritable(stream, name, array);
    return listOf(name, array);
}

void requireApart(const char* names, const AnyArray& a, const AnyArray& b)
{
    if (overlap(regionOf(a), regionOf(b)))
    {
        fail(names, " must not share memory");
    }
}

//! Throws unless the output \p name can hold the number of \p flags.
void requireWideEnough(const char* name, ScalarType type, Index flags)
{
    if ((type == ScalarType::Int32 && flags > std::numeric_limits<std::int32_t>::max())
        || (type == ScalarType::UInt32 && flags > std::numeric_limits<std::uint32_t>::max()))
    {
        fail<std::length_error>(name, " must have 64 bits for ", flags, " flags");
    }
}

void fillWithZeros(const Stream& stream, const IntegerList& list)
{
    const auto fillAs = [&](auto zero)
    {
        fill(stream,
             viewOf(static_cast<decltype(zero)*>(list.data),
                    Layout::strided({ list.size }, { list.stride }), stream.device()),
             zero);
    };
    list.isWide() ? fillAs(std::uint64_t{ 0 }) : fillAs(std::uint32_t{ 0 });
}

} // namespace

void scanIntegers(const Stream& stream, const AnyArray& counts, const AnyArray& offsets)
{
    const TraceRange range("mdprim::exclusiveScan");
    const IntegerList from = inputList(stream, "counts", counts);
    const IntegerList to = outputList(stream, "offsets", offsets);
    if (to.size != from.size && to.size != from.size + 1)
    {
        fail(from.size, " counts need as many offsets or one more, but there are ", to.size);
    }
    const bool isInPlace = from.data == to.data && sizeOf(from.type) == sizeOf(to.type)
                           && (from.stride == to.stride || from.size == 1);
    if (!isInPlace)
    {
        requireApart("unless they start at one address with one width and one stride, counts and "
                     "offsets",
                     counts, offsets);
    }
    if (to.size == 0)
    {
        return;
    }
    CallFaults faults(stream);
    const ScanPlan plan = { from, to, faults.get() };
    onBackEnd<c_libraryHasCuda>(
            stream, [&] { scanOnCpu(plan); }, [&](const Stream& gpu) { scanOnGpu(gpu, plan); });
    faults.finish();
}

void sortIntegers(const Stream& stream, const AnyArray& keys, std::optional<Index> keyCount,
                  const AnyArray& order, const std::optional<AnyArray>& starts)
{
    constexpr Index c_limit = std::numeric_limits<std::int32_t>::max();

    const TraceRange range("mdprim::sortByKey");
    SortPlan plan = {};
    plan.keys = inputList(stream, "keys", keys);
    plan.order = outputList(stream, "order", order);
    if (plan.keys.size > c_limit || (starts && keyCount > c_limit))
    {
        fail<std::length_error>("a sort takes at most ", c_limit,
                                " keys, and finds the starts of at most as many values");
    }
    if (plan.order.size != plan.keys.size)
    {
        fail("order needs one element for each of ", plan.keys.size, " keys, but it has ",
             plan.order.size);
    }
    requireApart("keys and order", keys, order);
    if (keyCount)
    {
        requireCount(*keyCount);
        plan.lastCode = static_cast<std::uint64_t>(*keyCount - 1);
    }
    else
    {
        plan.lastCode = ~std::uint64_t{ 0 } >> (64 - 8 * sizeOf(keys.type));
        plan.bias = plan.keys.isSigned() ? plan.lastCode / 2 + 1 : 0;
    }
    if (starts)
    {
        plan.starts = outputList(stream, "starts", *starts);
        if (plan.starts.size - 1 != keyCount)
        {
            fail("starts needs keyCount + 1 = ", keyCount.value_or(0) + 1, " elements, but it has ",
                 plan.starts.size);
        }
        requireApart("keys and starts", keys, *starts);
        requireApart("order and starts", order, *starts);
    }
    if (plan.keys.size == 0)
    {
        fillWithZeros(stream, plan.starts);
        return;
    }
    if (keyCount == 0)
    {
        fail<std::out_of_range>("keyCount is 0, so none of the ", plan.keys.size,
                                " keys is in range");
    }
    CallFaults faults(stream);
    plan.faults = faults.get();
    onBackEnd<c_libraryHasCuda>(
            stream, [&] { sortOnCpu(plan); }, [&](const Stream& gpu) { sortOnGpu(gpu, plan); });
    faults.finish();
}

void selectFlagged(const Stream& stream, const AnyArray& flags, const AnyArray& indices,
                   const AnyArray& count)
{
    const TraceRange range("mdprim::select");
    const IntegerList from = inputList(stream, "flags", flags);
    const IntegerList to = outputList(stream, "indices", indices);
    const Results place = arrangeResults(stream, count, 1, 1, sizeOf(count.type));
    requireWideEnough("indices", indices.type, from.size);
    requireWideEnough("count", count.type, from.size);
    requireApart("flags and indices", flags, indices);
    requireApart("flags and count", flags, count);
    requireApart("indices and count", indices, count);
    CallFaults faults(stream);
    const SelectionPlan plan = { from, to, faults.get() };
    onBackEnd<c_libraryHasCuda>(
            stream, [&] { selectOnCpu(plan, place); },
            [&](const Stream& gpu) { selectOnGpu(gpu, plan, place); });
    faults.finish();
}

} // namespace gmx::prim::detail
