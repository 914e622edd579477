#include "gromacs/reduction/tests/oracle.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <limits>
#include <random>

#include <mpfr.h>

namespace gmx::prim::test
{
namespace
{

//! Holds any sum of products of doubles.
constexpr mpfr_prec_t c_precision = 4400;

} // namespace

template<typename Result, typename T>
Result mpfrSum(const std::vector<T>& terms, std::size_t first, std::size_t step)
{
    MPFR_DECL_INIT(sum, c_precision / 2);
    mpfr_set_zero(sum, 1);
    for (std::size_t i = first; i < terms.size(); i += step)
    {
        mpfr_add_d(sum, sum, terms[i], MPFR_RNDN);
    }
    return sizeof(Result) == sizeof(float) ? mpfr_get_flt(sum, MPFR_RNDN)
                                           : static_cast<Result>(mpfr_get_d(sum, MPFR_RNDN));
}

double mpfrDot(const std::vector<double>& x, const std::vector<double>& y, int scale)
{
    MPFR_DECL_INIT(sum, c_precision);
    MPFR_DECL_INIT(product, 106);
    mpfr_set_zero(sum, 1);
    for (std::size_t i = 0; i < x.size(); ++i)
    {
        mpfr_set_d(product, x[i], MPFR_RNDN);
        mpfr_mul_d(product, product, y[i], MPFR_RNDN);
        mpfr_add(sum, sum, product, MPFR_RNDN);
    }
    mpfr_mul_2si(sum, sum, scale, MPFR_RNDN);
    return mpfr_get_d(sum, MPFR_RNDN);
}

std::string exactText(double value)
{
    char text[32];
    std::snprintf(text, sizeof(text), "%a", value);
    return std::isnan(value) ? "NaN" : text;
}

template<typename T>
std::vector<T> randomTerms(std::size_t count, int lowest, int highest, std::uint64_t seed)
{
    std::mt19937_64 random(seed);
    std::uniform_int_distribution<int> exponent(lowest, highest);
    constexpr int c_digits = std::numeric_limits<T>::digits;
    std::vector<T> terms(count);
    for (T& term : terms)
    {
        const std::uint64_t bits = random();
        const auto digits = static_cast<T>((bits | 1ULL << 63U) >> (64 - c_digits));
        term = std::ldexp(bits % 2 == 0 ? digits : -digits, exponent(random) - c_digits + 1);
    }
    return terms;
}

template<typename T>
std::vector<T> cancellingTerms(std::size_t count, double condition, std::uint64_t seed)
{
    const int half = std::ilogb(condition) / 2;
    std::vector<T> terms = randomTerms<T>(count, -half, half, seed);
    while (std::abs(mpfrSum<T>(terms)) > std::ldexp(1.0, -half))
    {
        terms.push_back(-mpfrSum<T>(terms));
    }
    terms.push_back(randomTerms<T>(1, -half, -half, seed)[0]);
    std::shuffle(terms.begin(), terms.end(), std::mt19937_64(seed));
    return terms;
}

template<typename T>
std::vector<T> driftingTerms(std::size_t count, int lowest, int highest, std::uint64_t seed)
{
    std::mt19937_64 random(seed);
    std::vector<T> terms;
    while (terms.size() < count)
    {
        const int first = std::uniform_int_distribution<int>(lowest, highest)(random);
        const int last = std::min<int>(highest, first + random() % (4U << random() % 7));
        std::vector<T> stretch = randomTerms<T>(1 + random() % 7000, first, last, random());
        stretch[random() % stretch.size()] = randomTerms<T>(1, lowest, highest, random())[0];
        terms.insert(terms.end(), stretch.begin(), stretch.end());
        terms.insert(terms.end(), random() % (2U << random() % 12), 0);
    }
    terms.resize(count);
    return terms;
}

template<typename T>
const std::vector<HardSum<T>>& hardSums()
{
    using Limits = std::numeric_limits<T>;
    const auto make = []
    {
        const T max = Limits::max();
        const T tiny = Limits::denorm_min();
        const T infinity = Limits::infinity();
        const T half = Limits::epsilon() / 2;
        const T halfPastMax = std::ldexp(half, Limits::max_exponent - 1);
        std::vector<HardSum<T>> sums = {
            { "nothing", {} },
            { "negative zeros", { -T(0), -T(0) } },
            { "cancellation", { T(1e16), 1, -T(1e16) } },
            { "tie to even, down", { 1, half } },
            { "tie to even, up", { 1 + 2 * half, half } },
            { "just above a tie", { 1, half, tiny } },
            { "just below a tie", { -1 - 2 * half, -half, tiny } },
            { "just below a power of two", { 1, -half / 2, -tiny } },
            { "subnormals", { tiny, 3 * tiny, -Limits::min() } },
            { "subnormals that become normal", { Limits::min() - tiny, tiny } },
            { "partial overflow", { max, max, -max, 1, -max } },
            { "overflow", { -max, -max } },
            { "tie at overflow", { max, halfPastMax } },
            { "just below overflow", { max, halfPastMax, -tiny } },
            { "error term near overflow", { max, -3 * halfPastMax, -max } },
            { "infinity", { 1, infinity, -max, infinity } },
            { "negative infinity after overflow", { max, max, -infinity } },
            { "both infinities", { infinity, 1, -infinity } },
            { "NaN", { 1, -Limits::quiet_NaN(), infinity } },
        };
        // The same again, far apart among terms that cancel, so that each takes the fast paths too.
        for (std::size_t i = 0, count = sums.size(); i < count; ++i)
        {
            std::vector<T> terms = randomTerms<T>(2600, -3, 3, i);
            std::transform(terms.begin(), terms.begin() + 1300, terms.begin() + 1300,
                           std::negate<>());
            terms.insert(terms.end(), sums[i].terms.begin(), sums[i].terms.end());
            std::shuffle(terms.begin(), terms.end(), std::mt19937_64(i));
            sums.push_back({ sums[i].name + ", among others", terms });
        }
        const int lowest = Limits::min_exponent - Limits::digits;
        const int highest = Limits::max_exponent - 1;
        for (const int spread : { 0, 20, 27, 28, 50, 51, 102, 103, 200, 260 })
        {
            sums.push_back({ "spread " + std::to_string(spread),
                             randomTerms<T>(9001, -140, spread - 140, spread) });
        }
        sums.push_back({ "every exponent", randomTerms<T>(9001, lowest, highest - 16, 1) });
        sums.push_back({ "least exponents", randomTerms<T>(9001, lowest, lowest + 70, 2) });
        sums.push_back({ "great exponents", randomTerms<T>(9001, highest - 12, highest - 3, 3) });
        sums.push_back({ "greatest exponents", randomTerms<T>(9001, highest - 1, highest, 4) });
        sums.push_back({ "all digits set", std::vector<T>(9001, 2 - 2 * half) });
        for (const double condition : { 1e10, 1e20, 1e30, 1e40 })
        {
            sums.push_back({ "condition " + exactText(condition),
                             cancellingTerms<T>(40000, condition, 5) });
        }
        for (const int reach : { 10, 60, 120 })
        {
            // The second half cancels the first, so that a bit lost anywhere shows.
            std::vector<T> terms = driftingTerms<T>(30001, -reach, reach, reach);
            terms.resize(2 * terms.size());
            std::transform(terms.begin(), terms.begin() + 30001, terms.rbegin(), std::negate<>());
            terms.insert(terms.begin(), 3, tiny);
            sums.push_back({ "exponents that drift within " + std::to_string(reach), terms });
        }
        return sums;
    };
    static const std::vector<HardSum<T>> sums = make();
    return sums;
}

template float mpfrSum(const std::vector<float>&, std::size_t, std::size_t);
template float mpfrSum(const std::vector<double>&, std::size_t, std::size_t);
template double mpfrSum(const std::vector<float>&, std::size_t, std::size_t);
template double mpfrSum(const std::vector<double>&, std::size_t, std::size_t);
template std::vector<float> randomTerms(std::size_t, int, int, std::uint64_t);
template std::vector<double> randomTerms(std::size_t, int, int, std::uint64_t);
template std::vector<float> cancellingTerms(std::size_t, double, std::uint64_t);
template std::vector<double> cancellingTerms(std::size_t, double, std::uint64_t);
template std::vector<float> driftingTerms(std::size_t, int, int, std::uint64_t);
template std::vector<double> driftingTerms(std::size_t, int, int, std::uint64_t);
template const std::vector<HardSum<float>>& hardSums();
template const std::vector<HardSum<double>>& hardSums();

} // namespace gmx::prim::test
