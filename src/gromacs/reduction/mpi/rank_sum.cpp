#include "gromacs/reduction/mpi/rank_sum.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <utility>

#include "gromacs/gpu_utils/arrays/checks.h"
#include "gromacs/gpu_utils/arrays/overlap.h"
#include "gromacs/gpu_utils/transfer.h"
#include "gromacs/reduction/mpi/status.h"

namespace gmx::prim::detail
{
namespace
{

//! Seven sums get eight digits each, and 14 get four.
constexpr int c_openingSumWords = 56;
//! Fewer digits than this hold too few sums to be worth a try, and more only take time.
constexpr Index c_fewestDigits = 4, c_mostDigits = 10;

Index wholeWordsOf(const SummedNumbers& numbers)
{
    return numbers.count * numbers.whole().width();
}

//! Lets go of a sum's stream, which the communicator must not keep alive.
class StreamRelease
{
public:
    explicit StreamRelease(std::optional<Stream>& stream) : stream_(&stream) {}
    StreamRelease(const StreamRelease&) = delete;
    StreamRelease& operator=(const StreamRelease&) = delete;
    ~StreamRelease()
    {
        if (stream_ != nullptr)
        {
            stream_->reset();
        }
    }

    void cancel() { stream_ = nullptr; }

private:
    std::optional<Stream>* stream_;
};

} // namespace

std::exception_ptr RankSum::read(const Stream* stream, const AnyArray& array, Index room) noexcept
{
    const Layout& layout = *array.layout;
    numbers_ = { array.data, layout.size() * array.scalarsPerElement(), array.type };
    values_.reset();
    try
    {
        const bool isOnGpu = array.device.isGpu() && numbers_.count > 0;
        if (isOnGpu)
        {
            requireDevice("the values of allReduce", array.device,
                          stream != nullptr ? stream->device() : Device::cpu());
        }
        else
        {
            beginUse(group_->cpu, "the values of allReduce", array, Access::Write);
        }
        if (!layout.isDense() && overlapsItself(regionOf(array)))
        {
            fail("allReduce needs an address for each value, but the view is ", layout);
        }
        if (stream != nullptr && stream->device().isGpu())
        {
            mailbox_ = stream->backend().faults();
            stream_ = *stream;
            if (!isOnGpu)
            {
                stream->synchronize();
            }
        }
        if (isOnGpu || !layout.isDense() || wholeWordsOf(numbers_) > room)
        {
            values_ = array;
            numbers_.data = copy_.withRoomFor<char>(numbers_.count * sizeOf(array.type));
            move(Direction::Download);
        }
    }
    catch (...)
    {
        return std::current_exception();
    }
    return nullptr;
}

void RankSum::move(Direction direction) const
{
    const bool isDownload = direction == Direction::Download;
    if (!values_->device.isGpu() && values_->layout->isDense())
    {
        // A transfer would wake threads, which then spin on the cores of other ranks.
        std::memcpy(isDownload ? numbers_.data : values_->data,
                    isDownload ? values_->data : numbers_.data,
                    static_cast<std::size_t>(numbers_.count * sizeOf(numbers_.type)));
        return;
    }
    const Stream& stream = values_->device.isGpu() ? *stream_ : group_->cpu;
    const int wordBytes = std::min(sizeOf(numbers_.type), 8);
    const Layout dense = values_->layout->dense();
    const AnyArray copy = { numbers_.data,
                            &dense,
                            Device::cpu(),
                            integerType(wordBytes, false),
                            false,
                            1,
                            values_->elementBytes() / wordBytes };
    AnyArray own = copy;
    own.data = values_->data;
    own.layout = values_->layout;
    own.device = values_->device;
    own.owner = values_->owner;
    if (isDownload)
    {
        download(stream, EncodedView<char>{ own }, EncodedView<char>{ copy });
    }
    else
    {
        // The handle's destructor waits, and leaves the faults of earlier work with the stream.
        const PendingTransfer pending =
                uploadAsync(stream, EncodedView<char>{ copy }, EncodedView<char>{ own });
    }
}

void RankSum::deliver(Faults& faults)
{
    if (values_)
    {
        move(Direction::Upload);
    }
    if (!allFit_)
    {
        faults.raise(Fault::IntegerSum);
    }
}

void RankSum::run(const Stream* stream, const AnyArray& values)
{
    const StreamRelease release(stream_);
    const std::exception_ptr error = read(stream, values, INT64_MAX);
    const DigitWindow window = numbers_.usual(static_cast<int>(std::clamp(
            c_openingSumWords / std::max<Index>(numbers_.count, 1), c_fewestDigits, c_mostDigits)));
    const bool isShort = numbers_.count * window.width() <= c_openingSumWords;

    std::int64_t sent[c_firstSumWord + c_openingSumWords] = {};
    if (!error)
    {
        sent[c_signatureWord] = static_cast<std::int64_t>(signatureOf(numbers_));
        sent[c_sequelWord] = isShort && numbers_.pack(window, sent + c_firstSumWord) ? 0 : 1;
    }
    checkMpi(MPI_Allreduce(sent, opening_, std::size(sent), MPI_UINT64_T, MPI_SUM, communicator_));
    awaitAgreement(error);
    if (opening_[c_sequelWord] == 0)
    {
        allFit_ = numbers_.unpack(opening_ + c_firstSumWord, window);
    }
    else
    {
        allFit_ = isShort ? sumWhole(communicator_, numbers_, message_)
                          : sumInParts(communicator_, group_->ranks, numbers_, message_);
    }
    deliver(group_->faults);
    group_->faults.report();
}

void RankSum::start(const Stream* stream, const AnyArray& values)
{
    StreamRelease release(stream_);
    const Index room = group_->grownCalls > 0 ? group_->grownRoom : c_usualRoom;
    group_->grownCalls = std::max(group_->grownCalls - 1, 0);
    const std::exception_ptr error = read(stream, values, room);
    const Index length = wholeWordsOf(numbers_);
    travelsInOpening_ = !error && length <= room;
    if (travelsInOpening_)
    {
        numbers_.pack(numbers_.whole(), opening_ + c_firstSumWord);
    }
    opening_[c_signatureWord] = error ? 0 : static_cast<std::int64_t>(signatureOf(numbers_));
    self_ = shared_from_this();
    checkMpi(MPI_Iallreduce(MPI_IN_PLACE, opening_, static_cast<int>(c_firstSumWord + room),
                            MPI_UINT64_T, MPI_SUM, communicator_, &request_));
    if (!travelsInOpening_)
    {
        awaitAgreement(error);
        if (length <= c_mostRoom)
        {
            group_->grownRoom = length;
            group_->grownCalls = c_grownCalls;
        }
        allFit_ = sumInParts(communicator_, group_->ranks, numbers_, message_);
    }
    release.cancel();
}

void RankSum::awaitAgreement(const std::exception_ptr& ownError)
{
    if (self_ != nullptr)
    {
        checkMpi(MPI_Wait(&request_, MPI_STATUS_IGNORE));
        self_.reset();
    }
    if (ownError)
    {
        std::rethrow_exception(ownError);
    }
    if (!isAgreed(opening_, numbers_, group_->ranks))
    {
        failForDisagreement(numbers_);
    }
}

bool RankSum::hasCome()
{
    int isDone = 1;
    if (!hasMpiEnded())
    {
        checkMpi(MPI_Test(&request_, &isDone, MPI_STATUS_IGNORE));
    }
    return isDone != 0;
}

void RankSum::collect()
{
    if (!travelsInOpening_)
    {
        return;
    }
    if (hasMpiEnded())
    {
        fail("an allReduceAsync must be waited for before MPI_Finalize");
    }
    awaitAgreement();
    allFit_ = numbers_.unpack(opening_ + c_firstSumWord, numbers_.whole());
}

void RankSum::finish()
{
    const StreamRelease release(stream_);
    collect();
    deliver(group_->faults);
    group_->faults.report();
    if (stream_)
    {
        stream_->backend().reportFaults();
    }
}

void RankSum::finishQuietly() noexcept
{
    const StreamRelease release(stream_);
    Faults& faults = stream_ ? *mailbox_ : group_->faults;
    try
    {
        collect();
        deliver(faults);
    }
    catch (const std::exception&)
    {
        faults.raise(Fault::RankSum);
    }
}

} // namespace gmx::prim::detail
