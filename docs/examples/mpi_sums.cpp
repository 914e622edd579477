// An energy whose bits do not depend on how the ranks share its terms.
#include <vector>

#include "gromacs/reduction/mpi.h"
#include "gromacs/reduction/sum.h"

int main(int argc, char** argv)
{
    using namespace gmx::prim;
    MPI_Init(&argc, &argv);
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const Stream stream(Device::cpu());
    const std::vector<double> energies = { rank == 0 ? 1e16 : -1e16, 0.5 };

    //! [allReduce]
    ExactSum<double> energy = exactSum(stream, viewOf(energies)); // Not rounded yet.
    allReduce(MPI_COMM_WORLD, energy);
    const double total = energy.value();
    //! [allReduce]

    //! [async]
    ExactSum<double> later = exactSum(stream, viewOf(energies));
    PendingReduction pending = allReduceAsync(MPI_COMM_WORLD, later);
    // Other work goes here.
    pending.wait();
    //! [async]

    MPI_Finalize();
    return total == 1 && later.value() == 1 ? 0 : 1;
}
