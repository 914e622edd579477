#include "gromacs/gpu_utils/prepared_transfer.h"

#include <algorithm>
#include <list>
#include <vector>

#include "gromacs/gpu_utils/arrays/memory_watch.h"
#include "gromacs/gpu_utils/detail/back_end.h"
#include "gromacs/gpu_utils/detail/message.h"
#include "gromacs/gpu_utils/detail/trace_range.h"
#include "gromacs/gpu_utils/transfer/cpu/host_copy.h"
#include "gromacs/gpu_utils/transfer/cuda/kept_work.h"
#include "gromacs/gpu_utils/transfer/map_state.h"
#include "gromacs/gpu_utils/transfer/plan/staging.h"
#include "gromacs/gpu_utils/transfer/plan/transfer_plan.h"

namespace gmx::prim
{
namespace detail
{
namespace
{

CopyTasks listOf(const std::vector<CopyTask>& tasks)
{
    return { tasks.data(), tasks.size() };
}

//! The memory of an array, or of its low words, as it was when it was prepared.
class WatchedArray
{
public:
    WatchedArray(const char* name, const void* data, const Layout& layout, ContainerProbe probe,
                 MemoryRecord* owner, Access access) :
        name_(name), data_(data), layout_(layout), probe_(probe), owner_(owner), access_(access),
        watch_(data != nullptr ? data : probe.container)
    {}

    bool isWritten() const { return access_ != Access::Read; }

    //! Throws if it has changed, and otherwise orders \p stream after its other uses.
    void use(const Stream& stream) const
    {
        if (watch_.hasFired()
            || (probe_.holds != nullptr && !probe_.holds(probe_.container, data_, layout_)))
        {
            fail<std::logic_error>(
                    name_, " of a prepared transfer was resized or freed; prepare it again");
        }
        if (owner_ != nullptr)
        {
            owner_->use(stream, access_);
        }
    }

private:
    const char* name_;
    const void* data_;
    const Layout& layout_;
    ContainerProbe probe_;
    MemoryRecord* owner_;
    Access access_;
    MemoryWatch watch_;
};

} // namespace

class Preparation
{
public:
    Preparation(const Stream& stream, Direction direction, const TransferBatch& batch) :
        stream_(stream), direction_(direction), transfers_(batch.begin(), batch.end())
    {
        for (const Transfer& transfer : transfers_)
        {
            const IndexMap* const map = mapOf(transfer);
            maps_.push_back(map != nullptr ? map->state() : nullptr);
            if (map != nullptr)
            {
                versions_.emplace_back(maps_.back().get(), 0);
            }
            forEachOperand(transfer,
                           [&](const char* name, const Operand& operand, Access access)
                           {
                               const AnyArray& array = operand.array;
                               arrays_.emplace_back(name, array.data, *array.layout,
                                                    operand.container, array.owner, access);
                               if (array.low != nullptr)
                               {
                                   arrays_.emplace_back(name, array.low, *array.layout,
                                                        operand.lowContainer, array.lowOwner,
                                                        access);
                               }
                           });
        }
        plan();
    }

    void run()
    {
        const Ticket ticket = start(CallMode::Blocking);
        if (direction_ != Direction::Copy)
        {
            PendingTransfer(stream_, ticket).wait();
        }
    }

    PendingTransfer runAsync()
    {
        const Ticket ticket = start(CallMode::Async);
        PendingTransfer pending(stream_, ticket);
        for (const auto& [map, version] : versions_)
        {
            direction_ == Direction::Download ? pending.keep(map->hostIndices()) : void();
        }
        return pending;
    }

    void fetch()
    {
        if (isFetched_)
        {
            fail<std::logic_error>(
                    "a download was fetched again, but the last one has not been delivered");
        }
        refresh();
        if (!isSplit_)
        {
            splitTasks();
        }
        ticket_ = stream_.backend().start(Direction::Download, CallMode::Async,
                                          listOf(deviceHalves_));
        isFetched_ = true;
    }

    void deliver()
    {
        if (!std::exchange(isFetched_, false))
        {
            fail<std::logic_error>(
                    "a download is delivered once after each fetch, but none was made");
        }
        for (const WatchedArray& array : arrays_)
        {
            array.isWritten() ? array.use(stream_) : void();
        }
        stream_.backend().finish(ticket_);
        copyOnCpu(listOf(hostHalves_));
        stream_.backend().reportFaults();
    }

private:
    void plan()
    {
        const TransferPlan plan(transfers_, direction_, stream_, maps_.data());
        tasks_.assign(plan.tasks().begin(), plan.tasks().end());
        isSplit_ = false;
        if (direction_ == Direction::Copy)
        {
            onBackEnd<c_libraryHasCuda>(
                    stream_, [] {},
                    [&](const auto& gpu) { keepLaunches(gpu, plan.tasks(), &launches_); });
        }
        for (auto& [map, version] : versions_)
        {
            version = map->version();
        }
    }

    //! Throws if an array or a map is gone, and plans again for new indices.
    void refresh()
    {
        for (const WatchedArray& array : arrays_)
        {
            array.use(stream_);
        }
        bool isCurrent = true;
        for (const auto& [map, version] : versions_)
        {
            map->use(stream_);
            isCurrent = isCurrent && map->version() == version;
        }
        if (!isCurrent)
        {
            plan();
        }
    }

    Ticket start(CallMode mode)
    {
        refresh();
        Ticket ticket = 0;
        StreamBackend& backend = stream_.backend();
        onBackEnd<c_libraryHasCuda>(
                stream_, [&] { copyOnCpu(listOf(tasks_)); },
                [&](const auto& gpu)
                {
                    if (direction_ == Direction::Copy)
                    {
                        launchAgain(gpu, *launches_);
                        return;
                    }
                    ticket = backend.start(direction_,
                                           backend.isCapturing() ? CallMode::Captured : mode,
                                           listOf(tasks_));
                });
        return ticket;
    }

    //! Splits each task at a buffer that holds all that is fetched.
    void splitTasks()
    {
        constexpr Index c_alignment = 256;
        const auto bytesOf = [](const CopyTask& task)
        { return roundedUp(task.size() * stagedScalarBytes(task), c_alignment); };
        Index bytes = 0;
        for (const CopyTask& task : tasks_)
        {
            bytes += bytesOf(task);
        }
        if (bytes > bufferBytes_)
        {
            const auto size = static_cast<std::size_t>(bytes);
            onBackEnd<c_libraryHasCuda>(
                    stream_, [&] { buffer_ = stream_.backend().allocate(size); },
                    [&](const auto& gpu) { buffer_ = borrowHostBuffer(gpu, size); });
            bufferBytes_ = bytes;
        }
        deviceHalves_.clear();
        hostHalves_.clear();
        char* next = static_cast<char*>(buffer_.get());
        for (const CopyTask& task : tasks_)
        {
            const StagedTask halves = staged(task, Direction::Download, next);
            next += bytesOf(task);
            hostHalves_.push_back(simplified(halves.host));
            if (halves.device.size() > 0)
            {
                deviceHalves_.push_back(simplified(halves.device));
            }
        }
        fetchedIndices_.clear();
        for (const auto& [map, version] : versions_)
        {
            fetchedIndices_.push_back(map->hostIndices());
        }
        isSplit_ = true;
    }

    Stream stream_;
    Direction direction_;
    //! Their options name maps that may have moved, so `maps_` has one for each.
    std::vector<Transfer> transfers_;
    std::vector<std::shared_ptr<MapState>> maps_;
    //! What each map held when `tasks_` were planned.
    std::vector<std::pair<const MapState*, std::uint64_t>> versions_;
    std::list<WatchedArray> arrays_;
    std::vector<CopyTask> tasks_;
    std::shared_ptr<KeptLaunches> launches_;

    // For fetch() and deliver().
    std::shared_ptr<void> buffer_;
    Index bufferBytes_ = 0;
    std::vector<CopyTask> deviceHalves_;
    std::vector<CopyTask> hostHalves_;
    std::vector<std::shared_ptr<const void>> fetchedIndices_;
    Ticket ticket_ = 0;
    bool isSplit_ = false;
    bool isFetched_ = false;
};

} // namespace detail

PreparedTransfer::PreparedTransfer() noexcept = default;
PreparedTransfer::PreparedTransfer(PreparedTransfer&& other) noexcept = default;
PreparedTransfer& PreparedTransfer::operator=(PreparedTransfer&& other) noexcept = default;
PreparedTransfer::~PreparedTransfer() = default;

PreparedTransfer::PreparedTransfer(const Stream& stream, detail::Direction direction,
                                   const TransferBatch& batch) :
    preparation_(std::make_unique<detail::Preparation>(stream, direction, batch))
{}

detail::Preparation& PreparedTransfer::preparation()
{
    if (preparation_ == nullptr)
    {
        detail::fail<std::logic_error>("a transfer has to be prepared before it is run");
    }
    return *preparation_;
}

void PreparedTransfer::run()
{
    const detail::TraceRange range("mdprim::run");
    preparation().run();
}

PendingTransfer PreparedTransfer::runAsync()
{
    const detail::TraceRange range("mdprim::runAsync");
    return preparation().runAsync();
}

void PreparedDownload::fetch()
{
    const detail::TraceRange range("mdprim::fetch");
    preparation().fetch();
}

void PreparedDownload::deliver()
{
    const detail::TraceRange range("mdprim::deliver");
    preparation().deliver();
}

} // namespace gmx::prim
