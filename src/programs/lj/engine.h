/*! \internal \file
 * \brief Velocity Verlet on one rank and its device.
 */
#ifndef MDPRIM_PROGRAMS_LJ_ENGINE_H
#define MDPRIM_PROGRAMS_LJ_ENGINE_H

#include <functional>

#include "gromacs/reduction/scatter_sum.h"
#include "programs/lj/domain.h"
#include "programs/lj/search.h"

namespace gmx::prim::lj
{

//! Energies are for each atom.
struct Thermo
{
    int step;
    double temperature, potential, total, pressure;
};

class Engine
{
public:
    //! The kind of list changes the speed, and no result.
    Engine(const Stream& stream, const Ranks& ranks, const Melt& melt, ListKind kind);

    //! Returns the kind of list that is faster on \p device.
    static ListKind listFor(Device device)
    {
        return device.isGpu() ? ListKind::Full : ListKind::Half;
    }

    //! Runs \p steps from the present state, and reports the first, the last and every \p interval.
    void run(int steps, int interval, const std::function<void(const Thermo&)>& report);

    //! Returns a hash of all ranks' positions and velocities.
    std::uint64_t stateHash() const;

    // The parts of a step. nvcc allows lambdas for kernels only in public functions.

    //! Moves the atoms to their ranks, sorts them by cell and lists their neighbours.
    void search();
    //! Sorts the indices of the sites by cell.
    void sortSites();
    //! Makes each row of the list follow the last, which a CPU's prefetcher needs.
    void closeGaps();
    //! Adds up the forces and, if it \p measures, the energy and the virial.
    void computeForces(bool measures);

    struct Kicks
    {
        bool endsStep;
        bool measures;
        bool startsStep;
    };
    //! Uses the forces for the half kick that ends a step, and for the half kick and the drift that
    //! start the next.
    void integrate(Kicks kicks);

    const DeviceArray<Atom>& atoms() const { return atoms_; }
    const DeviceArray<Site>& sites() const { return sites_; }
    const DeviceArray<int>& partners() const { return partners_; }
    const DeviceArray<int>& lengths() const { return lengths_; }

private:
    Thermo measured(int step) const;

    Stream stream_;
    const Ranks& ranks_;
    Melt melt_;
    Box box_;
    CellGrid grid_;
    ListKind kind_;
    Domain domain_;
    DeviceArray<Atom> atoms_, sortedAtoms_;
    //! This rank's atoms, then its ghosts.
    DeviceArray<Site> sites_, sortedSites_;
    DeviceArray<int> cells_, order_, cellStarts_, partners_, lengths_, packedPartners_;
    DeviceArray<Index> offsets_;
    Segments list_;
    ScatterSum forces_;
    DeviceArray<float> squares_;
    DeviceArray<Sums> sums_;
};

} // namespace gmx::prim::lj

#endif
