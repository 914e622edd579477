/*! \internal \file
 * \brief Positions as the search and the forces read them: in 2^-32 of the box's edge.
 *
 * A difference of such integers wraps to the nearest image by itself. It is exact, so it is the
 * same on whichever rank or device a pair meets.
 */
#ifndef MDPRIM_PROGRAMS_LJ_SITE_H
#define MDPRIM_PROGRAMS_LJ_SITE_H

#include <cstdint>

#include "gromacs/math/vec3.h"
#include "programs/lj/melt.h"

namespace gmx::prim::lj
{

struct alignas(16) Site
{
    std::uint32_t x, y, z;
    //! The atom's place among this rank's atoms and ghosts.
    int index;
};

//! Returns the vector to \p a from the nearest image of \p b, in the sites' units.
MDPRIM_INLINE Vec3<float> separation(const Site& a, const Site& b)
{
    const auto along = [](std::uint32_t to, std::uint32_t from)
    { return static_cast<float>(static_cast<std::int32_t>(to - from)); };
    return { along(a.x, b.x), along(a.y, b.y), along(a.z, b.z) };
}

class Box
{
public:
    explicit Box(double edge) : edge_(edge), unitsPerLength_(0x1p32 / edge) {}

    double unitsPerLength() const { return unitsPerLength_; }
    //! Returns the square of \p length in the sites' units.
    float squareOf(double length) const
    {
        return static_cast<float>(length * unitsPerLength_ * (length * unitsPerLength_));
    }

    MDPRIM_INLINE Site siteOf(const Vec3<DoubleSingle>& x, Index index) const
    {
        return { unitsOf(x[0]), unitsOf(x[1]), unitsOf(x[2]), static_cast<int>(index) };
    }

    MDPRIM_INLINE Vec3<DoubleSingle> wrapped(Vec3<DoubleSingle> x) const
    {
        for (int axis = 0; axis < 3; ++axis)
        {
            x[axis] -= edge_ * strict::floor(x[axis].high() / edge_.high());
        }
        return x;
    }

private:
    MDPRIM_INLINE std::uint32_t unitsOf(DoubleSingle x) const
    {
        return static_cast<std::uint32_t>(
                static_cast<std::int64_t>((double{ x.high() } + x.low()) * unitsPerLength_));
    }

    DoubleSingle edge_;
    double unitsPerLength_;
};

} // namespace gmx::prim::lj

#endif
