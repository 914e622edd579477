#include "gromacs/gpu_utils/encoded_view.h"

#include <cmath>

#include "gromacs/gpu_utils/arrays/checks.h"
#include "gromacs/gpu_utils/detail/message.h"

namespace gmx::prim::detail
{

AnyArray asFixedPoint(AnyArray integers, double scale)
{
    if (!std::isfinite(scale) || scale <= 0)
    {
        fail("a fixed-point scale must be positive and finite, but it is ", scale);
    }
    integers.type = ScalarType::FixedPoint;
    integers.scale = scale;
    return integers;
}

AnyArray asHighWords(AnyArray high, const AnyArray& low)
{
    requireDevice("the array of low words", low.device, high.device);
    if (*high.layout != *low.layout)
    {
        fail("the low words need the layout of the high ones, ", *high.layout, ", but have ",
             *low.layout);
    }
    high.type = ScalarType::DoubleSingle;
    high.low = low.data;
    high.lowOwner = low.owner;
    return high;
}

} // namespace gmx::prim::detail
