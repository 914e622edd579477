/*! \internal \file
 * \brief The two outer loops around a host loop over two axes.
 */
#ifndef MDPRIM_GPU_UTILS_TRANSFER_CPU_LOOP_NEST_H
#define MDPRIM_GPU_UTILS_TRANSFER_CPU_LOOP_NEST_H

#include "gromacs/gpu_utils/transfer/plan/copy_task.h"

namespace gmx::prim::detail
{

//! One 2-D sheet of a task.
struct Sheet
{
    const char* from;
    char* to;
    //! The component, if one of the outer axes picks it, and otherwise 0.
    Index component;
};

//! Calls \p visit for each sheet of the axes \p a and \p b. Any irregular axis must be one of them.
template<typename Visit>
void forEachSheet(const CopyTask& task, int a, int b, const Visit& visit)
{
    int outer[2] = {};
    int count = 0;
    for (const int axis : axesByStride(task.extents, task.to))
    {
        if (axis != a && axis != b)
        {
            outer[count++] = axis;
        }
    }
    for (Index slow = 0; slow < task.extents[outer[1]]; ++slow)
    {
        for (Index fast = 0; fast < task.extents[outer[0]]; ++fast)
        {
            const auto start = [&](const StridedBuffer& side)
            { return side.data + fast * side.strides[outer[0]] + slow * side.strides[outer[1]]; };
            const Index component = task.componentAxis == outer[0]   ? fast
                                    : task.componentAxis == outer[1] ? slow
                                                                     : 0;
            visit(Sheet{ start(task.from), start(task.to), component });
        }
    }
}

//! Returns the axis other than \p excluded that has the shortest step on \p side.
inline int fastestAxisBut(int excluded, const CopyTask& task, const StridedBuffer& side)
{
    const AxisList axes = axesByStride(task.extents, side);
    return axes[axes[0] == excluded ? 1 : 0];
}

} // namespace gmx::prim::detail

#endif
