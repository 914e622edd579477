#include "programs/lj/ranks.h"

#include <numeric>

#include "gromacs/reduction/mpi.h"

namespace gmx::prim::lj
{

namespace
{

std::vector<int> countsOf(const std::vector<int>& starts)
{
    std::vector<int> counts(starts.size());
    std::adjacent_difference(starts.begin(), starts.end(), counts.begin());
    counts.erase(counts.begin());
    return counts;
}

} // namespace

Ranks::Ranks()
{
    int threadSupport = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &threadSupport);
    MPI_Comm_rank(MPI_COMM_WORLD, &index_);
    MPI_Comm_size(MPI_COMM_WORLD, &count_);
}

Ranks::~Ranks()
{
    MPI_Finalize();
}

void Ranks::sum(Sums* sums) const
{
    allReduce(MPI_COMM_WORLD, sums->pairs);
    allReduce(MPI_COMM_WORLD, sums->squares);
}

std::uint64_t Ranks::sum(std::uint64_t value) const
{
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    return value;
}

std::vector<int> Ranks::receivedStarts(const std::vector<int>& sentStarts) const
{
    std::vector<int> starts(sentStarts.size());
    MPI_Alltoall(countsOf(sentStarts).data(), 1, MPI_INT, starts.data() + 1, 1, MPI_INT,
                 MPI_COMM_WORLD);
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    return starts;
}

void Ranks::exchangeBytes(const void* sent, const std::vector<int>& sentStarts, void* received,
                          const std::vector<int>& starts, std::size_t itemBytes) const
{
    MPI_Datatype item = MPI_DATATYPE_NULL;
    MPI_Type_contiguous(static_cast<int>(itemBytes), MPI_BYTE, &item);
    MPI_Type_commit(&item);
    MPI_Alltoallv(sent, countsOf(sentStarts).data(), sentStarts.data(), item, received,
                  countsOf(starts).data(), starts.data(), item, MPI_COMM_WORLD);
    MPI_Type_free(&item);
}

void Ranks::abort(int status) const
{
    if (count_ > 1)
    {
        MPI_Abort(MPI_COMM_WORLD, status);
    }
}

} // namespace gmx::prim::lj
