#include <iostream>

#include "programs/ewald/command.h"

#ifdef MDPRIM_EWALD_MPI
#    include "programs/ewald/mpi_ranks.h"
#endif

int main(int argc, char** argv)
{
    using namespace gmx::prim::ewald;
#ifdef MDPRIM_EWALD_MPI
    int threadSupport = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threadSupport);
    const MpiRanks ranks(MPI_COMM_WORLD);
    const int status = runCommand(argc, argv, std::cout, std::cerr, ranks);
    if (status != 0 && ranks.count() > 1)
    {
        MPI_Abort(MPI_COMM_WORLD, status); // The others may be waiting for this rank's sums.
    }
    MPI_Finalize();
    return status;
#else
    return runCommand(argc, argv, std::cout, std::cerr);
#endif
}
