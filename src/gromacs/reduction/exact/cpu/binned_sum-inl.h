/*! \internal \file
 * \brief Adds terms of any range to exact sums, in a time that does not depend on that range.
 *
 * The upper bits of a term's exponent name its bin. Without them it is a moderate number, which
 * fixed anchors cut into two integers, or four for a product. One addition puts those in the bin.
 *
 * Highway includes this once for each SIMD level. The thread must be in the default float mode.
 */
#if defined(MDPRIM_REDUCTION_EXACT_CPU_BINNED_SUM_INL_H) == defined(HWY_TARGET_TOGGLE)
#    ifdef MDPRIM_REDUCTION_EXACT_CPU_BINNED_SUM_INL_H
#        undef MDPRIM_REDUCTION_EXACT_CPU_BINNED_SUM_INL_H
#    else
#        define MDPRIM_REDUCTION_EXACT_CPU_BINNED_SUM_INL_H
#    endif

#    include <algorithm>
#    include <cstdint>

#    include "gromacs/reduction/exact/cpu/term_sources-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gmx::prim::detail::HWY_NAMESPACE
{

//! So many vectors pay for emptying the bins, and are far from overflowing one.
constexpr int c_vectorsPerBinning = 4096;

//! For terms that are products of one or two \p Factors.
template<int Factors>
class Bins
{
public:
    static constexpr int c_queueLength = 64;

    //! Puts one vector of terms in the queue, from \p slot on.
    HWY_INLINE void enqueue(int slot, Terms terms, Terms& largest)
    {
        const Reduced a = reduced(terms, largest);
        Terms rest = a.value;
        const Words high = cut(0, rest);
        const Words low = cut(1, rest);
        std::uint64_t* const words = queuedWords_ + slot * c_words;
#    if HWY_TARGET == HWY_SCALAR
        hn::StoreInterleaved2(high, low, Integers(), words);
#    else
        // The even lanes' pairs come first, so that no word leaves its 128 bits.
        hn::Store(hn::InterleaveLower(Integers(), high, low), Integers(), words);
        hn::Store(hn::InterleaveUpper(Integers(), high, low), Integers(), words + lanes());
#    endif
        setPlaces(slot, a.bin);
    }

    //! Does so for products.
    HWY_INLINE void enqueue(int slot, Terms first, Terms second, Terms& largest)
    {
        const Reduced a = reduced(first, largest);
        const Reduced b = reduced(second, largest);
        Terms product = hn::Mul(a.value, b.value);
        Terms error = hn::MulSub(a.value, b.value, product);
        const Words top = cut(0, product);
        const Words upper = hn::Add(cut(1, product), cut(1, error));
        const Words lower = hn::Add(cut(2, product), cut(2, error));
        hn::StoreInterleaved4(top, upper, lower, cut(3, hn::Add(product, error)), Integers(),
                              queuedWords_ + slot * c_words);
        setPlaces(slot, hn::Add(a.bin, b.bin));
    }

    //! Adds the vector of terms from \p slot on to their bins.
    HWY_INLINE void drain(int slot)
    {
        const hn::CappedTag<std::uint64_t, c_words> cell;
        const std::uint64_t* const places = queuedPlaces_ + slot;
        const std::uint64_t* const queued = queuedWords_ + slot * c_words;
        const int count = lanes();
#    pragma GCC unroll 8
        for (int lane = 0; lane < count; ++lane)
        {
            std::uint64_t* const words = table_ + places[lane];
            const int first = Factors == 1 ? lane % 2 * count + lane / 2 * 2 : lane * c_words;
            for (std::size_t word = 0; word < c_words; word += hn::Lanes(cell))
            {
                hn::Store(hn::Add(hn::Load(cell, words + word),
                                  hn::Load(cell, queued + first + word)),
                          cell, words + word);
            }
        }
    }

    //! Adds everything to the sums. Lane 0 was at \p position.
    void empty(const SumsInTurn& sums, Index position)
    {
        for (int firstColumn = 0; firstColumn < std::min(sums.count, columns()); ++firstColumn)
        {
            const SumRef sum = sums.at(position + firstColumn);
            for (int bin = 0; bin < c_bins; ++bin)
            {
                std::uint64_t totals[c_words] = {};
                for (int column = firstColumn; column < columns(); column += sums.count)
                {
                    for (int word = 0; word < c_words; ++word)
                    {
                        totals[word] += table_[(bin * c_columns + column) * c_words + word];
                    }
                }
                for (int word = 0; word < c_words; ++word)
                {
                    if (totals[word] != 0)
                    {
                        sum.add(Term{ static_cast<std::int64_t>(totals[word]),
                                      cutExponent(word) + bin * c_binadesPerBin - Factors * c_bias,
                                      0 });
                    }
                }
            }
        }
    }

private:
    using Words = hn::Vec<Integers>;

    static constexpr int c_bias = Format<double>::c_maxExponent;
    static constexpr int c_fractionBits = Encoding<double>::c_fractionBits;
    static constexpr int c_binShift = 5;
    static constexpr int c_binadesPerBin = 1 << c_binShift;
    static constexpr int c_bins = Factors * (2 * c_highestExponentOf<double> >> c_binShift);
    static constexpr int c_words = 2 * Factors;
    //! Lanes keep apart within a bin: they may belong to different sums, and need not take turns.
    static constexpr int c_columns = c_maxLanes / Factors;

    //! A number is `value` times 2^(32 bin - 1023), where the value is below 2^32.
    struct Reduced
    {
        Terms value;
        Words bin;
    };

    static HWY_INLINE int lanes() { return static_cast<int>(hn::Lanes(Doubles())); }
    static HWY_INLINE int columns() { return std::min(c_columns, lanes()); }

    //! \p largest becomes infinite if a number is not finite. No arithmetic meets a subnormal.
    static HWY_INLINE Reduced reduced(Terms numbers, Terms& largest)
    {
        const Doubles doubles;
        const auto withBits = [&](std::uint64_t bits) HWY_ATTR
        { return hn::BitCast(doubles, hn::Set(Integers(), bits)); };
        constexpr std::uint64_t c_field = std::uint64_t{ 0x7FF } << c_fractionBits;
        constexpr std::uint64_t c_binBits = c_field & (c_field << c_binShift);
        const Terms power = hn::And(numbers, withBits(c_field));
        largest = hn::Max(largest, power);
        const Terms one = hn::Set(doubles, 1.0);
        const Terms value = hn::BitCast(
                doubles, hn::Add(hn::BitCast(Integers(), hn::AndNot(withBits(c_binBits), numbers)),
                                 hn::BitCast(Integers(), one)));
        // A subnormal has no hidden bit, and the exponent of the binade above it.
        const Terms fraction = hn::Sub(value, hn::CopySignToAbs(one, numbers));
        return { hn::IfThenElse(hn::Eq(power, hn::Zero(doubles)), hn::Add(fraction, fraction),
                                value),
                 hn::ShiftRight<c_fractionBits + c_binShift>(hn::BitCast(Integers(), power)) };
    }

    static constexpr int cutExponent(int word)
    {
        constexpr int c_bitsPerWord = (c_binadesPerBin + c_fractionBits) / 2;
        return Factors * c_binadesPerBin - (word + 1) * c_bitsPerWord;
    }

    //! Returns the units of a word that are in \p rest, and takes them from it.
    static HWY_INLINE Words cut(int word, Terms& rest)
    {
        const Terms anchor =
                hn::Set(Doubles(), 1.5 * powerOfTwo<double>(cutExponent(word) + c_fractionBits));
        const Terms anchored = hn::Add(rest, anchor);
        rest = hn::Sub(rest, hn::Sub(anchored, anchor));
        return hn::Sub(hn::BitCast(Integers(), anchored), hn::BitCast(Integers(), anchor));
    }
    static HWY_INLINE Words cut(int word, Terms&& rest) { return cut(word, rest); }

    HWY_INLINE void setPlaces(int slot, Words bins)
    {
        const Integers integers;
        const Words column = hn::And(hn::Iota(integers, 0), hn::Set(integers, c_columns - 1));
        hn::Store(hn::ShiftLeft<Factors>(hn::Add(hn::ShiftLeft<4 - Factors>(bins), column)),
                  integers, queuedPlaces_ + slot);
        static_assert(1 << Factors == c_words && 1 << (4 - Factors) == c_columns);
    }

    HWY_ALIGN std::uint64_t table_[c_bins * c_columns * c_words] = {};
    HWY_ALIGN std::uint64_t queuedWords_[c_queueLength * c_words] = {};
    HWY_ALIGN std::uint64_t queuedPlaces_[c_queueLength] = {};
};

//! Adds the terms of \p block, or returns false, with none added, if one is infinite or NaN.
template<typename Source>
HWY_NOINLINE HWY_FLATTEN bool addInBins(const SumsInTurn& sums, Source source,
                                        const VectorBlock block)
{
    Bins<Source::c_hasErrors ? 2 : 1> bins;
    Terms largest = hn::Zero(Doubles());
    const int lanes = static_cast<int>(hn::Lanes(Doubles()));
    int slot = 0;
    // A slot is drained just before it is filled again, when its stores are long done.
    const auto add = [&](auto... factors) HWY_ATTR
    {
        bins.drain(slot);
        bins.enqueue(slot, factors..., largest);
        slot = (slot + lanes) & (bins.c_queueLength - 1);
    };
    for (int vector = 0; vector < block.vectors; ++vector)
    {
        const Index position = block.first + vector * block.step;
        if constexpr (Source::c_hasErrors)
        {
            source.loadFactors(position, add);
        }
        else
        {
            source.load(position, [&](Terms terms, Rounded) HWY_ATTR { add(terms); });
        }
    }
    for (slot = 0; slot < bins.c_queueLength; slot += lanes)
    {
        bins.drain(slot);
    }
    const bool areFinite = strict::isFinite(hn::GetLane(hn::MaxOfLanes(Doubles(), largest)));
    if (areFinite)
    {
        bins.empty(sums, block.first);
    }
    return areFinite;
}

} // namespace gmx::prim::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
