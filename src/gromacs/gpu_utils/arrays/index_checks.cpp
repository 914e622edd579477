#include "gromacs/gpu_utils/arrays/index_checks.h"

#include "gromacs/gpu_utils/detail/message.h"

namespace gmx::prim::detail
{

void failAccessOnHost(Misuse misuse, const void* data, const Layout& layout, Device device,
                      int axis, Index index)
{
    switch (misuse)
    {
        case Misuse::Side:
            fail("host code cannot index the view of ", layout, " at ", data,
                 ", which is in the memory of ", device, "; call toHost(), or use a kernel");
        case Misuse::NotList:
            fail("[] needs a view with one axis, but it got index ", index, " of the view of ",
                 layout, " at ", data, "; give an index for each axis, as in view(i, c)");
        case Misuse::Rank:
            fail<std::out_of_range>("index ", index, " is on axis ", axis, ", which the ",
                                    layout.rank(), "-D view of ", layout, " at ", data,
                                    " lacks; a vector's component is view[i][c]");
        case Misuse::Range:
            fail<std::out_of_range>("index ", index, " is outside axis ", axis, ", of extent ",
                                    layout.extent(axis), ", of the view of ", layout, " at ", data);
        case Misuse::Gaps: break;
    }
    fail("only a dense view has iterators, but this one is ", layout);
}

} // namespace gmx::prim::detail
