/*! \internal \file
 * \brief Plans a visit to every element of one or two views, in whichever order is fastest.
 *
 * cpu/walk_loops.h and cuda/walk_loops.h carry a plan out.
 */
#ifndef MDPRIM_GPU_UTILS_ARRAYS_WALK_H
#define MDPRIM_GPU_UTILS_ARRAYS_WALK_H

#include "gromacs/gpu_utils/arrays/runs.h"

namespace gmx::prim::detail
{

//! Long runs that differ only in where they start.
struct WalkRuns
{
    Run run;
    Index count;
    Index pitch[c_maxWalkOperands];
};

//! Any other elements, along three axes from the slowest. Only the first may be packed.
struct WalkBox
{
    struct Operand
    {
        Index first;
        Index strides[3];
        Index packStride;
        Index packPhase;
        int packShift;

        MDPRIM_HOST_DEVICE Index offset(Index i, Index j, Index k) const
        {
            return first + offsetInPacks(i, strides[0], packStride, packPhase, packShift)
                   + j * strides[1] + k * strides[2];
        }

        //! Returns the offset between elements \p count apart along \p axis, in whole packs.
        MDPRIM_HOST_DEVICE Index distance(int axis, Index count) const
        {
            return axis == 0 ? offsetInPacks(count, strides[0], packStride, 0, packShift)
                             : count * strides[axis];
        }
    };

    Index extents[3];
    //! The first axis leaves out gapLength indices from gapFirst, and its extent does not count
    //! them.
    Index gapFirst, gapLength;
    Operand operands[c_maxWalkOperands];
    //! The axis that a GPU's threads step along. Its elements are evenly spaced every `period`.
    int stepAxis = 0;
    int period = 1;

    MDPRIM_HOST_DEVICE Index size() const { return extents[0] * extents[1] * extents[2]; }
    //! Returns the elements at one index of the step axis.
    MDPRIM_HOST_DEVICE Index crossSection() const
    {
        return extents[stepAxis == 0 ? 1 : 0] * extents[stepAxis == 2 ? 1 : 2];
    }
};

//! Each element, and no padding, is in either the runs or the box.
struct Walk
{
    WalkRuns runs;
    WalkBox box;

    MDPRIM_HOST_DEVICE Index size() const { return runs.count * runs.run.length + box.size(); }
};

//! Plans for pairs of elements with equal indices. The caller has checked that the extents agree.
Walk planWalk(const Layout& x, const Layout& y);

inline Walk planWalk(const Layout& x)
{
    return planWalk(x, x);
}

//! Makes the offsets of \p walk count units of which an element has \p unitsPerElement.
void scaleOffsets(Walk& walk, Index unitsPerElement);

} // namespace gmx::prim::detail

#endif
