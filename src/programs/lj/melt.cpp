#include "programs/lj/melt.h"

#include <cmath>

#include "gromacs/reduction/reduce.h"
#include "programs/lj/mixed_bits.h"

namespace gmx::prim::lj
{

namespace
{

//! Returns numbers in [-1/2, 1/2) that depend only on \p number.
Vec3<double> drawnVelocity(Index number)
{
    const auto draw = [number](int axis)
    {
        return static_cast<double>(mixedBits(static_cast<std::uint64_t>(3 * number + axis)) >> 11U)
                       * 0x1p-53
               - 0.5;
    };
    return { draw(0), draw(1), draw(2) };
}

} // namespace

Melt::Melt(int cells) : cells_(cells)
{
    const Stream host(Device::cpu());
    meanVelocity_ = reduce(host, atoms(), [](Index i) { return drawnVelocity(i); })
                    / static_cast<double>(atoms());
    const double squares = reduce(host, atoms(), [this](Index i)
                                  { return norm2(drawnVelocity(i) - meanVelocity_); });
    velocityScale_ = std::sqrt(c_startTemperature * degreesOfFreedom() / squares);
}

Atom Melt::atom(int number) const
{
    const Vec3<double> basis[] = { { 0, 0, 0 }, { 0.5, 0.5, 0 }, { 0.5, 0, 0.5 }, { 0, 0.5, 0.5 } };
    const int cell = number / 4;
    const Vec3<int> corner(cell / cells_ / cells_, cell / cells_ % cells_, cell % cells_);
    const Vec3<double> x = c_spacing * (corner.to<double>() + basis[number % 4]);
    const Vec3<double> v = velocityScale_ * (drawnVelocity(number) - meanVelocity_);
    return { x.to<DoubleSingle>(), v.to<float>(), number };
}

} // namespace gmx::prim::lj
