#include <cmath>

#include "gromacs/math/reciprocal.h"
#include "gromacs/reduction/reduce.h"
#include "testutils/device_test.h"

namespace gmx::prim::test
{
namespace
{

struct IsWrong
{
    Index step;

    MDPRIM_HOST_DEVICE bool operator()(Index i) const
    {
        const auto flushed = [](float x)
        { return std::fabs(x) < 0x1p-126F ? std::copysign(0.0F, x) : x; };
        const auto x = detail::fromBits<float>(static_cast<std::uint32_t>(i * step));
        // Rounding a quotient to double first changes nothing.
        const float expected = flushed(static_cast<float>(1.0 / flushed(x)));
        const float result = strict::reciprocal(x);
        return strict::isNan(x) ? !strict::isNan(result)
                                : detail::bitsOf(result) != detail::bitsOf(expected);
    }
};

using ReciprocalTest = DeviceTest;

TEST_P(ReciprocalTest, RoundsOnceOverAllExponents)
{
    for (const Index step : { 4099, 1 << 22 })
    {
        EXPECT_EQ(reduce(stream(), (Index{ 1 } << 32) / step, IsWrong{ step }), 0);
    }
}

MDPRIM_TEST_ON_EACH_DEVICE(ReciprocalTest);

using LargeReciprocalTest = DeviceTest;

TEST_P(LargeReciprocalTest, RoundsEveryFloatOnce)
{
    EXPECT_EQ(reduce(stream(), Index{ 1 } << 32, IsWrong{ 1 }), 0);
}

MDPRIM_TEST_ON_GPU(LargeReciprocalTest);

} // namespace
} // namespace gmx::prim::test
