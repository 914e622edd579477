#include "gromacs/gpu_utils/transfer.h"

#include <algorithm>
#include <utility>

#include "gromacs/gpu_utils/detail/trace_range.h"
#include "gromacs/gpu_utils/transfer/map_state.h"
#include "gromacs/gpu_utils/transfer/plan/transfer_plan.h"

namespace gmx::prim
{
namespace
{

using detail::CallMode;
using detail::Direction;

detail::Ticket start(const Stream& stream, Direction direction, CallMode mode,
                     const TransferBatch& batch)
{
    const detail::TransferPlan plan(batch, direction, stream);
    return stream.backend().start(direction, mode, plan.tasks());
}

void run(const Stream& stream, Direction direction, const TransferBatch& batch)
{
    stream.backend().finish(start(stream, direction, CallMode::Blocking, batch));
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
    start(stream, Direction::Copy, CallMode::Async, batch);
}

PendingTransfer uploadAsync(const Stream& stream, const TransferBatch& batch)
{
    const detail::TraceRange range("mdprim::uploadAsync");
    return { stream, start(stream, Direction::Upload, CallMode::Async, batch) };
}

PendingTransfer downloadAsync(const Stream& stream, const TransferBatch& batch)
{
    const detail::TraceRange range("mdprim::downloadAsync");
    PendingTransfer pending(stream, start(stream, Direction::Download, CallMode::Async, batch));
    for (const Transfer& transfer : batch)
    {
        if (const IndexMap* const map = detail::mapOf(transfer))
        {
            pending.keep(map->state()->hostIndices());
        }
    }
    return pending;
}

PendingTransfer::PendingTransfer(PendingTransfer&& other) noexcept :
    PendingTransfer(other.stream_, std::exchange(other.ticket_, 0))
{
    kept_.swap(other.kept_);
}

PendingTransfer& PendingTransfer::operator=(PendingTransfer&& other) noexcept
{
    waitQuietly();
    stream_ = other.stream_;
    ticket_ = std::exchange(other.ticket_, 0);
    kept_ = std::exchange(other.kept_, {});
    return *this;
}

PendingTransfer::~PendingTransfer()
{
    waitQuietly();
}

void PendingTransfer::keep(const std::shared_ptr<const void>& indices)
{
    const auto isPlace = [&](const auto& kept) { return kept == nullptr || kept == indices; };
    if (auto* const place = std::find_if(kept_.begin(), kept_.end(), isPlace); place != kept_.end())
    {
        *place = indices;
        return;
    }
    stream_.backend().finish(std::exchange(ticket_, 0));
}

void PendingTransfer::wait()
{
    const detail::TraceRange range("mdprim::wait");
    stream_.backend().finish(std::exchange(ticket_, 0));
    kept_ = {};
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
