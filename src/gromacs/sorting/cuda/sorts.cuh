/*! \internal \file
 * \brief What the GPU's two sorts share.
 */
#ifndef MDPRIM_SORTING_CUDA_SORTS_CUH
#define MDPRIM_SORTING_CUDA_SORTS_CUH

#include "gromacs/gpu_utils/cuda/gpu_call.h"
#include "gromacs/sorting/detail/plans.h"

namespace gmx::prim::detail
{

//! Sorts any number of keys, with several launches for each digit.
void sortWithCub(const GpuCall& call, const SortPlan& plan);

//! Returns the first place in [begin, end) at which the rising `codeAt(place)` reaches \p code.
template<typename CodeAt>
__device__ unsigned firstPlaceOf(unsigned code, unsigned begin, unsigned end, const CodeAt& codeAt)
{
    while (begin < end)
    {
        const unsigned middle = (begin + end) / 2;
        if (codeAt(middle) < code)
        {
            begin = middle + 1;
        }
        else
        {
            end = middle;
        }
    }
    return begin;
}

} // namespace gmx::prim::detail

#endif
