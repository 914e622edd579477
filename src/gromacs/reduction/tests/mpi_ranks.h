/*! \internal \file
 * \brief Where a test stands in MPI_COMM_WORLD.
 */
#ifndef MDPRIM_REDUCTION_TESTS_MPI_RANKS_H
#define MDPRIM_REDUCTION_TESTS_MPI_RANKS_H

#include <mpi.h>

namespace gmx::prim::test
{

inline int rankIn(MPI_Comm communicator = MPI_COMM_WORLD)
{
    int rank = 0;
    MPI_Comm_rank(communicator, &rank);
    return rank;
}

inline int rankCount()
{
    int count = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &count);
    return count;
}

} // namespace gmx::prim::test

#endif
