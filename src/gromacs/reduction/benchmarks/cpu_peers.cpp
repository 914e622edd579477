#include "gromacs/reduction/benchmarks/cpu_peers.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gromacs/reduction/benchmarks/cpu_peers.cpp"
#include <hwy/foreach_target.h> // Must come first.

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gmx::prim::test::HWY_NAMESPACE
{
namespace hn = hwy::HWY_NAMESPACE;

template<typename T>
T sumWithVectors(const T* values, Index count)
{
    const hn::ScalableTag<T> tag;
    const auto lanes = static_cast<Index>(hn::Lanes(tag));
    auto a = hn::Zero(tag);
    auto b = a;
    auto c = a;
    auto d = a;
    Index i = 0;
    for (; i + 4 * lanes <= count; i += 4 * lanes)
    {
        a = hn::Add(a, hn::LoadU(tag, values + i));
        b = hn::Add(b, hn::LoadU(tag, values + i + lanes));
        c = hn::Add(c, hn::LoadU(tag, values + i + 2 * lanes));
        d = hn::Add(d, hn::LoadU(tag, values + i + 3 * lanes));
    }
    return hn::GetLane(hn::SumOfLanes(tag, hn::Add(hn::Add(a, b), hn::Add(c, d))))
           + orderedSum(values + i, count - i);
}

float sumFloats(const float* values, Index count)
{
    return sumWithVectors(values, count);
}

double sumDoubles(const double* values, Index count)
{
    return sumWithVectors(values, count);
}

} // namespace gmx::prim::test::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gmx::prim::test
{

HWY_EXPORT(sumFloats);
HWY_EXPORT(sumDoubles);

float vectorisedSum(const float* values, Index count)
{
    return HWY_DYNAMIC_DISPATCH(sumFloats)(values, count);
}

double vectorisedSum(const double* values, Index count)
{
    return HWY_DYNAMIC_DISPATCH(sumDoubles)(values, count);
}

} // namespace gmx::prim::test
#endif
