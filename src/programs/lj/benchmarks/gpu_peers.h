/*! \internal \file
 * \brief The melt as plain CUDA would do it, with float sums and fast math.
 */
#ifndef MDPRIM_PROGRAMS_LJ_BENCHMARKS_GPU_PEERS_H
#define MDPRIM_PROGRAMS_LJ_BENCHMARKS_GPU_PEERS_H

#include "programs/lj/engine.h"
#include "testutils/comparison.h"

namespace gmx::prim::lj
{

//! A neighbour list in rows of Search::c_pitch, on the GPU.
struct PairList
{
    ListKind kind;
    double edge;
    int atoms;
    const Site* sites;
    const int* partners;
    const int* lengths;
};

enum class Atomics
{
    Floats,
    Float4
};

//! Times leaving the forces in an array of floats, with the fastest number of lanes for each atom.
test::Timer plainForces(const Stream& stream, const PairList& list,
                        Atomics atomics = Atomics::Floats);

//! Times a step with a thread for each atom, float atomics, and CUB for the kinetic energy.
test::Timer plainStep(const Stream& stream, const PairList& halfList);

/*! \brief Times \p steps from \p atoms, with their searches and three measurements.
 *
 * It has a full list, the fastest number of lanes, and one kernel for a step.
 */
test::Timer fusedRun(const Stream& stream, const DeviceArray<Atom>& atoms, double edge, int steps);

} // namespace gmx::prim::lj

#endif
