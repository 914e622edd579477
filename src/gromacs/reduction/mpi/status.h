/*! \internal \file
 * \brief Turns MPI's error codes into exceptions.
 */
#ifndef MDPRIM_REDUCTION_MPI_STATUS_H
#define MDPRIM_REDUCTION_MPI_STATUS_H

#include <mpi.h>

#include "gromacs/gpu_utils/detail/message.h"

namespace gmx::prim::detail
{

inline void checkMpi(int status)
{
    if (status != MPI_SUCCESS)
    {
        char text[MPI_MAX_ERROR_STRING] = {};
        int length = 0;
        MPI_Error_string(status, text, &length);
        fail<std::runtime_error>("allReduce failed: ", static_cast<const char*>(text));
    }
}

inline bool hasMpiEnded()
{
    int hasEnded = 0;
    MPI_Finalized(&hasEnded);
    return hasEnded != 0;
}

//! Throws for what would make MPI end the process, or give a rank the sum of another group.
inline void requireCommunicator(MPI_Comm communicator)
{
    int hasStarted = 0;
    MPI_Initialized(&hasStarted);
    if (hasStarted == 0 || hasMpiEnded())
    {
        fail("allReduce needs MPI, but ",
             hasStarted == 0 ? "MPI_Init has not been called" : "MPI_Finalize has been called");
    }
    if (communicator == MPI_COMM_NULL)
    {
        fail("allReduce needs a communicator, but it got MPI_COMM_NULL");
    }
    int joinsTwoGroups = 0;
    checkMpi(MPI_Comm_test_inter(communicator, &joinsTwoGroups));
    if (joinsTwoGroups != 0)
    {
        fail("allReduce needs one group of ranks, but it got an intercommunicator; "
             "MPI_Intercomm_merge makes one");
    }
}

} // namespace gmx::prim::detail

#endif
