/*! \internal \file
 * \brief Ewald's reciprocal-space sum, with its self and background terms.
 */
#ifndef MDPRIM_PROGRAMS_EWALD_RECIPROCAL_H
#define MDPRIM_PROGRAMS_EWALD_RECIPROCAL_H

#include <algorithm>
#include <array>

#include "gromacs/gpu_utils/device_array.h"
#include "gromacs/math/complex.h"
#include "gromacs/reduction/scatter_sum.h"
#include "programs/ewald/atom.h"
#include "programs/ewald/k_vectors.h"
#include "programs/ewald/ranks.h"

namespace gmx::prim::ewald
{

//! Totals over the atoms of all ranks.
struct Charges
{
    Index count;
    double sum, sumOfSquares;
};

//! Totals over all ranks, in e^2/Å.
struct LongRangeTerms
{
    double reciprocal, self, background;
    std::array<double, 6> virial; //!< Of the reciprocal term: xx yy zz xy xz yz.
};

/*! \brief Returns how many consecutive atoms are summed in floating point, before the exact sum.
 *
 * Ranks that split the atoms at multiples of this get the same bits however many they are.
 */
inline Index atomsPerBlock(Index atoms)
{
    return std::clamp<Index>(atoms / 16, 32, 512);
}

//! Cosines and sines, or real and imaginary parts, for the eight l of a chunk.
template<typename Real>
struct ComplexLanes
{
    Lanes<Real> real, imag;
};

//! Made once for a box and a set of charges; each step then calls compute().
template<typename Real>
class Reciprocal
{
public:
    //! Every rank calls this and compute() with its own \p atoms, which may be none.
    Reciprocal(const Stream& stream, const Ranks& ranks, const Box& box, double alpha,
               const KVectors& kVectors, View<const Atom<Real>> atoms);

    //! Overwrites \p forces, in e^2/Å^2. Both views are dense and on the stream's device.
    LongRangeTerms compute(View<const Atom<Real>> atoms, View<Vec3<Real>> forces);

    const Charges& charges() const { return charges_; }

private:
    Stream stream_;
    const Ranks& ranks_;
    Box box_;
    double alpha_;
    Vec3<int> mostPeriods_;
    Charges charges_;

    DeviceArray<Tile> tiles_;
    DeviceArray<Complex<Real>> rowWaves_;
    DeviceArray<ComplexLanes<Real>> laneWaves_;
    ScatterSum moments_;
    DeviceArray<ComplexLanes<Real>> fields_;
};

} // namespace gmx::prim::ewald

#endif
