// Velocity Verlet for a small Lennard-Jones cluster, in reduced units with unit masses.
#include <cmath>
#include <iostream>
#include <vector>

#include "gromacs/gpu_utils/device_array.h"
#include "gromacs/gpu_utils/for_each.h"
#include "gromacs/gpu_utils/transfer.h"
#include "gromacs/linearalgebra/blas1.h"
#include "gromacs/math/vec3.h"
#include "gromacs/reduction/reduce.h"
#include "gromacs/reduction/scatter_sum.h"

using namespace gmx::prim;

namespace
{

//! [scatter]
void computeForces(const Stream& stream, View<const Vec3<float>> x, ScatterSum& totals,
                   View<Vec3<float>> forces)
{
    scatter(stream, totals, x.size(),
            [=] MDPRIM_HOST_DEVICE(Index i, const ScatterAdder& adder)
            {
                for (Index j = 0; j < i; ++j)
                {
                    const Vec3<float> d = x[i] - x[j];
                    const float s = 1 / norm2(d);
                    const Vec3<float> force = 24 * s * s * s * s * (2 * s * s * s - 1) * d;
                    adder.add(i, force);
                    adder.add(j, -force);
                }
            });
    totals.takeTotals(stream, forces);
}
//! [scatter]

//! [reduce]
double totalEnergy(const Stream& stream, View<const Vec3<float>> x, View<const Vec3<float>> v)
{
    return reduce(stream, x.size(),
                  [=] MDPRIM_HOST_DEVICE(Index i)
                  {
                      double energy = norm2(v[i]) / 2;
                      for (Index j = 0; j < i; ++j)
                      {
                          const float s = 1 / norm2(x[i] - x[j]);
                          energy += 4 * s * s * s * (s * s * s - 1);
                      }
                      return energy;
                  });
}
//! [reduce]

//! [forEach]
void kick(const Stream& stream, float time, View<const Vec3<float>> f, View<Vec3<float>> v)
{
    forEach(stream, v.size(), [=] MDPRIM_HOST_DEVICE(Index i) { v[i] += time * f[i]; });
}
//! [forEach]

} // namespace

int main()
{
    constexpr int c_atoms = 27;
    constexpr float c_timeStep = 0.002F;
    std::vector<Vec3<double>> positions;
    for (int atom = 0; atom < c_atoms; ++atom)
    {
        positions.push_back(1.2 * Vec3<int>(atom % 3, atom / 3 % 3, atom / 9).toDVec());
    }

    //! [loop]
    const Stream stream(Device::best());
    auto x = toDevice<Vec3<float>>(stream, positions);
    DeviceArray<Vec3<float>> v(stream, c_atoms), f(stream, c_atoms);
    ScatterSum totals(stream, c_atoms, 3, 0x1p-32);
    const double before = totalEnergy(stream, x.view(), v.view());

    computeForces(stream, x.view(), totals, f.view());
    for (int step = 0; step < 200; ++step) // On a GPU, nothing in this loop waits.
    {
        kick(stream, c_timeStep / 2, f.view(), v.view());
        axpy(stream, c_timeStep, v.view(), x.view());
        computeForces(stream, x.view(), totals, f.view());
        kick(stream, c_timeStep / 2, f.view(), v.view());
    }
    download(stream, x, positions);
    //! [loop]

    const double after = totalEnergy(stream, x.view(), v.view());
    std::cout << "The energy went from " << before << " to " << after << '\n';
    return std::abs(after / before - 1) < 1e-3 && norm(positions[0]) > 0.01 ? 0 : 1;
}
