#include "gromacs/gpu_utils/arrays/results.h"

#include <cstdint>
#include <cstdlib>

#include "gromacs/gpu_utils/arrays/checks.h"
#include "gromacs/gpu_utils/arrays/overlap.h"
#include "gromacs/gpu_utils/detail/message.h"

namespace gmx::prim::detail
{
namespace
{

[[gnu::noinline]] void requireNoSharedByte(const Results& results, const char* name,
                                           const AnyArray& input)
{
    Region bytes = { { results.items, results.parts, results.partBytes, 1 }, {} };
    bytes.side.data = results.data;
    bytes.side.strides[0] = results.itemStride;
    bytes.side.strides[1] = results.partStride;
    bytes.side.strides[2] = 1;
    if (overlap(bytes, regionOf(input)))
    {
        fail("a result must not lie in ", name, "; give it a place of its own");
    }
}

} // namespace

Results arrangeResults(const Stream& stream, const AnyArray& array, Index items, Index parts,
                       int partBytes)
{
    Results results = {
        static_cast<char*>(array.data), items, parts, 0, 0, partBytes, array.type, array.device
    };
    const Layout& layout = *array.layout;
    const int partsPerElement = array.elementBytes() / partBytes;
    if (results.device.isGpu())
    {
        requireDevice("a result", results.device, stream.device());
    }
    const Index elementBytes = Index{ results.partBytes } * partsPerElement;
    const Index stride = layout.stride(0) * elementBytes;
    const bool isList = layout.size() == layout.extent(0);
    if (isList && partsPerElement == results.parts && layout.size() == results.items)
    {
        results.itemStride = stride;
        results.partStride = results.partBytes;
    }
    else if (isList && partsPerElement == 1 && layout.size() == results.items * results.parts)
    {
        results.itemStride = stride * results.parts;
        results.partStride = stride;
    }
    else if (partsPerElement == 1 && layout.extent(0) == results.items
             && layout.extent(1) == results.parts && layout.extent(2) == 1)
    {
        results.itemStride = stride;
        results.partStride = layout.stride(1) * elementBytes;
    }
    else
    {
        fail("expected room for ", results.items, " x ", results.parts,
             " results, but the view is ", layout, " with ", partsPerElement, " in each element");
    }
    if (layout.packWidth() > 1
        || (layout.size() > 1 && !layout.isDense() && overlapsItself(regionOf(array))))
    {
        fail("results need places of their own, not in packs, but the view is ", layout);
    }
    beginUse(stream, "a result", array, Access::Write);
    return results;
}

void requireOutside(const Results& results, const char* name, const AnyArray& input)
{
    // Nearly always they are further apart than both can reach, which is quick to see.
    const Layout& layout = *input.layout;
    const Index inputReach = (layout.extent(0) * std::abs(layout.packStride())
                              + layout.extent(1) * std::abs(layout.stride(1))
                              + layout.extent(2) * std::abs(layout.stride(2)) + 1)
                             * input.elementBytes();
    const Index resultReach = results.items * std::abs(results.itemStride)
                              + results.parts * std::abs(results.partStride) + results.partBytes;
    if (layout.packWidth() == 1
        && std::abs(reinterpret_cast<std::intptr_t>(results.data)
                    - reinterpret_cast<std::intptr_t>(input.data))
                   >= inputReach + resultReach)
    {
        return;
    }
    requireNoSharedByte(results, name, input);
}

} // namespace gmx::prim::detail
