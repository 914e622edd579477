#include <utility>

#include "gromacs/gpu_utils/detail/trace_range.h"
#include "gromacs/reduction/mpi.h"
#include "gromacs/reduction/mpi/rank_sum.h"

namespace gmx::prim
{

void detail::allReduce(const Stream* stream, MPI_Comm communicator, const AnyArray& values)
{
    const TraceRange range("mdprim::allReduce");
    spareSumOn(communicator)->run(stream, values);
}

PendingReduction::PendingReduction(const Stream* stream, MPI_Comm communicator,
                                   const detail::AnyArray& values) :
    sum_(detail::spareSumOn(communicator))
{
    const detail::TraceRange range("mdprim::allReduceAsync");
    sum_->start(stream, values);
}

PendingReduction::PendingReduction(PendingReduction&& other) noexcept = default;

PendingReduction& PendingReduction::operator=(PendingReduction&& other) noexcept
{
    PendingReduction replaced(std::move(other));
    sum_.swap(replaced.sum_);
    return *this;
}

PendingReduction::~PendingReduction()
{
    if (sum_ != nullptr)
    {
        sum_->finishQuietly();
    }
}

void PendingReduction::wait()
{
    const detail::TraceRange range("mdprim::wait");
    if (const auto sum = std::move(sum_))
    {
        sum->finish();
    }
}

bool PendingReduction::isReady()
{
    if (sum_ != nullptr && sum_->hasCome())
    {
        wait();
    }
    return sum_ == nullptr;
}

} // namespace gmx::prim
