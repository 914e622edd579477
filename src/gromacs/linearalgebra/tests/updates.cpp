#include "gromacs/linearalgebra/blas1.h"
#include "gromacs/math/vec3.h"
#include "testutils/device_test.h"
#include <cmath>
#include <gmock/gmock.h>

namespace gmx::prim::test
{
namespace
{

using UpdateTest = DeviceTest;
MDPRIM_TEST_ON_EACH_DEVICE(UpdateTest);

TEST_P(UpdateTest, ScalesOneComponentAndThenEach)
{
    auto v = toDevice<Vec3<float>>({ { 1, 2, 3 }, { 4, 5, 6 } });
    scal(stream(), 2.0, v.view().component(1));
    scal(stream(), Vec3<double>(1, 10, 100), v.view());
    scal(stream(), -1, v.view());
    EXPECT_EQ(toHost(v), (std::vector<Vec3<float>>{ { -1, -40, -300 }, { -4, -100, -600 } }));
}

} // namespace
} // namespace gmx::prim::test
