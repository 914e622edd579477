#include "gromacs/gpu_utils/arrays/results.h"

#include "gromacs/gpu_utils/arrays/checks.h"
#include "gromacs/gpu_utils/detail/message.h"

namespace gmx::prim::detail
{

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
        || (results.items > 1 && results.parts > 0 && results.itemStride == 0)
        || (results.parts > 1 && results.items > 0 && results.partStride == 0))
    {
        fail("results need places of their own, not in packs, but the view is ", layout);
    }
    return results;
}

} // namespace gmx::prim::detail
