/*! \internal \file
 * \brief What the library keeps with a communicator, until MPI frees that.
 *
 * \ingroup module_reduction
 */
#ifndef MDPRIM_REDUCTION_MPI_RANK_GROUP_H
#define MDPRIM_REDUCTION_MPI_RANK_GROUP_H

#include <memory>

#include <mpi.h>

#include "gromacs/gpu_utils/detail/faults.h"
#include "gromacs/gpu_utils/stream.h"

namespace gmx::prim::detail
{

class RankSum;

//! What a sum still needs if the engine frees its communicator before it waits.
struct RankGroup
{
    int ranks = 0;
    Stream cpu{ Device::cpu() };
    //! Of sums with no GPU stream, whose handles could not throw.
    Faults faults;
    //! The words of sums that an asynchronous opening has room for, and for how many more calls.
    //! Every rank changes these in the same calls.
    Index grownRoom = 0;
    int grownCalls = 0;
};

/*! \brief Returns a sum on \p communicator that nobody holds, with the memory of its last use.
 *
 * It throws as requireCommunicator() does. MPI lets one thread at a time start a collective there.
 */
const std::shared_ptr<RankSum>& spareSumOn(MPI_Comm communicator);

} // namespace gmx::prim::detail

#endif
