// Double words and strict vectors: right by an independent measure, and alike in every build.
#include <cmath>
#include <random>

#include "gromacs/math/exact_sum.h"
#include "gromacs/math/tests/apply.h"
#include "gromacs/math/tests/build_test.h"

namespace gmx::prim::test
{
namespace
{

//! Whether the two are one number with one sign, or both NaN.
template<typename T>
bool isSame(T a, T b)
{
    return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

//! Returns \p x by way of memory, so that it fuses with nothing.
template<typename T>
T stored(T x)
{
    const volatile T rounded = x;
    return rounded;
}

template<typename T>
Result<T> byHand(Function function, const Operands<T>& in)
{
    const auto [a, b, c, d] = in;
    const auto dot = [](T ux, T vx, T uy, T vy, T uz, T vz)
    { return stored(ux * vx) + stored(uy * vy) + stored(uz * vz); };
    const T length = std::sqrt(dot(a, a, b, b, c, c));
    ExactSum<T> error;
    switch (function)
    {
        case Function::SumOfProducts:
            ((error += stored(a * b)) += c) += -(stored(a * b) + c);
            return { error.value(), stored(a * c) - stored(b * d) };
        case Function::Kick: return { b + stored(d * c), stored(a * b) + c };
        case Function::Dot: return { dot(a, d, b, c, c, a), dot(a, a, b, b, c, c) };
        case Function::Cross:
            return { stored(b * a) - stored(c * c), stored(a * c) - stored(b * d) };
        case Function::UnitVector: return { b / length, length };
        default: return { dot(a, d, b, c, c, a), dot(d, d, c, c, a, a) };
    }
}

class SameBitsTest : public BuildTest
{
protected:
    template<typename T>
    static void expectEverywhere(Function function, const std::vector<Operands<T>>& operands,
                                 const std::vector<Result<T>>& expected, bool hasSubnormals = false)
    {
        forEachBuild<T>(function,
                        [&](const Build& build)
                        {
                            const auto results = evaluate(build, function, operands);
                            for (std::size_t i = 0;
                                 i < results.size() && !(hasSubnormals && build.flushesSubnormals);
                                 ++i)
                            {
                                const auto [a, b, c, d] = operands[i];
                                ASSERT_TRUE(isSame(results[i].first, expected[i].first)
                                            && isSame(results[i].second, expected[i].second))
                                        << "Function " << int(function) << std::hexfloat << " of "
                                        << a << ' ' << b << ' ' << c << ' ' << d << " gave "
                                        << results[i].first << ' ' << results[i].second << ", not "
                                        << expected[i].first << ' ' << expected[i].second;
                            }
                        });
    }

    template<typename T>
    static void checkWords()
    {
        for (const Specification& specification : c_wordFunctions)
        {
            const Function function = specification.function;
            const Oracle<T> oracle(specification, withEffort(5000), 1);
            const auto expected = evaluate(plainBuild(), function, oracle.operands());
            const WorstError worst = oracle.worstError(expected, false);
            EXPECT_LE(worst.error, specification.bound)
                    << specification.name << " of " << worst.where;
            // The series of these two reach subnormal terms, and the low word of a small power too.
            const bool hasSubnormals = function >= Function::WordsExp;
            expectEverywhere(function, oracle.operands(), expected, hasSubnormals);
            if (hasSubnormals)
            {
                checkBound(specification, oracle);
            }
        }
    }

    //! With no low words, the high word of a result is the hardware's result.
    template<typename T>
    static void checkSpecialWords()
    {
        using Limits = std::numeric_limits<T>;
        std::vector<Operands<T>> operands;
        for (const auto [a, b, c, d] :
             everyPairing<T>({ 0, -T(0), 1, -1, 3, T(-0.25), Limits::max(), -Limits::max(),
                               Limits::min(), -Limits::denorm_min(), Limits::infinity(),
                               -Limits::infinity(), Limits::quiet_NaN() },
                             false))
        {
            operands.push_back({ a, 0, b, 0 });
            operands.push_back({ a, -T(0), b, -T(0) });
        }
        const auto check = [&](std::initializer_list<Function> functions, auto operation)
        {
            for (const Function function : functions)
            {
                const auto results = evaluate(plainBuild(), function, operands);
                expectEverywhere(function, operands, results, true);
                for (std::size_t i = 0; i < results.size(); ++i)
                {
                    const auto [high, low] = results[i];
                    ASSERT_TRUE(isSame(high, operation(operands[i].a, operands[i].c))
                                && (std::isfinite(high) || low == 0))
                            << "Function " << int(function) << " of " << operands[i].a << ' '
                            << operands[i].c << " gave " << high << ' ' << low;
                }
            }
        };
        check({ Function::WordsPlusWord, Function::WordsPlusWords, Function::WordsIntoWord,
                Function::VectorPlusWords },
              std::plus<T>());
        check({ Function::WordsMinusWords, Function::VectorMinusWord }, std::minus<T>());
        check({ Function::WordsTimesWord, Function::WordsTimesWords }, std::multiplies<T>());
        check({ Function::WordsOverWord, Function::WordOverWords, Function::WordsOverWords },
              std::divides<T>());
        check({ Function::WordsFloor }, [](T x, T) { return std::floor(x); });
    }

    template<typename T>
    static void checkVectorsOfWords()
    {
        const Oracle<T> oracle(c_wordFunctions[3], 5000, 1);
        const auto check = [&](Function ofVectors, Function ofWords, auto change)
        {
            std::vector<Operands<T>> changed = oracle.operands();
            std::for_each(changed.begin(), changed.end(), change);
            expectEverywhere(ofVectors, oracle.operands(),
                             evaluate(plainBuild(), ofWords, changed));
        };
        check(Function::VectorPlusWords, Function::WordsPlusWords, [](Operands<T>&) {});
        check(Function::VectorMinusWord, Function::WordsPlusWord,
              [](Operands<T>& in) { in.c = -in.c; });
        check(Function::Drift, Function::WordsPlusWord, [](Operands<T>& in) { in.c *= in.c; });
    }

    template<typename T>
    static void checkStrictVectors()
    {
        std::mt19937_64 random(1);
        std::uniform_real_distribution<T> part(-4, 4);
        std::vector<Operands<T>> operands(1001);
        std::generate(
                operands.begin(), operands.end(), [&]
                { return Operands<T>{ part(random), part(random), part(random), part(random) }; });
        for (const Function function :
             { Function::SumOfProducts, Function::Kick, Function::Dot, Function::Cross,
               Function::UnitVector, Function::MatrixProduct })
        {
            std::vector<Result<T>> expected;
            for (const Operands<T>& in : operands)
            {
                expected.push_back(byHand(function, in));
            }
            expectEverywhere(function, operands, expected);
        }
    }

    template<typename T>
    static void checkPeriodicDifferences()
    {
        constexpr DoubleWord<T> c_edge = testedEdge<T>();
        constexpr T c_u = std::numeric_limits<T>::epsilon() / 2;
        std::mt19937_64 random(1);
        const auto part = [&] { return std::uniform_real_distribution<T>(-1, 1)(random); };
        std::vector<Operands<T>> operands;
        std::vector<T> images;
        for (int i = 0; i < withEffort(5000); ++i)
        {
            // Close pairs and far ones, near the origin or not, from one box to a million apart.
            images.push_back(std::round(std::ldexp(part(), i % 2 == 0 ? 1 : i % 21)));
            const DoubleWord<T> b = DoubleWord<T>(std::ldexp(part(), i % 19 - 9)) / T(3);
            const DoubleWord<T> a = b + c_edge * images.back() + std::ldexp(part(), -(i % 23)) / 2;
            operands.push_back({ a.high(), a.low(), b.high(), b.low() });
        }
        const auto results = evaluate(plainBuild(), Function::PeriodicDifference, operands);
        expectEverywhere(Function::PeriodicDifference, operands, results);
        for (std::size_t i = 0; i < results.size(); ++i)
        {
            const auto [a, b, c, d] = operands[i];
            const auto [forth, back] = results[i];
            ExactSum<T> error;
            ((((error += a) += b) += -c) += -d) += back;
            for (const T word : { c_edge.high(), c_edge.low() })
            {
                const T product = stored(images[i] * word);
                (error += -product) += std::fma(-images[i], word, product);
            }
            ASSERT_EQ(forth, -back);
            ASSERT_LE(std::abs(error.value()),
                      2 * c_u * std::abs(forth)
                              + 12 * c_u * c_u * std::max(std::abs(a), std::abs(c)))
                    << i;
        }
    }
};

MDPRIM_TEST_ON_EACH_DEVICE(SameBitsTest);

TEST_P(SameBitsTest, DoubleWordsKeepTheirBoundsAndTheirBits)
{
    checkWords<float>();
    checkWords<double>();
}

TEST_P(SameBitsTest, ZerosInfinitiesAndTheRangesEndsFollowIeee)
{
    checkSpecialWords<float>();
    checkSpecialWords<double>();
}

TEST_P(SameBitsTest, VectorsOfWordsAddAsTheirComponentsDo)
{
    checkVectorsOfWords<float>();
    checkVectorsOfWords<double>();
}

TEST_P(SameBitsTest, StrictVectorsRoundEachStep)
{
    checkStrictVectors<float>();
    checkStrictVectors<double>();
}

TEST_P(SameBitsTest, PeriodicDifferencesKeepTheLowWordsAndAreAntisymmetric)
{
    checkPeriodicDifferences<float>();
    checkPeriodicDifferences<double>();
}

} // namespace
} // namespace gmx::prim::test
