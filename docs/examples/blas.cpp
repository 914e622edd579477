// The calls of the manual's page on level-1 BLAS.
#include <vector>

#include "gromacs/gpu_utils/device_array.h"
#include "gromacs/gpu_utils/transfer.h"
#include "gromacs/linearalgebra/blas1.h"
#include "gromacs/math/vec3.h"

using namespace gmx::prim;

int main()
{
    const Stream stream(Device::best());
    const std::vector<Vec3<double>> hostForces = { { 1, 2, 2 }, { 0, -4, 0 } };
    const std::vector<short> hostGroups = { 1, 0 };
    const DeviceArray<short> groups = toDevice(stream, hostGroups);

    //! [views]
    DeviceArray<Vec3<float>> f(stream, 2);
    DeviceArray<float> v(stream, Layout::planes(2, 3));
    upload(stream, viewOf(hostForces), f.view());

    axpy(stream, 0.5F, f.view(), v.view());    // Rows of vectors into planes.
    const float norm = nrm2(stream, v.view()); // 2.5
    const float power = dot(stream, f.view(), v.view());
    const Index atom = iamax(stream, f.view()) / 3;
    scal(stream, -1, v.view().component(2)); // z alone.

    std::vector<double> host = { 1, 2, 3, 4, 5 };
    scal(Stream(Device::cpu()), 2, strided(host.data(), 3, -2)); // BLAS's n and incx.
    //! [views]

    //! [factors]
    scal(stream, Vec3<float>(1, 1, 2), v.view()); // One for each component.

    DeviceArray<float> onDevice(stream, 1);
    asum(stream, f.view(), onDevice.view()); // Does not wait,
    scal(stream, onDevice.view(), v.view()); // and neither does this.
    //! [factors]

    //! [fused]
    const float factors[] = { 2, 4 };
    scalByGroup(stream, viewOf(factors), groups.view(), v.view());
    scalBatch(stream, viewOf(factors), { v.view().slice(0, 1), v.view().slice(1, 1) });
    const float squares = scalAndSumOfSquares(stream, 0.25F, v.view());
    //! [fused]

    const bool isRight = norm == 2.5F && power == 12.5F && atom == 1 && host[4] == 10
                         && host[3] == 4 && squares == 81 * (1 + 4 + 16 + 16);
    return isRight ? 0 : 1;
}
