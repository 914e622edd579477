/*! \internal \file
 * \brief The long integer behind every exact sum, and its one rounding.
 *
 * Only integer arithmetic is used, so no compiler flag or floating-point mode can change a result.
 */
#ifndef MDPRIM_MATH_DETAIL_EXACT_SUM_WORDS_H
#define MDPRIM_MATH_DETAIL_EXACT_SUM_WORDS_H

#include <cstdint>

#include "gromacs/math/float_format.h"

//! In a kernel these loops run once, so fetching their code costs more than running it.
#ifdef __CUDA_ARCH__
#    define MDPRIM_KEEP_LOOP _Pragma("unroll 1")
#else
#    define MDPRIM_KEEP_LOOP
#endif

namespace gmx::prim::detail
{

//! The smallest subnormal is 2 to this power.
template<typename T>
inline constexpr int c_lowestExponentOf = Format<T>::c_minExponent - Format<T>::c_digits + 1;
//! Every finite value is below 2 to this power.
template<typename T>
inline constexpr int c_highestExponentOf = Format<T>::c_maxExponent + 1;

//! The fields of a float or a double.
template<typename T>
struct Encoding
{
    static constexpr int c_signShift = 8 * sizeof(T) - 1;
    static constexpr int c_fractionBits = Format<T>::c_digits - 1;
    //! The exponent field of infinities and NaN.
    static constexpr int c_specialField = 2 * c_highestExponentOf<T> - 1;
};

/*! \brief What each 64-bit word of a sum means. Two sums add word by word.
 *
 * Digit d has the weight 2^(32 d + lowest exponent). It is signed, and its spare bits hold carries
 * that have not been passed on.
 */
enum SumWord : int
{
    c_loadWord,             //!< No digit's magnitude exceeds this count times 2^32.
    c_nanWord,              //!< Not zero if a term was NaN.
    c_positiveInfinityWord, //!< Likewise.
    c_negativeInfinityWord, //!< Likewise.
    c_firstDigitWord
};

constexpr int c_digitBits = 32;

//! A sum of up to 2^62 multiples of 2^Lowest, each below 2^Highest.
template<int Lowest, int Highest>
struct SumRange
{
    static constexpr int c_lowestExponent = Lowest;
    static constexpr int c_words = c_firstDigitWord + (Highest - Lowest) / c_digitBits + 3;
};

//! The range for values of type \p T.
template<typename T>
using RangeOf = SumRange<c_lowestExponentOf<T>, c_highestExponentOf<T>>;
//! The range for exact products of two values of type \p T.
template<typename T>
using ProductRangeOf = SumRange<2 * c_lowestExponentOf<T>, 2 * c_highestExponentOf<T>>;

//! The value mantissa * 2^exponent, or an infinity or NaN.
struct Term
{
    std::int64_t mantissa;
    int exponent;
    int specialWord; //!< The word that counts this term, or 0 if it is finite.
};

template<typename T>
MDPRIM_HOST_DEVICE Term termOf(T value)
{
    using E = Encoding<T>;
    const Bits<T> bits = bitsOf(value);
    constexpr std::int64_t c_hiddenBit = std::int64_t{ 1 } << E::c_fractionBits;
    const bool isNegative = (bits >> E::c_signShift) != 0;
    const int field = static_cast<int>(bits >> E::c_fractionBits) & E::c_specialField;
    const std::int64_t fraction = static_cast<std::int64_t>(bits) & (c_hiddenBit - 1);
    if (field == E::c_specialField)
    {
        const int infinity = isNegative ? c_negativeInfinityWord : c_positiveInfinityWord;
        return { isNegative ? -1 : 1, 0, fraction != 0 ? c_nanWord : infinity };
    }
    const std::int64_t magnitude = field != 0 ? fraction | c_hiddenBit : fraction;
    return { isNegative ? -magnitude : magnitude,
             (field != 0 ? field - 1 : 0) + c_lowestExponentOf<T>, 0 };
}

//! Calls \p add with terms that total the exact product of \p a and \p b.
template<typename Add>
MDPRIM_HOST_DEVICE void forEachTermOfProduct(Term a, Term b, Add add)
{
    if (a.specialWord != 0 || b.specialWord != 0)
    {
        const bool isNan = a.specialWord == c_nanWord || b.specialWord == c_nanWord
                           || a.mantissa == 0 || b.mantissa == 0;
        const int infinity = (a.mantissa < 0) != (b.mantissa < 0) ? c_negativeInfinityWord
                                                                  : c_positiveInfinityWord;
        add(Term{ 1, 0, isNan ? c_nanWord : infinity });
        return;
    }
    constexpr int c_half = 27;
    constexpr std::int64_t c_mask = (1 << c_half) - 1;
    const std::int64_t aLow = a.mantissa & c_mask;
    const std::int64_t bLow = b.mantissa & c_mask;
    const std::int64_t aHigh = a.mantissa >> c_half;
    const std::int64_t bHigh = b.mantissa >> c_half;
    const int exponent = a.exponent + b.exponent;
    add(Term{ aLow * bLow, exponent, 0 });
    add(Term{ aLow * bHigh + aHigh * bLow, exponent + c_half, 0 });
    add(Term{ aHigh * bHigh, exponent + 2 * c_half, 0 });
}

//! A value as low + 2^32 high, with a low part that is signed, so that small values stay short.
struct Carry
{
    std::int32_t low;
    std::int64_t high;
};

MDPRIM_HOST_DEVICE inline Carry splitCarry(std::int64_t value)
{
    const auto low = static_cast<std::int32_t>(value);
    return { low, (value >> c_digitBits) + (low < 0 ? 1 : 0) };
}

//! A finite term, aligned to the digit in \p word.
struct PlacedTerm
{
    int word;
    Carry value;
};

//! Aligns a finite \p term that is not zero, and is a multiple of 2^lowestExponent.
MDPRIM_HOST_DEVICE inline PlacedTerm place(Term term, int lowestExponent)
{
    int position = term.exponent - lowestExponent;
    if (position < 0)
    {
        term.mantissa >>= -position;
        position = 0;
    }
    const int shift = position & (c_digitBits - 1);
    const auto low = static_cast<std::int32_t>(static_cast<std::uint32_t>(term.mantissa) << shift);
    return { c_firstDigitWord + position / c_digitBits,
             { low, (term.mantissa >> (c_digitBits - shift)) + (low < 0 ? 1 : 0) } };
}

//! Calls `add(word, amount)` for each word that \p term changes. No amount exceeds 2^31.
template<typename Add>
MDPRIM_HOST_DEVICE void forEachWordOf(Term term, int lowestExponent, Add add)
{
    if (term.specialWord != 0)
    {
        add(term.specialWord, 1);
    }
    else if (term.mantissa != 0)
    {
        const PlacedTerm placed = place(term, lowestExponent);
        const Carry rest = splitCarry(placed.value.high);
        add(placed.word, placed.value.low);
        add(placed.word + 1, rest.low);
        add(placed.word + 2, rest.high);
    }
}

//! The leading bits of a sum: enough to round it correctly to float or double at any scale.
class Total
{
public:
    //! Reads a sum whose digits are zero outside the words from \p first to \p last.
    MDPRIM_HOST_DEVICE Total(const std::int64_t* words, int lowestExponent, int first, int last)
    {
        const bool isUp = words[c_positiveInfinityWord] != 0;
        const bool isDown = words[c_negativeInfinityWord] != 0;
        isNan_ = words[c_nanWord] != 0 || (isUp && isDown);
        isFinite_ = !(isNan_ || isUp || isDown);
        isNegative_ = isDown && !isNan_;
        if (isFinite_)
        {
            readDigits(words, lowestExponent, first, last);
        }
    }

    //! Returns whether no term was an infinity or NaN.
    MDPRIM_HOST_DEVICE bool isFinite() const { return isFinite_; }
    //! Returns the floor of the magnitude's binary logarithm, or 0 if there is none.
    MDPRIM_HOST_DEVICE int exponent() const { return exponent_; }

    //! Returns the sum times 2^scale, rounded to nearest with ties to even.
    template<typename T>
    MDPRIM_HOST_DEVICE T rounded(int scale = 0) const
    {
        using E = Encoding<T>;
        const int exponent = exponent_ + scale;
        Bits<T> bits = 0;
        if (!isFinite_ || (leading_ != 0 && exponent >= c_highestExponentOf<T>))
        {
            bits = (Bits<T>{ E::c_specialField } << E::c_fractionBits)
                   | (Bits<T>{ isNan_ } << (E::c_fractionBits - 1));
        }
        else if (leading_ != 0 && exponent >= c_lowestExponentOf<T> - 1)
        {
            const int aboveLowest = exponent - c_lowestExponentOf<T>;
            const int fractionBits =
                    aboveLowest < E::c_fractionBits ? aboveLowest : E::c_fractionBits;
            const std::uint64_t kept = (leading_ >> 1) >> (62 - fractionBits);
            const std::uint64_t dropped = leading_ << (fractionBits + 1);
            const bool roundsUp = dropped > (std::uint64_t{ 1 } << 63) - (kept & 1);
            // The hidden bit, and a carry out of the fraction, each add one to the exponent field.
            bits = (static_cast<Bits<T>>(aboveLowest - fractionBits) << E::c_fractionBits)
                   + static_cast<Bits<T>>(kept + roundsUp);
        }
        bits |= Bits<T>{ isNegative_ } << E::c_signShift;
        return fromBits<T>(bits);
    }

private:
    MDPRIM_HOST_DEVICE void readDigits(const std::int64_t* words, int lowestExponent, int first,
                                       int last)
    {
        std::int64_t carry = 0;
        MDPRIM_KEEP_LOOP
        for (int word = first; word <= last; ++word)
        {
            carry = (carry + words[word]) >> c_digitBits;
        }
        isNegative_ = carry < 0;

        // The magnitude's digits pass upwards through a window: two in `upper`, one in `lower`.
        std::uint64_t upper = 0;
        std::uint64_t lower = 0;
        std::uint64_t passed = 0;
        carry = 0;
        MDPRIM_KEEP_LOOP
        for (int word = first; word <= last || carry != 0; ++word)
        {
            const std::int64_t amount = word <= last ? words[word] : 0;
            carry += isNegative_ ? -amount : amount;
            const std::uint64_t digit = static_cast<std::uint32_t>(carry);
            carry >>= c_digitBits;
            passed |= lower;
            lower = upper << c_digitBits;
            upper = (upper >> c_digitBits) | (digit << c_digitBits);
            if (digit != 0)
            {
                const int zeros = leadingZeros(upper);
                const bool isInexact = (passed | (lower << zeros)) != 0;
                leading_ = (upper << zeros) | ((lower >> 1) >> (63 - zeros))
                           | std::uint64_t{ isInexact };
                exponent_ =
                        lowestExponent + (word - c_firstDigitWord + 1) * c_digitBits - 1 - zeros;
            }
        }
    }

    //! The top 64 bits of the magnitude. The last is set if any bit below them is.
    std::uint64_t leading_ = 0;
    int exponent_ = 0;
    bool isNegative_;
    bool isFinite_;
    bool isNan_;
};

//! Reads the \p wordCount words of a sum.
MDPRIM_HOST_DEVICE inline Total totalOf(const std::int64_t* words, int wordCount,
                                        int lowestExponent)
{
    int first = c_firstDigitWord;
    int last = wordCount - 1;
    // Most words are zero, so they are passed four at a time.
    const auto areZero = [words](int from)
    { return (words[from] | words[from + 1] | words[from + 2] | words[from + 3]) == 0; };
    while (last - first >= 4 && areZero(last - 3))
    {
        last -= 4;
    }
    while (last - first >= 4 && areZero(first))
    {
        first += 4;
    }
    while (last > first && words[last] == 0)
    {
        --last;
    }
    while (first < last && words[first] == 0)
    {
        ++first;
    }
    return { words, lowestExponent, first, last };
}

//! The words of a sum of any range, which someone else owns.
struct SumRef
{
    //! Carries are passed on at this load, which leaves room to add 2^20 sums word by word.
    static constexpr std::int64_t c_maxLoad = 1024;

    std::int64_t* words;
    int wordCount;
    int lowestExponent;

    MDPRIM_HOST_DEVICE Total total() const { return totalOf(words, wordCount, lowestExponent); }

    //! Passes all carries on. Equal sums then have equal words.
    MDPRIM_HOST_DEVICE void normalize() const
    {
        for (int word = c_nanWord; word < c_firstDigitWord; ++word)
        {
            words[word] = words[word] != 0 ? 1 : 0;
        }
        passCarries(c_firstDigitWord, wordCount - 1);
    }

    //! Does so for a sum whose digits are zero before word \p first, and small from word \p last.
    MDPRIM_HOST_DEVICE void passCarries(int first, int last) const
    {
        words[c_loadWord] = 1;
        std::int64_t carry = 0;
        MDPRIM_KEEP_LOOP
        for (int word = first; word < last; ++word)
        {
            const Carry split = splitCarry(words[word] + carry);
            words[word] = split.low;
            carry = split.high;
        }
        words[last] += carry;
    }

    MDPRIM_HOST_DEVICE void add(Term term) const
    {
        std::int64_t* const to = words;
        forEachWordOf(term, lowestExponent,
                      [to](int word, std::int64_t amount) { to[word] += amount; });
        ++words[c_loadWord];
        relieve();
    }

    //! Adds the words of another sum of this range.
    MDPRIM_HOST_DEVICE void add(const std::int64_t* other) const
    {
        for (int word = 0; word < wordCount; ++word)
        {
            words[word] += other[word];
        }
        relieve();
    }

    //! Adds the exact product, which must lie within the range.
    template<typename T>
    MDPRIM_HOST_DEVICE void addProduct(T a, T b) const
    {
        forEachTermOfProduct(termOf(a), termOf(b), [this](Term term) { add(term); });
    }

    //! Passes the carries on if they are many.
    MDPRIM_HOST_DEVICE void relieve() const
    {
        if (words[c_loadWord] >= c_maxLoad)
        {
            normalize();
        }
    }
};

//! One exact sum over a SumRange. It has no constructor: `{}` makes it zero.
template<typename Range>
struct LongSum
{
    std::int64_t words[Range::c_words];

    MDPRIM_HOST_DEVICE SumRef ref() { return { words, Range::c_words, Range::c_lowestExponent }; }
    MDPRIM_HOST_DEVICE Total total() const
    {
        return totalOf(words, Range::c_words, Range::c_lowestExponent);
    }
};

} // namespace gmx::prim::detail

#endif
