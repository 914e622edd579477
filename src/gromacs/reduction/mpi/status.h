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

//! Throws for what would make MPI end the process.
inline void requireCommunicator(MPI_Comm communicator)
{
    int hasStarted = 0;
    MPI_Initialized(&hasStarted);
    if (hasStarted == 0 || communicator == MPI_COMM_NULL)
    {
        fail("allReduce needs a communicator, but ",
             hasStarted == 0 ? "MPI_Init has not been called" : "it got MPI_COMM_NULL");
    }
}

} // namespace gmx::prim::detail

#endif
