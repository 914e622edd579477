#include <complex>
#include <iostream>
#include <vector>

#include "gromacs/gpu_utils/transfer.h"
#include "gromacs/math/collectives.h"
#include "gromacs/math/complex.h"
#include "gromacs/math/double_word.h"
#include "gromacs/math/matrix3.h"
#include "gromacs/math/periodic_box.h"
#include "gromacs/math/strict_vec3.h"
#include "gromacs/math/vec3.h"

using namespace gmx::prim;

bool usesComplexNumbers()
{
    //! [complex]
    const Complex<double> z(-3, 4);
    const Complex<double> root = sqrt(z);              // 1 + 2i
    const std::complex<double> ratio = (z * 2) / root; // 2 + 4i, exactly
    const Complex<float> phase = cis(0.5F);            // cos 0.5 + i sin 0.5
    //! [complex]
    return root == Complex<double>(1, 2) && ratio == 2 * root && abs(phase) > 0.999F;
}

bool usesDoubleWords()
{
    //! [words]
    Vec3<DoubleSingle> force{};
    force += Vec3<float>(16777216, 0, 0); // or a float3 or a double3
    force += Vec3<float>(1, 0, 0);        // a float would lose this
    double total[3] = {};
    total += force; // 16777217

    const Vec3<DoubleSingle> a(1000.0001, 0, 0);
    const Vec3<DoubleSingle> b(1000.0, 0, 0);
    const Vec3<float> r = difference(a, b); // 1.0e-4, where floats give 1.2e-4
    //! [words]
    std::cout << force << ' ' << r << '\n';
    return total[0] == 16777217 && std::abs(r[0] - 1e-4) < 1e-10;
}

bool usesStrictArithmetic()
{
    //! [strict]
    const PeriodicBox<float> box(Vec3<double>(100, 100, 100));
    Vec3<DoubleSingle> a(99.99995, 0, 0);
    const Vec3<DoubleSingle> b(0.00005, 0, 0);
    const Vec3<float> r = box.difference(a, b); // -1.0e-4, across the face
    const float inverseSquare = strict::divide(1.0F, strict::norm2(r));

    a += strict::multiply(0.002F, Vec3<float>(0, 1, 0)); // a drift
    a = Matrix3<float>::diagonal({ 2, 1, 1 }) * a;       // a barostat's scaling
    //! [strict]
    return std::abs(inverseSquare - 1e8) < 1e3 && abs(a[0] - 199.9999) < 1e-11;
}

#ifdef __CUDACC__
//! [kernel]
// Launch with whole warps.
__global__ void sumForces(const float3* forces, int count, Vec3<DoubleSingle>* total)
{
    auto sum = sumIdentity<Vec3<DoubleSingle>>();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    {
        sum += forces[i];
    }
    sum = plainWarpSum(sum);
    if (threadIdx.x % 32 == 0)
    {
        atomicAdd(total, sum);
    }
}
//! [kernel]

bool sumsInAKernel(const Stream& stream)
{
    const std::vector<float3> ones(1000, { 1, 0x1p-20F, -1 });
    const auto forces = toDevice(stream, ones);
    DeviceArray<Vec3<DoubleSingle>> total(stream, 1);
    sumForces<<<4, 64, 0, stream.native()>>>(forces.data(), 1000, total.data());
    std::vector<Vec3<double>> onHost(1);
    download(stream, total, onHost);
    return onHost[0] == Vec3<double>(1000, 1000 * 0x1p-20, -1000);
}
#endif

int main()
{
#ifdef __CUDACC__
    if (Device::best().isGpu() && !sumsInAKernel(Stream(Device::gpu())))
    {
        return 1;
    }
#endif
    if (!usesStrictArithmetic())
    {
        return 1;
    }
    return usesComplexNumbers() && usesDoubleWords() ? 0 : 1;
}
