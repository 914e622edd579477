/*! \internal \file
 * \brief Shares a step among the ranks of an MPI communicator.
 */
#ifndef MDPRIM_PROGRAMS_EWALD_MPI_RANKS_H
#define MDPRIM_PROGRAMS_EWALD_MPI_RANKS_H

#include "gromacs/reduction/mpi.h"
#include "programs/ewald/ranks.h"

namespace gmx::prim::ewald
{

class MpiRanks : public Ranks
{
public:
    explicit MpiRanks(MPI_Comm communicator) : communicator_(communicator)
    {
        MPI_Comm_rank(communicator, &index_);
        MPI_Comm_size(communicator, &count_);
    }

    int index() const override { return index_; }
    int count() const override { return count_; }
    void sum(View<ExactSum<double>> sums) const override { allReduce(communicator_, sums); }
    void sum(const Stream& stream, ScatterSum& sums) const override
    {
        allReduce(communicator_, stream, sums);
    }

private:
    MPI_Comm communicator_;
    int index_ = 0;
    int count_ = 1;
};

} // namespace gmx::prim::ewald

#endif
