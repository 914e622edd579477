#include "gromacs/reduction/mpi/rank_sum.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "gromacs/gpu_utils/arrays/checks.h"
#include "gromacs/gpu_utils/arrays/overlap.h"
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

std::exception_ptr RankSum::read(const Stream* stream, const RankValues& values,
                                 CallMode mode) noexcept
{
    const AnyArray& array = values.array;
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
        if (isOnGpu || !layout.isDense()
            || (mode == CallMode::Async && wholeWordsOf(numbers_) > c_mostWords))
        {
            values_ = array;
            move_ = values.move;
            numbers_.data = copy_.withRoomFor<char>(numbers_.count * sizeOf(array.type));
            move_(mover(), Direction::Download, array, numbers_.data);
        }
        if (mode == CallMode::Async && wholeWordsOf(numbers_) <= c_mostWords)
        {
            message_.withRoomFor<std::int64_t>(wholeWordsOf(numbers_));
        }
    }
    catch (...)
    {
        return std::current_exception();
    }
    return nullptr;
}

void RankSum::deliver(Faults& faults)
{
    if (values_)
    {
        move_(mover(), Direction::Upload, *values_, numbers_.data);
    }
    if (!allFit_)
    {
        faults.raise(Fault::IntegerSum);
    }
}

void RankSum::run(const Stream* stream, const RankValues& values)
{
    const StreamRelease release(stream_);
    const std::exception_ptr error = read(stream, values, CallMode::Blocking);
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
    if (error)
    {
        std::rethrow_exception(error);
    }
    if (!isAgreed(opening_, numbers_, group_->ranks))
    {
        failForDisagreement(numbers_);
    }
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

void RankSum::post(std::int64_t* words, Index count, MPI_Request* request)
{
    self_ = shared_from_this();
    checkMpi(MPI_Iallreduce(MPI_IN_PLACE, words, static_cast<int>(count), MPI_UINT64_T, MPI_SUM,
                            communicator_, request));
}

void RankSum::start(const Stream* stream, const RankValues& values)
{
    if (group_->isOutOfStep)
    {
        fail<std::logic_error>("the ranks disagreed in an earlier allReduceAsync of many sums, "
                               "and MPI can no longer match such calls on this communicator");
    }
    StreamRelease release(stream_);
    const std::exception_ptr error = read(stream, values, CallMode::Async);
    const Index length = wholeWordsOf(numbers_);
    const bool isLong = length > c_mostWords;
    const bool hasSequel = !error && !isLong && c_firstSumWord + length > c_asyncOpeningWords;
    std::int64_t* const words =
            hasSequel ? message_.data<std::int64_t>() : opening_ + c_firstSumWord;
    arriving_ = error || isLong ? nullptr : words;
    if (arriving_ != nullptr)
    {
        numbers_.pack(numbers_.whole(), words);
    }
    opening_[c_signatureWord] = error ? 0 : static_cast<std::int64_t>(signatureOf(numbers_));
    opening_[c_sequelWord] = hasSequel ? 1 : 0;
    post(opening_, c_asyncOpeningWords, &openingRequest_);
    if (hasSequel)
    {
        post(words, length, &sequelRequest_);
    }
    if (arriving_ == nullptr)
    {
        const bool agrees = awaitAgreement();
        if (error)
        {
            std::rethrow_exception(error);
        }
        if (!agrees)
        {
            failForDisagreement(numbers_);
        }
        allFit_ = sumInParts(communicator_, group_->ranks, numbers_, message_);
    }
    release.cancel();
}

bool RankSum::awaitAgreement()
{
    checkMpi(MPI_Wait(&openingRequest_, MPI_STATUS_IGNORE));
    const bool agrees = isAgreed(opening_, numbers_, group_->ranks);
    if (agrees)
    {
        checkMpi(MPI_Wait(&sequelRequest_, MPI_STATUS_IGNORE));
    }
    else if (opening_[c_sequelWord] != 0)
    {
        group_->isOutOfStep = true;
    }
    if (sequelRequest_ == MPI_REQUEST_NULL)
    {
        self_.reset();
    }
    return agrees;
}

bool RankSum::hasCome()
{
    const auto test = [](MPI_Request* request)
    {
        int isDone = 0;
        checkMpi(MPI_Test(request, &isDone, MPI_STATUS_IGNORE));
        return isDone != 0;
    };
    return hasMpiEnded()
           || (test(&openingRequest_)
               && (!isAgreed(opening_, numbers_, group_->ranks) || test(&sequelRequest_)));
}

void RankSum::collect()
{
    if (arriving_ == nullptr)
    {
        return;
    }
    if (hasMpiEnded())
    {
        fail("an allReduceAsync must be waited for before MPI_Finalize");
    }
    if (!awaitAgreement())
    {
        failForDisagreement(numbers_);
    }
    allFit_ = numbers_.unpack(arriving_, numbers_.whole());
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
