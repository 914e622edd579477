/*! \libinternal \file
 * \brief Exact sums in a device's memory, to which users' own kernels and threads add.
 *
 * \inlibraryapi
 * \ingroup module_reduction
 */
#ifndef MDPRIM_REDUCTION_SUM_ACCUMULATOR_H
#define MDPRIM_REDUCTION_SUM_ACCUMULATOR_H

#include <cstdint>

#include "gromacs/gpu_utils/arrays/adapter.h"
#include "gromacs/gpu_utils/device_array.h"
#include "gromacs/reduction/exact/atomic_word.h"
#include "gromacs/reduction/exact/sum_results.h"

namespace gmx::prim
{
namespace detail
{

//! Adds an \p amount below 2^43 to a \p word of a sum over \p Range that other threads add to.
template<typename Range>
MDPRIM_HOST_DEVICE void addToSharedSum(std::int64_t* words, int word, std::int64_t amount)
{
    // Whoever finds a digit large moves more than it added to the next, so none ever overflows.
    constexpr std::int64_t c_large = std::int64_t{ 1 } << 46;
    while (amount != 0)
    {
        const std::int64_t before = addToWord(words + word, amount);
        if (MDPRIM_LIKELY(before < c_large && before > -c_large) || word < c_firstDigitWord
            || word == Range::c_words - 1)
        {
            return;
        }
        amount = (before < 0 ? -1 : 1)
                 * ((amount < 0 ? -amount : amount) / (std::int64_t{ 1 } << c_digitBits) + 2);
        addToWord(words + word++, -amount * (std::int64_t{ 1 } << c_digitBits));
    }
}

/*! \brief Writes sums that lie one after another. It may normalise them.
 *
 * The word after the last is not zero if a term was left out, and that raises Fault::StrayTerm.
 */
void readSums(const Stream& stream, SumRef first, const Results& results);

} // namespace detail

/*! \libinternal
 * \brief Adds to a SumAccumulator from any number of threads on its device. Kernels take it by
 * value.
 *
 * Each term costs up to three atomic operations for each component, so gather many first: in a
 * BlockSum in a kernel, or in an ExactSum on the host.
 *
 * A term for a group that does not exist is left out, and reading the accumulator then throws.
 */
template<typename T>
class SumAdder
{
public:
    //! For the library: see SumAccumulator::adder().
    SumAdder(ExactSum<T>* sums, Index groups) :
        words_(reinterpret_cast<std::int64_t*>(sums)), groups_(groups)
    {}

    //! Adds \p term to the sum of \p group.
    MDPRIM_HOST_DEVICE void add(const T& term, Index group = 0) const
    {
        if (!admits(group))
        {
            return;
        }
        const auto terms = detail::readComponents<detail::QuantitiesOf<T>>(term);
        for (int c = 0; c < detail::c_componentsOf<T>; ++c)
        {
            detail::forEachWordOf(detail::termOf(terms[c]), Range::c_lowestExponent,
                                  [&](int word, std::int64_t amount)
                                  { addToKnownGroup(group, c * Range::c_words + word, amount); });
        }
    }

    //! Adds all the terms of \p sum to the sum of \p group.
    MDPRIM_HOST_DEVICE void add(const ExactSum<T>& sum, Index group = 0) const
    {
        for (int word = 0; word < ExactSum<T>::c_words; ++word)
        {
            addToWord(group, word, sum.words()[word]);
        }
    }

    //! For the library: adds to one of the words of a group's ExactSum.
    MDPRIM_HOST_DEVICE void addToWord(Index group, int word, std::int64_t amount) const
    {
        if (admits(group))
        {
            addToKnownGroup(group, word, amount);
        }
    }

private:
    using Range = detail::RangeOf<detail::ComponentOf<T>>;

    MDPRIM_HOST_DEVICE bool admits(Index group) const
    {
        if (MDPRIM_LIKELY(static_cast<std::uint64_t>(group) < static_cast<std::uint64_t>(groups_)))
        {
            return true;
        }
        detail::setWordBits(words_ + groups_ * ExactSum<T>::c_words, 1);
        return false;
    }

    MDPRIM_HOST_DEVICE void addToKnownGroup(Index group, int word, std::int64_t amount) const
    {
        const int inSum = word % Range::c_words;
        detail::addToSharedSum<Range>(words_ + group * ExactSum<T>::c_words + (word - inSum), inSum,
                                      amount);
    }

    std::int64_t* words_;
    Index groups_;
};

//! \libinternal \brief One ExactSum of \p T for each group, on a stream's device.
template<typename T>
class SumAccumulator
{
public:
    //! Creates sums of zero.
    explicit SumAccumulator(const Stream& stream, Index groups = 1) :
        sums_(stream, Layout::flat(groups).size() + 1)
    {}

    //! Returns the number of sums.
    Index groups() const { return sums_.empty() ? 0 : sums_.size() - 1; }
    //! Sets all sums to zero, and forgets any term that was left out.
    void clear(const Stream& stream) { sums_.clear(stream); }
    //! Returns what a kernel or thread needs to add terms. It is valid as long as this object.
    SumAdder<T> adder() { return SumAdder<T>(sums_.data(), groups()); }

    /*! \brief Writes the sums so far to \p results, which is a view as sum.h describes.
     *
     * \throws std::out_of_range if a term has had no group since clear(). The sums of the others
     * are written. With results on a GPU, the stream's next wait throws.
     */
    template<typename R>
    void read(const Stream& stream, R&& results)
    {
        using Range = detail::RangeOf<detail::ComponentOf<T>>;
        sums_.setStream(stream);
        detail::readSums(stream,
                         { reinterpret_cast<std::int64_t*>(sums_.data()), Range::c_words,
                           Range::c_lowestExponent },
                         detail::sumResults<detail::ComponentOf<T>>(stream, detail::asView(results),
                                                                    groups(),
                                                                    detail::c_componentsOf<T>));
    }

    //! Returns the sum so far, rounded once. It throws as read() does, and unless groups() is 1.
    T value(const Stream& stream)
    {
        return detail::hostResult<T>([&](const auto& result) { read(stream, result); });
    }

private:
    //! One more than the groups. Its first word marks a stray term.
    DeviceArray<ExactSum<T>> sums_;
};

} // namespace gmx::prim

#endif
