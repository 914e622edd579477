#include <algorithm>
#include <climits>
#include <numeric>
#include <vector>

#include "gromacs/gpu_utils/cpu/float_mode.h"
#include "gromacs/gpu_utils/stream_backend.h"
#include "gromacs/gpu_utils/trace_range.h"
#include "gromacs/reduction/leading_words.h"
#include "gromacs/reduction/mpi.h"
#include "gromacs/reduction/mpi/status.h"

namespace gmx::prim
{
namespace detail
{
namespace
{

using Form = RankSums::Form;

//! Reads and writes the numbers of a RankSums as exact sums.
class Parts
{
public:
    explicit Parts(const RankSums& sums) : sums_(sums)
    {
        requireDevice("the values of allReduce",
                      sums.layout.size() > 0 ? sums.device : Device::cpu(), Device::cpu());
        if (count() > INT_MAX / wordCount())
        {
            fail<std::length_error>("one allReduce takes at most ", INT_MAX / wordCount(),
                                    " sums, but it got ", count());
        }
    }

    Index count() const { return sums_.layout.size() * sums_.partsPerElement; }
    int wordCount() const
    {
        return sums_.isFloat ? RangeOf<float>::c_words : RangeOf<double>::c_words;
    }

    //! Calls `use(sum)` for each in turn.
    template<typename Use>
    void read(const Use& use) const
    {
        forEachPart(
                [&](char* part)
                {
                    LongSum<RangeOf<double>> own;
                    const SumRef sum = sumFor(part, own.words);
                    const int terms =
                            sums_.form == Form::Exact ? 0 : (sums_.form == Form::Plain ? 1 : 2);
                    for (int i = 0; i < terms; ++i)
                    {
                        sum.add(sums_.isFloat ? termOf(reinterpret_cast<float*>(part)[i])
                                              : termOf(reinterpret_cast<double*>(part)[i]));
                    }
                    sum.relieve();
                    use(sum);
                });
    }

    //! Calls `fill(sum)` for each in turn. An exact sum has its old words, and any other zeros.
    template<typename Fill>
    void write(const Fill& fill) const
    {
        const DefaultFloatMode mode;
        forEachPart(
                [&](char* part)
                {
                    LongSum<RangeOf<double>> own;
                    const SumRef sum = sumFor(part, own.words);
                    fill(sum);
                    sums_.isFloat ? round<float>(sum, part) : round<double>(sum, part);
                });
    }

private:
    template<typename Visit>
    void forEachPart(const Visit& visit) const
    {
        const Layout& layout = sums_.layout;
        const int partBytes = sums_.elementBytes / sums_.partsPerElement;
        for (Index i = 0; i < layout.extent(0); ++i)
        {
            for (Index j = 0; j < layout.extent(1); ++j)
            {
                for (Index k = 0; k < layout.extent(2); ++k)
                {
                    for (int part = 0; part < sums_.partsPerElement; ++part)
                    {
                        visit(sums_.data + layout.offset(i, j, k) * sums_.elementBytes
                              + part * partBytes);
                    }
                }
            }
        }
    }

    //! Returns \p part if it is an exact sum, and otherwise \p own, set to zero.
    SumRef sumFor(char* part, std::int64_t* own) const
    {
        if (sums_.form != Form::Exact)
        {
            std::fill_n(own, wordCount(), 0);
        }
        return { sums_.form == Form::Exact ? reinterpret_cast<std::int64_t*>(part) : own,
                 wordCount(),
                 sums_.isFloat ? c_lowestExponentOf<float> : c_lowestExponentOf<double> };
    }

    template<typename Scalar>
    void round(SumRef sum, char* part) const
    {
        if (sums_.form == Form::Plain)
        {
            *reinterpret_cast<Scalar*>(part) = sum.total().rounded<Scalar>();
        }
        else if (sums_.form == Form::DoubleWord)
        {
            *reinterpret_cast<DoubleWord<Scalar>*>(part) = takeLeadingWords<Scalar>(sum);
        }
    }

    RankSums sums_;
};

std::vector<std::int64_t> packWhole(const Parts& parts)
{
    std::vector<std::int64_t> words;
    words.reserve(static_cast<std::size_t>(parts.count() * parts.wordCount()));
    parts.read([&](SumRef sum)
               { words.insert(words.end(), sum.words, sum.words + sum.wordCount); });
    return words;
}

void unpackWhole(const Parts& parts, const std::int64_t* words)
{
    parts.write(
            [&](SumRef sum)
            {
                std::copy_n(words, sum.wordCount, sum.words);
                words += sum.wordCount;
                sum.normalize();
            });
}

/*! \brief Sends only the digits from 2^-178 to 2^78, where nearly all sums lie, or for float from
 * its least to 2^107. Returns false on every rank, with nothing changed, if one had any other.
 */
bool reduceUsualDigits(MPI_Comm communicator, const Parts& parts)
{
    constexpr int c_digits = 8;
    const int first = c_firstDigitWord + (parts.wordCount() == RangeOf<float>::c_words ? 0 : 28);
    const int length = static_cast<int>(parts.count()) * c_digits + 1;
    constexpr int c_stackWords = 1024;
    std::int64_t onStack[c_stackWords];
    std::vector<std::int64_t> onHeap(
            2 * length > c_stackWords ? 2 * static_cast<std::size_t>(length) : 0);
    std::int64_t* const sent = onHeap.empty() ? onStack : onHeap.data();
    std::int64_t* const received = sent + length;

    std::int64_t* next = sent;
    std::int64_t others = 0;
    parts.read(
            [&](SumRef sum)
            {
                next = std::copy_n(sum.words + first, c_digits, next);
                const auto either = [](std::int64_t a, std::int64_t b) { return a | b; };
                others = std::accumulate(sum.words + c_nanWord, sum.words + first, others, either);
                others = std::accumulate(sum.words + first + c_digits, sum.words + sum.wordCount,
                                         others, either);
            });
    *next = others != 0 ? 1 : 0;
    checkMpi(MPI_Allreduce(sent, received, length, MPI_INT64_T, MPI_SUM, communicator));
    if (received[length - 1] != 0)
    {
        return false;
    }
    next = received;
    parts.write(
            [&](SumRef sum)
            {
                std::copy_n(next, c_digits, sum.words + first);
                next += c_digits;
                sum.passCarries(first, first + c_digits);
            });
    return true;
}

} // namespace

void allReduce(MPI_Comm communicator, const RankSums& sums)
{
    const TraceRange range("mdprim::allReduce");
    requireCommunicator(communicator);
    const Parts parts(sums);
    if (!reduceUsualDigits(communicator, parts))
    {
        std::vector<std::int64_t> words = packWhole(parts);
        checkMpi(MPI_Allreduce(MPI_IN_PLACE, words.data(), static_cast<int>(words.size()),
                               MPI_INT64_T, MPI_SUM, communicator));
        unpackWhole(parts, words.data());
    }
}

} // namespace detail

//! It carries whole sums: a second collective, begun while waiting, could meet the engine's.
class PendingReduction::Message
{
public:
    Message(MPI_Comm communicator, const detail::RankSums& sums) :
        parts_(sums), words_(detail::packWhole(parts_))
    {
        detail::requireCommunicator(communicator);
        detail::checkMpi(MPI_Iallreduce(MPI_IN_PLACE, words_.data(),
                                        static_cast<int>(words_.size()), MPI_INT64_T, MPI_SUM,
                                        communicator, &request_));
    }
    Message(const Message&) = delete;
    Message& operator=(const Message&) = delete;
    ~Message()
    {
        int hasEnded = 0;
        MPI_Finalized(&hasEnded);
        if (hasEnded == 0)
        {
            finish(true);
        }
    }

    bool isFinished() const { return request_ == MPI_REQUEST_NULL; }

    //! Writes the sums if they have come or it \p waits for them, and returns MPI's status.
    int finish(bool waits)
    {
        if (isFinished())
        {
            return MPI_SUCCESS;
        }
        int hasCome = 1;
        const int status = waits ? MPI_Wait(&request_, MPI_STATUS_IGNORE)
                                 : MPI_Test(&request_, &hasCome, MPI_STATUS_IGNORE);
        if (status == MPI_SUCCESS && hasCome != 0)
        {
            detail::unpackWhole(parts_, words_.data());
        }
        return status;
    }

private:
    detail::Parts parts_;
    std::vector<std::int64_t> words_;
    MPI_Request request_ = MPI_REQUEST_NULL;
};

PendingReduction::PendingReduction(MPI_Comm communicator, const detail::RankSums& sums) :
    message_(std::make_unique<Message>(communicator, sums))
{}

PendingReduction::PendingReduction(PendingReduction&& other) noexcept = default;
PendingReduction& PendingReduction::operator=(PendingReduction&& other) noexcept = default;
PendingReduction::~PendingReduction() = default;

void PendingReduction::wait()
{
    if (message_ != nullptr)
    {
        detail::checkMpi(message_->finish(true));
    }
}

bool PendingReduction::isReady()
{
    if (message_ != nullptr)
    {
        detail::checkMpi(message_->finish(false));
    }
    return message_ == nullptr || message_->isFinished();
}

} // namespace gmx::prim
