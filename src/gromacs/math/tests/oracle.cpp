#include "gromacs/math/tests/oracle.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>
#include <sstream>

#include <mpc.h>

namespace gmx::mathtest
{
namespace
{

//! Enough for a double-double's error to show, and for any operand but one with a gap in it.
constexpr mpfr_prec_t c_wordPrecision = 400;

struct Number
{
    explicit Number(mpfr_prec_t precision = c_wordPrecision) { mpc_init2(z, precision); }
    Number(long double re, long double im) : Number(128) { mpc_set_ld_ld(z, re, im, MPC_RNDNN); }
    Number(const Number&) = delete;
    Number& operator=(const Number&) = delete;
    ~Number() { mpc_clear(z); }

    mpfr_ptr re() { return mpc_realref(z); }
    mpfr_ptr im() { return mpc_imagref(z); }

    mpc_t z;
};

template<typename T>
class Sampler
{
public:
    explicit Sampler(std::uint64_t seed) : random_(seed) {}

    Operands<T> complexOperands(Function function)
    {
        // MPC needs seconds for a transcendental function at the ends of long double's range.
        const int reach = function <= Function::Sqrt ? Limits::max_exponent : 1100;
        auto [a, b] = complex(reach);
        auto [c, d] = complex(reach);
        const T largestLog = std::log(Limits::max());
        switch (function)
        {
            case Function::Polar: return { std::abs(a), b, 0, 0 };
            case Function::PowInteger:
                return { a, b, T(integer(-3, 3) * integer(1, 1 << integer(0, 7))), 0 };
            case Function::Pow:
                if (integer(0, 1) == 0)
                {
                    // Up to where the short path ends, and just past it.
                    c = 17 * uniform(1);
                    return { 4 * uniform(1), 4 * uniform(1), c, (17 - std::abs(c)) * uniform(1) };
                }
                // Exponents that keep most results in range.
                c = uniform(1)
                    * std::min(T(1 << integer(0, 12)),
                               1.1F * largestLog
                                       / std::abs(std::log(std::hypot(a / 2, b / 2)) + T(0.7)));
                return { a, b, c, integer(0, 3) == 0 ? 0 : withExponent(-8, 6) };
            // Beyond this MPC needs very long, and the results only overflow or vanish.
            case Function::Exp:
            case Function::Sinh:
            case Function::Cosh:
            case Function::Tanh: return { std::fmod(a, 2.2F * largestLog), b, 0, 0 };
            case Function::Sin:
            case Function::Cos:
            case Function::Tan: return { a, std::fmod(b, 2.2F * largestLog), 0, 0 };
            default: break;
        }
        if (const T factor = withExponent(-9, -1); integer(0, 3) == 0 && a * factor != 0)
        {
            // One part of the product or the quotient cancels.
            return integer(0, 1) == 0 ? Operands<T>{ a, b, b * factor, a * factor }
                                      : Operands<T>{ a, b, a * factor, b * factor };
        }
        return { a, b, c, d };
    }

    Operands<T> wordOperands(Function function)
    {
        Operands<T> in = ordinaryWords();
        const auto withLow = [&](T high) { return Operands<T>{ high, lowWordOf(high), 0, 0 }; };
        if (takesInteger(function))
        {
            const int bits = integer(0, 2) == 0 ? integer(1, 8 * sizeof(T) - 2)
                                                : integer(Limits::digits, 8 * sizeof(T) - 2);
            const long double whole = std::copysign(
                    std::ldexp(1.0L, bits) + (random_() >> (64 - integer(1, bits))), in.c);
            in.c = static_cast<T>(whole);
            in.d = static_cast<T>(whole - in.c);
            if (function == Function::WordsPlusInteger)
            {
                in.a = integer(0, 1) == 0 ? -in.c : word(2) * in.c;
                in.b = lowWordOf(in.a);
            }
        }
        else if (function == Function::WordsFloor)
        {
            const T x = withExponent(-2, 2 * Limits::digits + 2);
            in = withLow(integer(0, 1) == 0 ? x : std::copysign(std::ceil(std::abs(x)), x));
        }
        else if (function == Function::WordsExp)
        {
            const T lowest = std::log(Limits::min()) + Limits::digits;
            const T anywhere =
                    lowest + std::abs(uniform(std::log(Limits::max()) - lowest - T(0.01)));
            in = withLow(integer(0, 1) == 0
                                 ? anywhere
                                 : withExponent(-2 * Limits::digits, 1) * T(integer(1, 2)));
        }
        else if (function == Function::WordsLog)
        {
            const T choices[] = { std::abs(in.a), T(1.25) + uniform(0.75),
                                  1 + withExponent(-Limits::digits - 2, -2),
                                  std::abs(withExponent(Limits::min_exponent + 2 * Limits::digits,
                                                        Limits::max_exponent - 1)) };
            in = withLow(choices[integer(0, 3)]);
        }
        return in;
    }

private:
    using Limits = std::numeric_limits<T>;

    Operands<T> ordinaryWords()
    {
        const int range = integer(0, 1) == 0 ? 2 : (Limits::max_exponent - 4 * Limits::digits) / 2;
        const T a = word(range);
        const T near = a * (1 + integer(-3, 3) * Limits::epsilon());
        const T c = integer(0, 2) == 0 ? (integer(0, 1) == 0 ? near : -near) : word(range);
        return { a, lowWordOf(a), c, lowWordOf(c) };
    }

    int integer(int low, int high)
    {
        return std::uniform_int_distribution<int>(low, high)(random_);
    }
    T uniform(T limit)
    {
        return static_cast<T>(std::uniform_real_distribution<long double>(-limit, limit)(random_));
    }
    T withExponent(int low, int high)
    {
        const T fraction = uniform(1);
        return std::ldexp(
                std::copysign(std::min(1 + std::abs(fraction), 2 - Limits::epsilon()), fraction),
                integer(low, high));
    }

    std::pair<T, T> complex(int reach)
    {
        const int lowest = std::max(Limits::min_exponent, -reach) - Limits::digits;
        const int highest = std::min(Limits::max_exponent, reach) - 1;
        const std::pair<T, T> z = [&]() -> std::pair<T, T>
        {
            const int digits = Limits::digits;
            const int anywhere = integer(lowest + 2, highest);
            const T angle = uniform(4);
            const T nearOne = 1 + (integer(0, 3) == 0 ? 0 : withExponent(-digits, -2));
            const int end = integer(0, 1) == 0 ? highest : integer(lowest + 2, lowest + 2 * digits);
            switch (integer(0, 11))
            {
                case 0: return { withExponent(-digits, digits), withExponent(-digits, digits) };
                case 1: return { withExponent(lowest, highest), withExponent(lowest, highest) };
                case 2:
                    return { withExponent(anywhere - 2, anywhere),
                             withExponent(anywhere - 2, anywhere) };
                case 3: return { nearOne * std::cos(angle), nearOne * std::sin(angle) };
                case 4:
                    return { std::copysign(nearOne, angle),
                             withExponent(integer(0, 1) == 0 ? lowest : -2 * digits, -1) };
                case 5:
                    return { uniform(1.5 * Limits::max_exponent),
                             T(integer(1, 1 << integer(0, 20)) * std::acos(0.0L)) };
                case 6:
                    return { integer(0, 1) == 0 ? angle : withExponent(lowest, highest),
                             std::copysign(T(0), uniform(1)) };
                case 7:
                    return { withExponent(end - 1, end),
                             integer(0, 1) == 0 ? withExponent(end - 2, end) : angle };
                case 8: return { withExponent(-4, 4), withExponent(-4, 4) };
                default: return { uniform(2), angle };
            }
        }();
        return integer(0, 1) == 0 ? z : std::pair(z.second, z.first);
    }

    //! Errors are largest just above a power of two.
    T word(int range)
    {
        const T x = withExponent(-range, range);
        return integer(0, 1) == 0
                       ? x
                       : std::copysign(std::ldexp(1 + std::abs(withExponent(-Limits::digits, -4)),
                                                  std::ilogb(x)),
                                       x);
    }

    T lowWordOf(T high)
    {
        const int top = std::ilogb(high) - Limits::digits - 1;
        const T low = withExponent(integer(0, 3) == 0 ? top - Limits::digits : top, top);
        return high + low == high ? low : low / 2;
    }

    std::mt19937_64 random_;
};

//! (sinh 2x + i sin 2y) / (cosh 2x + cos 2y), with bits to spare; mpc_tanh() can take seconds.
void evaluateTanh(mpfr_ptr re, mpfr_ptr im, mpfr_srcptr x, mpfr_srcptr y)
{
    Number twice;
    Number odd;
    Number even;
    mpfr_mul_2ui(twice.re(), x, 1, MPFR_RNDN);
    mpfr_mul_2ui(twice.im(), y, 1, MPFR_RNDN);
    mpfr_sinh(odd.re(), twice.re(), MPFR_RNDN);
    mpfr_cosh(even.re(), twice.re(), MPFR_RNDN);
    mpfr_sin(odd.im(), twice.im(), MPFR_RNDN);
    mpfr_cos(even.im(), twice.im(), MPFR_RNDN);
    mpfr_add(even.re(), even.re(), even.im(), MPFR_RNDN);
    mpfr_div(re, odd.re(), even.re(), MPFR_RNDN);
    mpfr_div(im, odd.im(), even.re(), MPFR_RNDN);
}

void evaluateComplex(Function function, Number& result, Number& z, Number& w)
{
    constexpr auto c_nearest = MPC_RNDNN;
    mpc_set_ui(result.z, 0, c_nearest);
    const auto unary = [&](int (*f)(mpc_ptr, mpc_srcptr, mpc_rnd_t))
    { f(result.z, z.z, c_nearest); };
    switch (function)
    {
        case Function::Multiply:
        case Function::AccurateProduct: mpc_mul(result.z, z.z, w.z, c_nearest); break;
        case Function::Fma: mpc_fma(result.z, z.z, w.z, z.z, c_nearest); break;
        case Function::Divide: mpc_div(result.z, z.z, w.z, c_nearest); break;
        case Function::Abs: mpc_abs(result.re(), z.z, MPFR_RNDN); break;
        case Function::Arg: mpc_arg(result.re(), z.z, MPFR_RNDN); break;
        case Function::Norm: mpc_norm(result.re(), z.z, MPFR_RNDN); break;
        case Function::Cis: mpfr_sin_cos(result.im(), result.re(), z.im(), MPFR_RNDN); break;
        case Function::Polar:
            mpfr_sin_cos(result.im(), result.re(), z.im(), MPFR_RNDN);
            mpc_mul_fr(result.z, result.z, z.re(), c_nearest);
            break;
        case Function::Pow:
        case Function::PowInteger:
            // mpc_pow() searches for exact results, which can take seconds.
            mpc_log(result.z, z.z, c_nearest);
            mpc_mul(result.z, result.z, w.z, c_nearest);
            mpc_exp(result.z, result.z, c_nearest);
            break;
        case Function::Proj: unary(mpc_proj); break;
        case Function::Sqrt: unary(mpc_sqrt); break;
        case Function::Exp: unary(mpc_exp); break;
        case Function::Log: unary(mpc_log); break;
        case Function::Log10: unary(mpc_log10); break;
        case Function::Sin: unary(mpc_sin); break;
        case Function::Cos: unary(mpc_cos); break;
        case Function::Tan: evaluateTanh(result.im(), result.re(), z.im(), z.re()); break;
        case Function::Sinh: unary(mpc_sinh); break;
        case Function::Cosh: unary(mpc_cosh); break;
        case Function::Tanh: evaluateTanh(result.re(), result.im(), z.re(), z.im()); break;
        case Function::Asin: unary(mpc_asin); break;
        case Function::Acos: unary(mpc_acos); break;
        case Function::Atan: unary(mpc_atan); break;
        case Function::Asinh: unary(mpc_asinh); break;
        case Function::Acosh: unary(mpc_acosh); break;
        default: unary(mpc_atanh); break;
    }
}

void evaluateWords(Function function, Number& result, Number& x, Number& y)
{
    Number sums;
    mpfr_add(sums.re(), x.re(), x.im(), MPFR_RNDN);
    mpfr_add(sums.im(), y.re(), y.im(), MPFR_RNDN);
    mpc_set_ui(result.z, 0, MPC_RNDNN);
    mpfr_ptr out = result.re();
    switch (function)
    {
        case Function::TwoSum: mpfr_add(out, x.re(), y.re(), MPFR_RNDN); break;
        case Function::TwoProduct: mpfr_mul(out, x.re(), y.re(), MPFR_RNDN); break;
        case Function::WordsPlusInteger:
        case Function::WordsPlusWords: mpfr_add(out, sums.re(), sums.im(), MPFR_RNDN); break;
        case Function::WordsMinusWords: mpfr_sub(out, sums.re(), sums.im(), MPFR_RNDN); break;
        case Function::WordsTimesWord: mpfr_mul(out, sums.re(), y.re(), MPFR_RNDN); break;
        case Function::WordsTimesInteger:
        case Function::WordsTimesWords: mpfr_mul(out, sums.re(), sums.im(), MPFR_RNDN); break;
        case Function::WordsOverWord: mpfr_div(out, sums.re(), y.re(), MPFR_RNDN); break;
        case Function::WordOverWords: mpfr_div(out, x.re(), sums.im(), MPFR_RNDN); break;
        case Function::WordsFloor: mpfr_floor(out, sums.re()); break;
        case Function::WordsExp: mpfr_exp(out, sums.re(), MPFR_RNDN); break;
        case Function::WordsLog: mpfr_log(out, sums.re(), MPFR_RNDN); break;
        case Function::WordsOverInteger:
        case Function::WordsOverWords: mpfr_div(out, sums.re(), sums.im(), MPFR_RNDN); break;
        case Function::WordsSqrt:
            mpfr_abs(out, sums.re(), MPFR_RNDN);
            mpfr_sqrt(out, out, MPFR_RNDN);
            break;
        default: mpfr_add(out, sums.re(), y.re(), MPFR_RNDN); break;
    }
}

constexpr double c_wrong = std::numeric_limits<double>::infinity();

//! Returns the exponent of the last place of a \p T near \p x.
template<typename T>
long lastPlace(mpfr_srcptr x)
{
    using Limits = std::numeric_limits<T>;
    const long exponent = mpfr_regular_p(x) ? mpfr_get_exp(x) : Limits::min_exponent;
    return std::max<long>(exponent, Limits::min_exponent) - Limits::digits;
}

//! Returns |\p value - \p exact| / 2^\p unit. What overflows counts as the first power too large.
template<typename T>
double distance(T value, mpfr_srcptr exact, long unit)
{
    if (std::isnan(value))
    {
        return c_wrong;
    }
    Number both(c_wordPrecision);
    mpfr_set_ld(both.re(), value, MPFR_RNDN);
    mpfr_set(both.im(), exact, MPFR_RNDN);
    constexpr int c_top = std::numeric_limits<T>::max_exponent;
    for (mpfr_ptr x : { both.re(), both.im() })
    {
        if (mpfr_inf_p(x) || (mpfr_regular_p(x) && mpfr_get_exp(x) > c_top))
        {
            mpfr_set_si_2exp(x, mpfr_sgn(x), c_top, MPFR_RNDN);
        }
    }
    mpfr_sub(both.re(), both.re(), both.im(), MPFR_RNDN);
    mpfr_mul_2si(both.re(), both.re(), -unit, MPFR_RNDN);
    return std::abs(mpfr_get_d(both.re(), MPFR_RNDN));
}

template<typename T>
double partError(T value, mpfr_srcptr exact, bool skipsSubnormals)
{
    using Limits = std::numeric_limits<T>;
    const long unit = std::min<long>(lastPlace<T>(exact), Limits::max_exponent - Limits::digits);
    const bool isFlushed =
            skipsSubnormals && unit == Limits::min_exponent - Limits::digits && value == 0;
    return isFlushed ? 0 : distance(value, exact, unit);
}

} // namespace

template<typename T>
struct Oracle<T>::Exact
{
    Number value;
    //! The real part is what a normwise error is relative to.
    Number scale{ 0, 0 };
};

template<typename T>
Oracle<T>::Oracle(const Specification& specification, int count, std::uint64_t seed) :
    specification_(specification), exact_(std::make_unique<Exact[]>(count))
{
    Sampler<T> sampler(seed * 100 + static_cast<int>(specification.function));
    const Function function = specification.function;
    const bool isOnWords = function >= Function::TwoSum;
    for (int i = 0; i < count; ++i)
    {
        const Operands<T> in = operands_.emplace_back(
                isOnWords ? sampler.wordOperands(function) : sampler.complexOperands(function));
        Number z(in.a, in.b);
        Number w(in.c, in.d);
        Exact& exact = exact_[i];
        mpc_set_prec(exact.value.z,
                     isOnWords ? c_wordPrecision : std::numeric_limits<T>::digits + 40);
        (isOnWords ? evaluateWords : evaluateComplex)(function, exact.value, z, w);
        if (function == Function::Fma)
        {
            mpc_abs(exact.scale.re(), z.z, MPFR_RNDN);
            mpc_abs(exact.scale.im(), w.z, MPFR_RNDN);
            mpfr_fma(exact.scale.re(), exact.scale.re(), exact.scale.im(), exact.scale.re(),
                     MPFR_RNDN);
        }
        else
        {
            mpc_abs(exact.scale.re(), exact.value.z, MPFR_RNDN);
        }
    }
}

template<typename T>
Oracle<T>::~Oracle() = default;

template<typename T>
WorstError Oracle<T>::worstError(const std::vector<Result<T>>& results, bool skipsSubnormals) const
{
    using Limits = std::numeric_limits<T>;
    const auto errorOf = [&](Result<T> result, Exact& exact) -> double
    {
        mpfr_ptr re = exact.value.re();
        mpfr_ptr im = exact.value.im();
        if (specification_.measure == Measure::EachPart)
        {
            return std::max(partError(result.first, re, skipsSubnormals),
                            partError(result.second, im, skipsSubnormals));
        }
        long exponent = 0;
        const double scale = mpfr_get_d_2exp(&exponent, exact.scale.re(), MPFR_RNDN);
        if (specification_.measure == Measure::Words)
        {
            Number rest;
            mpfr_sub_d(rest.re(), re, static_cast<double>(result.second), MPFR_RNDN);
            const double error = distance(result.first, rest.re(), exponent - 2 * Limits::digits);
            return result.first + result.second != result.first ? c_wrong
                                                                : (error == 0 ? 0 : error / scale);
        }
        const long unit = std::max(lastPlace<T>(re), lastPlace<T>(im));
        const auto distanceOf = [&](T value, mpfr_srcptr part, long place)
        { return partError(value, part, skipsSubnormals) == 0 ? 0 : distance(value, part, place); };
        if (specification_.measure == Measure::LargerPart || exponent <= Limits::min_exponent + 1
            || scale == 0)
        {
            return std::max(distanceOf(result.first, re, unit),
                            distanceOf(result.second, im, unit));
        }
        const long place = exponent - Limits::digits;
        return std::hypot(distanceOf(result.first, re, place), distanceOf(result.second, im, place))
               / scale;
    };

    WorstError worst;
    for (std::size_t i = 0; i < operands_.size(); ++i)
    {
        const auto [a, b, c, d] = operands_[i];
        const auto isSubnormal = [](T x) { return std::fpclassify(x) == FP_SUBNORMAL; };
        if (skipsSubnormals
            && (isSubnormal(a) || isSubnormal(b) || isSubnormal(c) || isSubnormal(d)))
        {
            continue;
        }
        if (const double error = errorOf(results[i], exact_[i]); !(error <= worst.error))
        {
            std::ostringstream where;
            where << std::hexfloat << a << ' ' << b << ' ' << c << ' ' << d << " gave "
                  << results[i].first << ' ' << results[i].second;
            worst = { std::isnan(error) ? c_wrong : error, where.str() };
        }
    }
    return worst;
}

template class Oracle<float>;
template class Oracle<double>;
template class Oracle<long double>;

} // namespace gmx::mathtest
