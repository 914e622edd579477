// Every pair of types, on values at and beside each rounding boundary, against MPFR.
#include <cmath>
#include <cstdint>
#include <cstring>

#include <gtest/gtest.h>
#include <mpfr.h>

#include "gromacs/gpu_utils/tests/random_array.h"
#include "gromacs/gpu_utils/transfer.h"
#include "testutils/device_test.h"

namespace gmx::prim::test
{
namespace
{

using detail::ScalarType;
using Word = std::uint64_t;

template<typename T>
T as(Word word)
{
    T value;
    std::memcpy(static_cast<void*>(&value), &word, sizeof(T));
    return value;
}

template<typename T>
Word wordOf(T value)
{
    Word word = 0;
    std::memcpy(&word, &value, sizeof(T));
    return word;
}

//! So long that only a quotient is rounded, and far below any boundary that it does not lie on.
struct Real
{
    Real() { mpfr_init2(x, 640); }
    Real(const Real&) = delete;
    Real& operator=(const Real&) = delete;
    ~Real() { mpfr_clear(x); }

    mpfr_t x;
};

struct Format
{
    ScalarType type;
    double scale = 1;

    int bytes() const { return detail::sizeOf(type); }
    bool isFixed() const { return type == ScalarType::FixedPoint; }
    bool isWhole() const { return isFixed() || detail::isInteger(type); }
    bool isSigned() const { return isFixed() || type <= ScalarType::Int64; }

    //! Reads a value; for fixed point, its units.
    void read(Word word, Real* real) const
    {
        const int spare = 64 - 8 * bytes();
        if (isWhole())
        {
            isSigned() ? mpfr_set_si(real->x, as<std::int64_t>(word << spare) >> spare, MPFR_RNDN)
                       : mpfr_set_ui(real->x, word, MPFR_RNDN);
            return;
        }
        mpfr_set_d(real->x, type == ScalarType::Double ? as<double>(word) : as<float>(word),
                   MPFR_RNDN);
        if (type == ScalarType::DoubleSingle && as<float>(word >> 32U) != 0)
        {
            mpfr_add_d(real->x, real->x, as<float>(word >> 32U), MPFR_RNDN);
        }
    }

    //! Returns what the manual says is stored for \p real, which it changes.
    Word stored(Real* real, const Word* addedTo, bool* fits) const
    {
        Real old;
        read(addedTo != nullptr ? *addedTo : 0, &old);
        if (isWhole())
        {
            mpfr_mul_d(real->x, real->x, scale, MPFR_RNDN);
            mpfr_rint(real->x, real->x, isFixed() ? MPFR_RNDN : MPFR_RNDZ);
            if (mpfr_nan_p(real->x) != 0)
            {
                *fits = false;
                mpfr_set_zero(real->x, 0);
            }
            mpfr_add(real->x, real->x, old.x, MPFR_RNDN);
            const Word highest = ~Word{ 0 } >> (64 - 8 * bytes() + (isSigned() ? 1 : 0));
            const auto lowest = as<std::int64_t>(isSigned() ? ~highest : 0);
            const bool isAbove = mpfr_cmp_ui(real->x, highest) > 0;
            const bool isBelow = mpfr_cmp_si(real->x, lowest) < 0;
            *fits = *fits && !isAbove && !isBelow;
            const Word word = isAbove      ? highest
                              : isBelow    ? wordOf(lowest)
                              : isSigned() ? wordOf(mpfr_get_si(real->x, MPFR_RNDN))
                                           : mpfr_get_ui(real->x, MPFR_RNDN);
            return word & ~Word{ 0 } >> (64 - 8 * bytes());
        }
        if (addedTo != nullptr)
        {
            mpfr_set_d(real->x, mpfr_get_d(old.x, MPFR_RNDN) + mpfr_get_d(real->x, MPFR_RNDN),
                       MPFR_RNDN);
        }
        const float high = mpfr_get_flt(real->x, MPFR_RNDN);
        if (type != ScalarType::DoubleSingle || !std::isfinite(high))
        {
            return type == ScalarType::Double ? wordOf(mpfr_get_d(real->x, MPFR_RNDN))
                                              : wordOf(high);
        }
        mpfr_sub_d(real->x, real->x, high, MPFR_RNDN);
        return wordOf(high) | wordOf(mpfr_get_flt(real->x, MPFR_RNDN)) << 32U;
    }

    bool areEqual(Word a, Word b) const
    {
        Real first, second;
        read(a, &first);
        read(b, &second);
        return type == ScalarType::DoubleSingle && mpfr_equal_p(first.x, second.x) != 0
                       ? true
                       : a == b || (mpfr_nan_p(first.x) != 0 && mpfr_nan_p(second.x) != 0);
    }
};

std::vector<Format> allFormats()
{
    std::vector<Format> formats;
    for (int tag = 0; tag <= static_cast<int>(ScalarType::DoubleSingle); ++tag)
    {
        formats.push_back({ static_cast<ScalarType>(tag) });
    }
    for (const double scale : { 1.0, 0x1p32, 1000.0, 0.3, 1e-300, 1e305 })
    {
        formats.push_back({ ScalarType::FixedPoint, scale });
    }
    return formats;
}

//! Returns a value of \p from that is at or just beside a tie, an integer or a limit of \p to.
Word drawValue(Random* random, const Format& from, const Format& to, int mostBits)
{
    Real real, nudge;
    const Index bits = random->between(0, mostBits);
    mpfr_set_ui_2exp(real.x, 1, bits, MPFR_RNDN);
    if (!random->oneIn(4))
    {
        const Index kept = std::array<Index, 4>{ 25, 49, 54, bits + 2 }[random->between(0, 3)];
        mpfr_mul_d(real.x, real.x, random->real(1, 2), MPFR_RNDN);
        mpfr_prec_round(real.x, kept, MPFR_RNDZ);
        mpfr_prec_round(real.x, 640, MPFR_RNDZ);
    }
    mpfr_set_si_2exp(nudge.x, random->between(-1, 1), bits - random->between(20, 70), MPFR_RNDN);
    mpfr_add(real.x, real.x, nudge.x, MPFR_RNDN);
    mpfr_div_d(real.x, real.x, (mostBits > 6 && random->oneIn(2) ? -1 : 1) * to.scale, MPFR_RNDN);
    if (mostBits > 6 && random->oneIn(8))
    {
        const double special[] = { 0, -0.0, NAN, INFINITY, -INFINITY, 1e-40, 4e38, 5e-324, 0.0005 };
        mpfr_set_d(real.x, special[random->between(0, std::size(special) - 1)], MPFR_RNDN);
    }
    bool fits = true;
    return from.stored(&real, nullptr, &fits);
}

class TransferConversionTest : public DeviceTest
{
public:
    //! Copies \p values onto \p results, and returns whether that was without a range error.
    bool run(const Format& from, const std::vector<Word>& values, const Format& to,
             std::vector<Word>* results, const TransferOptions& options, bool isDense) const
    {
        const auto count = static_cast<Index>(values.size());
        const auto pitchOf = [&](const Format& format) { return isDense ? format.bytes() : 8; };
        const auto packed = [&](const Format& format, const std::vector<Word>& words)
        {
            std::vector<char> bytes(8 * words.size());
            for (Index i = 0; i < count; ++i)
            {
                std::memcpy(&bytes[i * pitchOf(format)], &words[i], format.bytes());
            }
            return toDevice(bytes);
        };
        const auto side = [&](const Format& format, DeviceArray<char>* array)
        {
            const Layout layout = Layout::strided({ count }, { pitchOf(format) / format.bytes() });
            detail::AnyArray any = { array->data(), &layout, device(), format.type };
            any.scale = format.scale;
            return EncodedView<double>{ any };
        };
        DeviceArray<char> source = packed(from, values);
        DeviceArray<char> target = packed(to, *results);
        bool fits = true;
        try
        {
            copy(stream(), side(from, &source), side(to, &target), options);
            stream().synchronize();
        }
        catch (const std::range_error&)
        {
            fits = false;
        }
        const std::vector<char> bytes = toHost(target);
        for (Index i = 0; i < count; ++i)
        {
            std::memcpy(&(*results)[i], &bytes[i * pitchOf(to)], to.bytes());
        }
        return fits;
    }

    void check(Random* random, const Format& from, const Format& to, int mostBits, bool adds,
               bool scales) const
    {
        constexpr double c_origin = 0.25;
        constexpr double c_factor = 1.5;
        std::vector<Word> values(100), results(100), expected(100);
        bool fits = true;
        for (std::size_t i = 0; i < values.size(); ++i)
        {
            values[i] = drawValue(random, from, to, mostBits);
            results[i] = drawValue(random, to, to, mostBits);
            Real real;
            from.read(values[i], &real);
            if (from.isFixed() && to.isFixed() && !scales)
            {
                mpfr_mul_d(real.x, real.x, to.scale, MPFR_RNDN); // First, which keeps a tie exact.
            }
            mpfr_div_d(real.x, real.x, from.scale, MPFR_RNDN);
            if (scales)
            {
                mpfr_set_d(real.x, (mpfr_get_d(real.x, MPFR_RNDN) - c_origin) * c_factor,
                           MPFR_RNDN);
            }
            const Format rest = { to.type, from.isFixed() && !scales ? 1 : to.scale };
            expected[i] = rest.stored(&real, adds ? &results[i] : nullptr, &fits);
        }
        TransferOptions options;
        adds ? options.add() : options;
        scales ? options.subtract(c_origin).times(c_factor) : options;
        SCOPED_TRACE(testing::Message()
                     << "type " << static_cast<int>(from.type) << " at " << from.scale << " to "
                     << static_cast<int>(to.type) << " at " << to.scale << ", adds " << adds
                     << ", scales " << scales);
        ASSERT_EQ(run(from, values, to, &results, options, random->oneIn(2)), fits);
        for (std::size_t i = 0; i < values.size(); ++i)
        {
            ASSERT_TRUE(to.areEqual(results[i], expected[i]))
                    << std::hex << values[i] << " gave " << results[i] << " for " << expected[i];
        }
    }
};

TEST_P(TransferConversionTest, EveryPairRoundsTheExactValueOnce)
{
    Random random(1);
    std::size_t turn = 0;
    for (const Format& from : allFormats())
    {
        for (const Format& to : sampleForTest(allFormats(), 8, ++turn))
        {
            // One doubtful value sends its neighbours to the exact path, so some rounds have none.
            for (const int mostBits : sampleForTest(std::vector{ 4, 30, 64 }, 3, turn))
            {
                for (int mode = 0; mode < 4 && !HasFailure(); ++mode)
                {
                    check(&random, from, to, mostBits, mode % 2 == 1, mode >= 2);
                }
            }
        }
    }
}

TEST_P(TransferConversionTest, KnownHardValuesComeOutRight)
{
    const std::vector<std::int64_t> odd = { (std::int64_t{ 1 } << 60) + 1 };
    const DoubleSingle words = toHost(prim::toDevice<DoubleSingle>(stream(), odd))[0];
    EXPECT_EQ(words.high(), 0x1p60F);
    EXPECT_EQ(words.low(), 1);

    const std::int64_t pastTie[] = { odd[0] + (std::int64_t{ 1 } << 36) };
    DeviceArray<float> single(stream(), 1);
    upload(stream(), fixedPoint(pastTie, 0x1p32), single);
    EXPECT_EQ(toHost(single)[0], 268435488.0F);

    const double half[] = { 0.0005 };
    DeviceArray<std::int64_t> units(stream(), 1);
    upload(stream(), half, fixedPoint(units, 1000));
    EXPECT_EQ(toHost(units)[0], 1);
    upload(stream(), odd, fixedPoint(units, 1));
    EXPECT_EQ(toHost(units), odd);
}

MDPRIM_TEST_ON_EACH_DEVICE(TransferConversionTest);

} // namespace
} // namespace gmx::prim::test
