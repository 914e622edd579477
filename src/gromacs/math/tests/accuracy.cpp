// Holds every build to the known answers, and its complex functions to their bounds.
#include <cmath>
#include <complex>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include <gmock/gmock.h>

#include "gromacs/math/tests/apply.h"
#include "gromacs/math/tests/build_test.h"
#include "testutils/reference_data.h"

namespace gmx::prim::test
{
namespace
{

//! The C library's answer, which follows Annex G.
template<typename T>
std::complex<T> fromLibrary(Function function, std::complex<T> z, std::complex<T> w)
{
    return applyToComplex(function == Function::AccurateProduct ? Function::Multiply : function, z,
                          w);
}

template<typename T>
bool agrees(T value, T expected, bool hasFreeSign)
{
    if (std::isnan(expected) || std::isnan(value))
    {
        return std::isnan(expected) && std::isnan(value);
    }
    const T error = std::abs(std::abs(value) - std::abs(expected));
    return (hasFreeSign || std::signbit(value) == std::signbit(expected))
           && (std::abs(value) == std::abs(expected)
               || error < 8 * std::numeric_limits<T>::epsilon()
                                  * std::max(std::abs(value), std::numeric_limits<T>::min()));
}

class MathTest : public BuildTest
{
protected:
    template<typename T>
    static void checkComplexBounds(int count)
    {
        for (const Specification& specification : c_complexFunctions)
        {
            // MPC is slow at the functions that follow the product and the quotient.
            const int weight = specification.function <= Function::Norm ? 4 : 1;
            checkBound(specification, Oracle<T>(specification, withEffort(count * weight), 1));
        }
    }

    template<typename T>
    static void checkSpecialValues(const Build& build)
    {
        constexpr T c_infinity = std::numeric_limits<T>::infinity();
        const std::vector<T> values = { 0,
                                        -T(0),
                                        0.5,
                                        -0.5,
                                        1,
                                        -1,
                                        2,
                                        -2,
                                        c_infinity,
                                        -c_infinity,
                                        std::numeric_limits<T>::quiet_NaN() };
        std::vector<T> withExtremes = values;
        withExtremes.insert(withExtremes.end(), { std::numeric_limits<T>::min() * 37,
                                                  std::numeric_limits<T>::max() / 3 });
        for (const auto& [function, name, bound, measure] : c_complexFunctions)
        {
            if (function == Function::Fma || function == Function::Norm
                || function == Function::Polar || function == Function::Cis
                || function == Function::Pow || function == Function::PowInteger)
            {
                continue;
            }
            const bool isBinary = function <= Function::Divide;
            const auto operands = everyPairing(
                    isBinary || build.flushesSubnormals ? values : withExtremes, isBinary);
            const auto results = evaluate(build, function, operands);
            int failures = 0;
            for (std::size_t i = 0; i < operands.size() && failures < 3; ++i)
            {
                const auto [a, b, c, d] = operands[i];
                const std::complex<T> expected = fromLibrary<T>(function, { a, b }, { c, d });
                const auto [re, im] = results[i];
                // Annex G leaves some signs open, and of a product asks only whether it is
                // infinite.
                const bool hasNan = std::isnan(a) || std::isnan(b) || std::isnan(expected.real())
                                    || std::isnan(expected.imag());
                const bool isFree = function == Function::Divide;
                const bool passes =
                        isBinary && std::isinf(abs(expected))
                                ? std::isinf(re) || std::isinf(im)
                                : agrees(re, expected.real(), hasNan || (isFree && re == 0))
                                          && agrees(im, expected.imag(),
                                                    hasNan || (isFree && im == 0));
                failures += passes ? 0 : 1;
                EXPECT_TRUE(passes) << name << " of " << a << ' ' << b << ' ' << c << ' ' << d
                                    << " gave " << re << ' ' << im << ", not " << expected;
            }
        }
    }

    template<typename T>
    static void checkExactResults(const Build& build)
    {
        std::vector<Operands<T>> divisions;
        std::vector<Result<T>> quotients;
        for (const auto [a, b, c, d] :
             everyPairing<T>({ -47, -11, -3, 0, 1, 2, 5, 7, 13, 41 }, true))
        {
            if (c != 0 || d != 0)
            {
                divisions.push_back({ a * c - b * d, a * d + b * c, c, d });
                quotients.push_back({ a, b });
            }
        }
        const auto isSame = [](Result<T> x, Result<T> y)
        { return x.first == y.first && x.second == y.second; };
        EXPECT_TRUE(std::equal(quotients.begin(), quotients.end(),
                               evaluate(build, Function::Divide, divisions).begin(), isSame));

        const std::vector<Result<T>> powers = {
            { 1, 0 }, { 0, 0 }, { 0, 2 }, { -18, 26 }, { 0, -0.5 }
        };
        const std::vector<Operands<T>> pairs = {
            { 0, 0, 0, 0 }, { 0, 0, 1.5, 1 }, { -4, 0, 0.5, 0 }, { -3, 1, 3, 0 }, { 1, 1, -2, 0 }
        };
        EXPECT_TRUE(std::equal(powers.begin(), powers.end(),
                               evaluate(build, Function::Pow, pairs).begin(), isSame));
    }
};

MDPRIM_TEST_ON_EACH_DEVICE(MathTest);

TEST_P(MathTest, GivesTheKnownAnswers)
{
    forEachBuild<float>(Function::TwoSum,
                        [](const Build& build)
                        {
                            EXPECT_THAT(build.failedCases(), testing::IsEmpty())
                                    << "These are lines of cases.h";
                        });
}

TEST_P(MathTest, ComplexFloatKeepsItsBounds)
{
    checkComplexBounds<float>(1000);
}

TEST_P(MathTest, ComplexDoubleKeepsItsBounds)
{
    checkComplexBounds<double>(500);
}

TEST_P(MathTest, SpecialValuesFollowAnnexG)
{
    forEachBuild<float>(Function::Multiply, checkSpecialValues<float>);
    forEachBuild<double>(Function::Multiply, checkSpecialValues<double>);
    forEachBuild<long double>(Function::Multiply, checkSpecialValues<long double>);
}

TEST_P(MathTest, ExactQuotientsAndPowersAreExact)
{
    forEachBuild<float>(Function::Multiply, checkExactResults<float>);
    forEachBuild<double>(Function::Multiply, checkExactResults<double>);
    forEachBuild<long double>(Function::Multiply, checkExactResults<long double>);
}

TEST_P(MathTest, PassesBaudinAndSmithsDivisions)
{
    std::ifstream file(referenceData("hard_complex_divisions.txt"));
    if (!file)
    {
        GTEST_SKIP() << "The reference data is absent";
    }
    std::vector<Operands<double>> operands;
    std::vector<Result<double>> quotients;
    for (std::string line; std::getline(file, line);)
    {
        std::istringstream words(line);
        const auto next = [&words]
        {
            std::string word;
            words >> word;
            return std::strtod(word.c_str(), nullptr);
        };
        if (next() > 0)
        {
            operands.push_back({ next(), next(), next(), next() });
            quotients.push_back({ next(), next() });
        }
    }
    ASSERT_EQ(operands.size(), 10U);
    const auto twoUlp = [](double x)
    { return 2 * (std::nextafter(std::abs(x), HUGE_VAL) - std::abs(x)); };
    forEachBuild<double>(
            Function::Divide,
            [&](const Build& build)
            {
                const auto results = evaluate(build, Function::Divide, operands);
                for (std::size_t i = 0; i < results.size() && !build.flushesSubnormals; ++i)
                {
                    EXPECT_NEAR(results[i].first, quotients[i].first, twoUlp(quotients[i].first));
                    EXPECT_NEAR(results[i].second, quotients[i].second,
                                twoUlp(quotients[i].second));
                }
            });
}

class HostMathTest : public MathTest
{};

INSTANTIATE_TEST_SUITE_P(, HostMathTest, testing::Values(Backend::Cpu), backendName);

TEST_P(HostMathTest, ComplexLongDoubleKeepsItsBounds)
{
    checkComplexBounds<long double>(40);
}

} // namespace
} // namespace gmx::prim::test
