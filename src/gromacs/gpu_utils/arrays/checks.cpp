#include "gromacs/gpu_utils/arrays/checks.h"

#include "gromacs/gpu_utils/arrays/overlap.h"
#include "gromacs/gpu_utils/detail/message.h"

namespace gmx::prim::detail
{
namespace
{

void requireOnStream(const Stream& stream, const char* name, const AnyArray& array, Access access)
{
    if (array.layout->size() > 0)
    {
        requireDevice(name, array.device, stream.device());
        beginUse(stream, name, array.data, array.device, array.owner, access);
    }
}

} // namespace

void requireCount(Index count)
{
    if (count < 0)
    {
        fail("a count must not be negative, but it is ", count);
    }
}

void requireDevice(const char* what, Device location, Device expected)
{
    if (location != expected)
    {
        fail(what, " must be in the memory of ", expected, ", but its view says ", location);
    }
}

void beginUse(const Stream& stream, const char* name, const void* data, Device location,
              MemoryRecord* owner, Access access)
{
    if (!location.isGpu())
    {
        requireHostAddress(name, data);
    }
    else if (owner != nullptr)
    {
        owner->use(stream, access);
    }
    else
    {
        requireAddressOn(location, name, data);
    }
}

void beginUse(const Stream& stream, const char* name, const AnyArray& array, Access access)
{
    if (array.layout->size() > 0)
    {
        beginUse(stream, name, array.data, array.device, array.owner, access);
        if (array.low != nullptr)
        {
            beginUse(stream, name, array.low, array.device, array.lowOwner, access);
        }
    }
}

void requireReadable(const Stream& stream, const char* name, const AnyArray& array)
{
    requireOnStream(stream, name, array, Access::Read);
}

void requireWritable(const Stream& stream, const char* name, const AnyArray& array)
{
    requireOnStream(stream, name, array, Access::Write);
    const Layout& layout = *array.layout;
    const bool isList = layout.rank() == 1 && layout.packWidth() == 1 && layout.size() > 0;
    if (isList ? layout.stride(0) == 0 : !layout.isDense() && overlapsItself(regionOf(array)))
    {
        fail(name,
             " is written, so it needs an address for each element and no increment of 0, but it "
             "is ",
             layout);
    }
}

void requireOutside(const char* what, const Region& region, const AnyArray& written)
{
    if (overlap(region, regionOf(written)))
    {
        fail(what, " must not lie in the array that is written; copy it first");
    }
}

} // namespace gmx::prim::detail
