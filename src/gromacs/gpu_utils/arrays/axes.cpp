#include "gromacs/gpu_utils/arrays/axes.h"

#include <cstdlib>
#include <limits>
#include <utility>

namespace gmx::prim::detail
{

AxisList axesByStride(const PerAxis& extents, const PerAxis& strides)
{
    PerAxis steps;
    AxisList axes{};
    for (int axis = 0; axis < c_scalarAxes; ++axis)
    {
        steps[axis] =
                extents[axis] == 1 ? std::numeric_limits<Index>::max() : std::abs(strides[axis]);
        int place = axis;
        for (; place > 0 && steps[axes[place - 1]] > steps[axis]; --place)
        {
            axes[place] = axes[place - 1];
        }
        axes[place] = axis;
    }
    return axes;
}

StartShifts mergeAxes(PerAxis& extents, PerAxis& leader, PerAxis& follower, const AxisList& order,
                      unsigned fixedAxes)
{
    StartShifts shifts = {};
    int inner = -1;
    for (const int axis : order)
    {
        if (extents[axis] <= 1 || (fixedAxes >> axis & 1U) != 0)
        {
            inner = -1;
            continue;
        }
        if (leader[axis] < 0)
        {
            shifts.leader += (extents[axis] - 1) * std::exchange(leader[axis], -leader[axis]);
            shifts.follower += (extents[axis] - 1) * std::exchange(follower[axis], -follower[axis]);
        }
        if (inner >= 0 && leader[axis] == leader[inner] * extents[inner]
            && follower[axis] == follower[inner] * extents[inner])
        {
            extents[inner] *= std::exchange(extents[axis], 1);
        }
        else
        {
            inner = axis;
        }
    }
    return shifts;
}

} // namespace gmx::prim::detail
