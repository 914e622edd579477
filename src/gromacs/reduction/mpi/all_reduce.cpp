#include <algorithm>
#include <climits>
#include <numeric>
#include <vector>

#include "gromacs/gpu_utils/arrays/checks.h"
#include "gromacs/gpu_utils/cpu/float_mode.h"
#include "gromacs/gpu_utils/detail/trace_range.h"
#include "gromacs/reduction/exact/leading_words.h"
#include "gromacs/reduction/mpi.h"
#include "gromacs/reduction/mpi/status.h"

namespace gmx::prim
{
namespace detail
{
namespace
{

template<typename Number>
using RealIn =
        std::conditional_t<TypeList<float, DoubleSingle, ExactWords<float>>::c_has<Plain<Number>>,
                           float, double>;

//! Reads and writes the numbers of an array as exact sums.
class SummedNumbers
{
public:
    explicit SummedNumbers(const AnyArray& sums) :
        sums_(sums),
        wordCount_(visitType<RankSummedTypes>(sums.type, [](const auto& type)
                                              { return RangeOf<RealIn<decltype(type)>>::c_words; }))
    {
        requireDevice("the values of allReduce",
                      sums.layout->size() > 0 ? sums.device : Device::cpu(), Device::cpu());
        if (count() > INT_MAX / wordCount())
        {
            fail<std::length_error>("one allReduce takes at most ", INT_MAX / wordCount(),
                                    " sums, but it got ", count());
        }
    }

    Index count() const { return sums_.layout->size() * sums_.scalarsPerElement(); }
    int wordCount() const { return wordCount_; }

    //! Calls `use(sum)` for each in turn.
    template<typename Use>
    void read(const Use& use) const
    {
        forEachNumber(
                [&](auto& number, SumRef sum)
                {
                    using Number = Plain<decltype(number)>;
                    if constexpr (std::is_floating_point_v<Number>)
                    {
                        sum.add(termOf(number));
                    }
                    else if constexpr (c_isDoubleWord<Number>)
                    {
                        sum.add(termOf(number.high()));
                        sum.add(termOf(number.low()));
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
        forEachNumber(
                [&](auto& number, SumRef sum)
                {
                    using Number = Plain<decltype(number)>;
                    fill(sum);
                    if constexpr (std::is_floating_point_v<Number>)
                    {
                        number = sum.total().rounded<Number>();
                    }
                    else if constexpr (c_isDoubleWord<Number>)
                    {
                        number = takeLeadingWords<typename Number::Word>(sum);
                    }
                });
    }

private:
    //! Calls `visit(number, sum)`, with the number itself if it is an exact sum, and otherwise a
    //! zero.
    template<typename Visit>
    void forEachNumber(const Visit& visit) const
    {
        const auto visitAll = [&](const auto& type)
        {
            using Number = Plain<decltype(type)>;
            using Sum = ExactWords<RealIn<decltype(type)>>;
            const Layout& layout = *sums_.layout;
            const int perElement = sums_.scalarsPerElement();
            for (Index i = 0; i < layout.extent(0); ++i)
            {
                for (Index j = 0; j < layout.extent(1); ++j)
                {
                    for (Index k = 0; k < layout.extent(2); ++k)
                    {
                        Number* const element = static_cast<Number*>(sums_.data)
                                                + layout.offset(i, j, k) * perElement;
                        for (Number* number = element; number != element + perElement; ++number)
                        {
                            if constexpr (std::is_same_v<Number, Sum>)
                            {
                                visit(*number, number->ref());
                            }
                            else
                            {
                                Sum zero = {};
                                visit(*number, zero.ref());
                            }
                        }
                    }
                }
            }
        };
        visitType<RankSummedTypes>(sums_.type, visitAll);
    }

    KeptArray sums_;
    int wordCount_;
};

std::vector<std::int64_t> packWhole(const SummedNumbers& numbers)
{
    std::vector<std::int64_t> words;
    words.reserve(static_cast<std::size_t>(numbers.count() * numbers.wordCount()));
    numbers.read([&](SumRef sum)
                 { words.insert(words.end(), sum.words, sum.words + sum.wordCount); });
    return words;
}

void unpackWhole(const SummedNumbers& numbers, const std::int64_t* words)
{
    numbers.write(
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
bool reduceUsualDigits(MPI_Comm communicator, const SummedNumbers& numbers)
{
    constexpr int c_digits = 8;
    const int first = c_firstDigitWord + (numbers.wordCount() == RangeOf<float>::c_words ? 0 : 28);
    const int length = static_cast<int>(numbers.count()) * c_digits + 1;
    constexpr int c_stackWords = 1024;
    std::int64_t onStack[c_stackWords];
    std::vector<std::int64_t> onHeap(
            2 * length > c_stackWords ? 2 * static_cast<std::size_t>(length) : 0);
    std::int64_t* const sent = onHeap.empty() ? onStack : onHeap.data();
    std::int64_t* const received = sent + length;

    std::int64_t* next = sent;
    std::int64_t others = 0;
    numbers.read(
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
    numbers.write(
            [&](SumRef sum)
            {
                std::copy_n(next, c_digits, sum.words + first);
                next += c_digits;
                sum.passCarries(first, first + c_digits);
            });
    return true;
}

} // namespace

void allReduce(MPI_Comm communicator, const AnyArray& sums)
{
    const TraceRange range("mdprim::allReduce");
    requireCommunicator(communicator);
    const SummedNumbers numbers(sums);
    if (!reduceUsualDigits(communicator, numbers))
    {
        std::vector<std::int64_t> words = packWhole(numbers);
        checkMpi(MPI_Allreduce(MPI_IN_PLACE, words.data(), static_cast<int>(words.size()),
                               MPI_INT64_T, MPI_SUM, communicator));
        unpackWhole(numbers, words.data());
    }
}

} // namespace detail

//! It carries whole sums: a second collective, begun while waiting, could meet the engine's.
class PendingReduction::Message
{
public:
    Message(MPI_Comm communicator, const detail::AnyArray& sums) :
        numbers_(sums), words_(detail::packWhole(numbers_))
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
            detail::unpackWhole(numbers_, words_.data());
        }
        return status;
    }

private:
    detail::SummedNumbers numbers_;
    std::vector<std::int64_t> words_;
    MPI_Request request_ = MPI_REQUEST_NULL;
};

PendingReduction::PendingReduction(MPI_Comm communicator, const detail::AnyArray& sums) :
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
