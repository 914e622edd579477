#include "gromacs/reduction/exact/cpu/exact_terms.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gromacs/reduction/exact/cpu/exact_terms.cpp"
#include <hwy/foreach_target.h> // Must come first.

#include "gromacs/reduction/exact/cpu/simd_sum-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gmx::prim::detail::HWY_NAMESPACE
{

void addDoubles(SumArray& sums, int first, int width, const double* rows, Index count)
{
    addAll({ sums, first, width }, Values<double>{ {}, rows }, count * width);
}

void addFloats(SumArray& sums, int first, int width, const float* rows, Index count)
{
    addAll({ sums, first, width }, Values<float>{ {}, rows }, count * width);
}

} // namespace gmx::prim::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gmx::prim::detail
{

HWY_EXPORT(addDoubles);
HWY_EXPORT(addFloats);

void addRows(SumArray& sums, int first, int width, const double* rows, Index count)
{
    HWY_DYNAMIC_DISPATCH(addDoubles)(sums, first, width, rows, count);
}

void addRows(SumArray& sums, int first, int width, const float* rows, Index count)
{
    HWY_DYNAMIC_DISPATCH(addFloats)(sums, first, width, rows, count);
}

} // namespace gmx::prim::detail
#endif
