// The ranks first share each number's largest and smallest exponent. Where those are close, as they
// nearly always are, a float travels as one integer and a double as two, counted from the largest.
// Any other number takes the digits that it spans, and so slows no neighbour.
#include <algorithm>
#include <cstdint>

#include "gromacs/gpu_utils/cpu/float_mode.h"
#include "gromacs/reduction/mpi/exchange.h"
#include "gromacs/reduction/mpi/status.h"

namespace gmx::prim::detail
{
namespace
{

//! The messages for so many numbers stay in the cache.
constexpr Index c_numbersPerPart = 16384;

constexpr int c_bias = Format<double>::c_maxExponent;
constexpr int c_specialField = Encoding<double>::c_specialField;

//! The exponent fields that a number has as a double. Ranks join them with MPI_MAX.
struct Fields
{
    std::int16_t largest;
    //! Among the ranks on which it is not zero.
    std::int16_t minusSmallest;
};

Fields fieldsOf(double value)
{
    const auto field =
            static_cast<int>(bitsOf(value) >> Encoding<double>::c_fractionBits) & c_specialField;
    return { static_cast<std::int16_t>(field),
             static_cast<std::int16_t>(value == 0 ? -c_specialField : -field) };
}

template<typename Real>
class PartSum
{
public:
    explicit PartSum(int ranks)
    {
        while ((Index{ 1 } << (Format<double>::c_digits - wordBits_)) < ranks)
        {
            --wordBits_;
        }
    }

    //! Returns the end of the words.
    std::int64_t* pack(Real* numbers, const Fields* fields, Index count, std::int64_t* words) const
    {
        const auto radix = powerOfTwo<double>(wordBits_);
        for (Index i = 0; i < count; ++i)
        {
            if (MDPRIM_LIKELY(areClose(fields[i])))
            {
                const double units = numbers[i] * powerOfTwo<double>(-unitExponent(fields[i]));
                const auto whole = static_cast<std::int64_t>(units);
                *words++ = whole;
                if constexpr (c_words == 2)
                {
                    *words++ =
                            static_cast<std::int64_t>((units - static_cast<double>(whole)) * radix);
                }
            }
            else
            {
                const DigitWindow window = windowOf(fields[i]);
                packNumber(numbers[i], window, words);
                words += window.width();
            }
        }
        return words;
    }

    void unpack(const std::int64_t* words, const Fields* fields, Index count, Real* numbers) const
    {
        const auto fraction = powerOfTwo<double>(-wordBits_);
        for (Index i = 0; i < count; ++i)
        {
            if (MDPRIM_LIKELY(areClose(fields[i])))
            {
                // A double rounds only in this addition, and a float only in the last conversion.
                auto units = static_cast<double>(*words++);
                if constexpr (c_words == 2)
                {
                    units += static_cast<double>(*words++) * fraction;
                }
                numbers[i] = static_cast<Real>(units * powerOfTwo<double>(unitExponent(fields[i])));
            }
            else
            {
                const DigitWindow window = windowOf(fields[i]);
                unpackNumber(words, window, numbers[i]);
                words += window.width();
            }
        }
    }

private:
    static constexpr int c_words = sizeof(Real) / sizeof(float);
    static constexpr int c_digits = Format<Real>::c_digits;

    //! Stays high enough that no multiple of the last word's unit is subnormal.
    static int topField(Fields fields) { return std::max<int>(fields.largest, 128); }

    int unitExponent(Fields fields) const { return topField(fields) - c_bias + 1 - wordBits_; }

    bool areClose(Fields fields) const
    {
        return topField(fields) + fields.minusSmallest <= c_words * wordBits_ - c_digits
               && fields.largest < c_specialField;
    }

    static DigitWindow windowOf(Fields fields)
    {
        if (fields.largest == c_specialField)
        {
            return { c_nanWord, c_firstDigitWord }; // No finite term can change such a sum.
        }
        const auto wordOfLastPlace = [](int field)
        {
            const int place = field - c_bias - (c_digits - 1) - c_lowestExponentOf<Real>;
            return c_firstDigitWord + std::max(0, place) / c_digitBits;
        };
        return { wordOfLastPlace(-fields.minusSmallest), wordOfLastPlace(fields.largest) + 3 };
    }

    //! What a rank may put in a word, if a double is to hold their total.
    int wordBits_ = Format<double>::c_digits;
};

template<typename Real>
void sumAs(MPI_Comm communicator, int ranks, const SummedNumbers& reals, MessageBuffer& buffer)
{
    const PartSum<Real> sum(ranks);
    const Index most = std::min(reals.count, c_numbersPerPart);
    // Only the pages that are used become real memory.
    auto* const room = buffer.withRoomFor<std::int64_t>(most * (1 + wholeWindow<Real>().width()));
    auto* const fields = reinterpret_cast<Fields*>(room);
    std::int64_t* const words = room + most;
    for (Index first = 0; first < reals.count; first += most)
    {
        Real* const numbers = static_cast<Real*>(reals.data) + first;
        const Index count = std::min(most, reals.count - first);
        std::transform(numbers, numbers + count, fields,
                       [](Real number) { return fieldsOf(number); });
        checkMpi(MPI_Allreduce(MPI_IN_PLACE, fields, static_cast<int>(2 * count), MPI_INT16_T,
                               MPI_MAX, communicator));
        addWords(communicator, words, sum.pack(numbers, fields, count, words) - words);
        sum.unpack(words, fields, count, numbers);
    }
}

} // namespace

void sumLongArray(MPI_Comm communicator, int ranks, const SummedNumbers& reals,
                  MessageBuffer& buffer)
{
    const DefaultFloatMode mode;
    visitType<RealTypes>(reals.type, [&](auto type)
                         { sumAs<decltype(type)>(communicator, ranks, reals, buffer); });
}

} // namespace gmx::prim::detail
