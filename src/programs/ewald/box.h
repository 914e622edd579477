/*! \internal \file
 * \brief The periodic box, orthogonal or triclinic.
 */
#ifndef MDPRIM_PROGRAMS_EWALD_BOX_H
#define MDPRIM_PROGRAMS_EWALD_BOX_H

#include <algorithm>
#include <cmath>

#include "gromacs/math/vec3.h"

namespace gmx::prim::ewald
{

using Vector = Vec3<double>;

//! Three edges. Where the box stands does not matter to a periodic system.
class Box
{
public:
    Box() : Box({ 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 }) {}
    Box(const Vector& a, const Vector& b, const Vector& c) :
        edges_{ a, b, c }, volume_(dot(a, cross(b, c))),
        duals_{ cross(b, c) / volume_, cross(c, a) / volume_, cross(a, b) / volume_ }
    {}

    MDPRIM_HOST_DEVICE const Vector& edge(int axis) const { return edges_[axis]; }
    MDPRIM_HOST_DEVICE double volume() const { return std::abs(volume_); }
    //! Returns the distance between the two faces that edge \p axis joins.
    double width(int axis) const { return 1 / norm(duals_[axis]); }
    double narrowestWidth() const { return std::min({ width(0), width(1), width(2) }); }

    //! Returns \p position in multiples of the edges.
    MDPRIM_HOST_DEVICE Vector fractional(const Vector& position) const
    {
        return { dot(duals_[0], position), dot(duals_[1], position), dot(duals_[2], position) };
    }
    //! Undoes fractional().
    MDPRIM_HOST_DEVICE Vector cartesian(const Vector& fractions) const
    {
        return fractions[0] * edges_[0] + fractions[1] * edges_[1] + fractions[2] * edges_[2];
    }
    //! Returns the wave vector over 2 pi that has \p periods along the edges.
    MDPRIM_HOST_DEVICE Vector reciprocal(const Vector& periods) const
    {
        return periods[0] * duals_[0] + periods[1] * duals_[1] + periods[2] * duals_[2];
    }
    /*! \brief Returns the image of \p position in the box that is centred on zero.
     *
     * It is the shortest image if any is shorter than half the narrowest width.
     */
    MDPRIM_HOST_DEVICE Vector wrapped(const Vector& position) const
    {
        const Vector s = fractional(position);
        return position - cartesian({ std::rint(s[0]), std::rint(s[1]), std::rint(s[2]) });
    }

private:
    Vector edges_[3];
    double volume_;
    Vector duals_[3];
};

} // namespace gmx::prim::ewald

#endif
