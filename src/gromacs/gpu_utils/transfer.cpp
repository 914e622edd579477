#include "gromacs/gpu_utils/transfer.h"

#include <utility>

#include "gromacs/gpu_utils/planner/plan.h"
#include "gromacs/gpu_utils/trace_range.h"

namespace gmx::prim
{
namespace
{

using detail::Caller;
using detail::Direction;

detail::Ticket start(const Stream& stream, Direction direction, Caller caller,
                     const TransferBatch& batch)
{
    const detail::Plan plan(batch, direction, stream.device());
    return stream.backend().start(direction, caller, plan.moves());
}

void run(const Stream& stream, Direction direction, const TransferBatch& batch)
{
    stream.backend().finish(start(stream, direction, Caller::Waits, batch));
    stream.backend().reportFaults();
}

} // namespace

void upload(const Stream& stream, const TransferBatch& batch)
{
    const detail::TraceRange range("mdprim::upload");
    run(stream, Direction::Upload, batch);
}

void download(const Stream& stream, const TransferBatch& batch)
{
    const detail::TraceRange range("mdprim::download");
    run(stream, Direction::Download, batch);
}

void copy(const Stream& stream, const TransferBatch& batch)
{
    const detail::TraceRange range("mdprim::copy");
    start(stream, Direction::Copy, Caller::GoesOn, batch);
}

PendingTransfer uploadAsync(const Stream& stream, const TransferBatch& batch)
{
    const detail::TraceRange range("mdprim::uploadAsync");
    return { stream, start(stream, Direction::Upload, Caller::GoesOn, batch) };
}

PendingTransfer downloadAsync(const Stream& stream, const TransferBatch& batch)
{
    const detail::TraceRange range("mdprim::downloadAsync");
    return { stream, start(stream, Direction::Download, Caller::GoesOn, batch) };
}

PendingTransfer::PendingTransfer(PendingTransfer&& other) noexcept :
    PendingTransfer(other.stream_, std::exchange(other.ticket_, 0))
{}

PendingTransfer& PendingTransfer::operator=(PendingTransfer&& other) noexcept
{
    waitQuietly();
    stream_ = other.stream_;
    ticket_ = std::exchange(other.ticket_, 0);
    return *this;
}

PendingTransfer::~PendingTransfer()
{
    waitQuietly();
}

void PendingTransfer::wait()
{
    const detail::TraceRange range("mdprim::wait");
    stream_.backend().finish(std::exchange(ticket_, 0));
    stream_.backend().reportFaults();
}

void PendingTransfer::waitQuietly() noexcept
{
    try
    {
        stream_.backend().finish(std::exchange(ticket_, 0));
    }
    catch (const std::exception&) // NOLINT(bugprone-empty-catch): a failed GPU fails again when
                                  // next used.
    {}
}

} // namespace gmx::prim
