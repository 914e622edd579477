/*! \internal \file
 * \brief Evenly spaced elements: of one array by address, and of two by offset.
 *
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_ARRAYS_RUNS_H
#define MDPRIM_GPU_UTILS_ARRAYS_RUNS_H

#include "gromacs/gpu_utils/layout.h"

namespace gmx::prim::detail
{

constexpr int c_maxWalkOperands = 2;

struct Line
{
    void* data;
    Index increment;
    Index count;
};

//! Offsets count elements from each operand's first.
struct Run
{
    Index first[c_maxWalkOperands];
    Index increment[c_maxWalkOperands];
    Index length;
};

} // namespace gmx::prim::detail

#endif
