/*! \internal \file
 * \brief The Lennard-Jones interaction, with the same bits on every device.
 *
 * The program is built so that no product is fused into a sum; under other flags, use `strict::`.
 */
#ifndef MDPRIM_PROGRAMS_LJ_PAIRS_H
#define MDPRIM_PROGRAMS_LJ_PAIRS_H

#include "gromacs/gpu_utils/view.h"
#include "gromacs/math/reciprocal.h"
#include "gromacs/reduction/scatter_adder.h"
#include "programs/lj/site.h"

namespace gmx::prim::lj
{

//! Forces are near 1 and good to a float's 6e-8 of that. This loses nothing, and takes terms up to
//! 3e20.
constexpr double c_forceResolution = 0x1p-28;

struct Pair
{
    Vec3<float> separation; //!< In the sites' units.
    Vec3<float> force;      //!< On the first atom.
    float energy;
    float virial; //!< The separation times the force.
};

class Potential
{
public:
    explicit Potential(const Box& box) :
        cutoffSquare_(box.squareOf(c_cutoff)), sigmaSquare_(box.squareOf(1)),
        forceFactor_(static_cast<float>(48 / box.unitsPerLength()))
    {}

    //! It has no branch, so that the CPU can take several pairs at once.
    MDPRIM_INLINE Pair between(const Site& a, const Site& b) const
    {
        const Vec3<float> d = separation(a, b);
        const float square = norm2(d);
        const float inverse2 =
                (square < cutoffSquare_ ? sigmaSquare_ : 0.0F) * strict::reciprocal(square);
        const float inverse6 = inverse2 * inverse2 * inverse2;
        const float slope = inverse6 * (inverse6 - 0.5F);
        return { d, slope * (inverse2 * forceFactor_) * d, 4 * inverse6 * (inverse6 - 1),
                 48 * slope };
    }

private:
    float cutoffSquare_, sigmaSquare_, forceFactor_;
};

//! A half list has a pair of this rank's atoms once, and a full list twice. Both ranks list a pair
//! with a ghost.
enum class ListKind
{
    Half,
    Full
};

//! Adds a listed pair's force, and returns its share of the energy and of the virial.
template<ListKind Kind>
struct PairForce
{
    Potential potential;
    View<const Site> sites;
    View<const int> partners;
    int ownAtoms;

    //! [pair]
    MDPRIM_INLINE Quantities<float, 2> operator()(Index i, Index k, const ScatterAdder& adder) const
    {
        const int j = partners[k];
        const Pair pair = potential.between(sites[i], sites[j]);
        adder.add(i, pair.force);
        if constexpr (Kind == ListKind::Half)
        {
            adder.add(j, -pair.force);
        }
        const float share = Kind == ListKind::Half && j < ownAtoms ? 1.0F : 0.5F;
        return { { share * pair.energy, share * pair.virial } };
    }
    //! [pair]
};

} // namespace gmx::prim::lj

#endif
