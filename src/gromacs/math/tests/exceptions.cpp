// Debug builds of engines trap FE_INVALID, FE_DIVBYZERO and FE_OVERFLOW.
#include <cfenv>
#include <cmath>

#include "gromacs/math/tests/build_test.h"

namespace gmx::prim::test
{
namespace
{

constexpr int c_trapped = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;

//! Returns the exceptions that finite operands may raise on their way to \p result.
template<typename T>
int deservedBy(Result<T> result)
{
    const bool hasNan = std::isnan(result.first) || std::isnan(result.second);
    const bool hasInfinity = std::isinf(result.first) || std::isinf(result.second);
    return hasNan ? c_trapped : (hasInfinity ? FE_DIVBYZERO | FE_OVERFLOW : 0);
}

class ExceptionTest : public BuildTest
{
protected:
    //! Checks the flags of each operand alone, and then runs the harmless ones under the traps.
    template<typename T>
    static void check(Function function, const std::vector<Operands<T>>& operands)
    {
        forEachBuild<T>(function,
                        [&](const Build& build)
                        {
                            std::vector<Operands<T>> harmless;
                            for (const Operands<T>& in : operands)
                            {
                                std::feclearexcept(c_trapped);
                                const Result<T> result = evaluate<T>(build, function, { in })[0];
                                const int raised = std::fetestexcept(c_trapped);
                                ASSERT_EQ(raised & ~deservedBy(result), 0)
                                        << "Function " << int(function) << " of " << in.a << ' '
                                        << in.b << ' ' << in.c << ' ' << in.d << " gave "
                                        << result.first << ' ' << result.second;
                                if (raised == 0)
                                {
                                    harmless.push_back(in);
                                }
                            }
                            ASSERT_FALSE(harmless.empty());
                            std::feclearexcept(c_trapped);
#ifdef __GLIBC__
                            feenableexcept(c_trapped);
#endif
                            evaluate(build, function, harmless);
#ifdef __GLIBC__
                            fedisableexcept(c_trapped);
#endif
                            EXPECT_EQ(std::fetestexcept(c_trapped), 0)
                                    << "Function " << int(function);
                        });
    }

    template<typename T>
    static std::vector<T> extremes()
    {
        using Limits = std::numeric_limits<T>;
        const T root = std::sqrt(Limits::max());
        return { 0,
                 1,
                 T(-0.75),
                 3,
                 Limits::min() / 64,
                 -1 / root / 256,
                 root * T(1.09),
                 root / T(-2.3),
                 Limits::max() * T(0.6),
                 -Limits::max() };
    }

    template<typename T>
    static void checkComplex(int count)
    {
        for (const Specification& specification : c_complexFunctions)
        {
            const Function function = specification.function;
            const bool isBinary = function <= Function::Divide || function == Function::Pow;
            auto operands = everyPairing(extremes<T>(), isBinary);
            for (std::size_t i = 0; function == Function::PowInteger && i < 700; ++i)
            {
                operands.push_back({ operands[i % 100].a, operands[i % 100].b, T(i % 7) - 3, 0 });
            }
            const Oracle<T> drawn(specification, withEffort(count), 3);
            operands.insert(operands.end(), drawn.operands().begin(), drawn.operands().end());
            check(function, operands);
        }
    }

    template<typename T>
    static void checkWords()
    {
        using Limits = std::numeric_limits<T>;
        std::vector<T> highs = extremes<T>();
        const T half = std::ldexp(T(1), Limits::max_exponent - Limits::digits - 1);
        highs.insert(highs.end(), { half, -half, 3 * half, 1 + Limits::epsilon(),
                                    Limits::infinity(), -Limits::infinity() });
        std::vector<Operands<T>> operands;
        for (const auto [a, b, c, d] : everyPairing(highs, false))
        {
            for (const T share : { T(0), Limits::epsilon() / -4, Limits::epsilon() / 4 })
            {
                operands.push_back(
                        { a, std::isinf(a) ? 0 : a * share, b, std::isinf(b) ? 0 : b * share });
            }
        }
        for (const Specification& specification : c_wordFunctions)
        {
            const bool takesAny = specification.function > Function::TwoProduct
                                  && !takesInteger(specification.function);
            check(specification.function,
                  takesAny ? operands : Oracle<T>(specification, 200, 3).operands());
        }
        check(Function::VectorPlusWords, operands);
        check(Function::VectorMinusWord, operands);
        check(Function::UnitVector, everyPairing(extremes<T>(), true));
    }
};

INSTANTIATE_TEST_SUITE_P(, ExceptionTest, testing::Values(Backend::Cpu), backendName);

TEST_P(ExceptionTest, ComplexFunctionsRaiseOnlyWhatTheirResultsShow)
{
    checkComplex<float>(300);
    checkComplex<double>(300);
    checkComplex<long double>(10);
}

TEST_P(ExceptionTest, DoubleWordsAndLengthsRaiseOnlyWhatTheirResultsShow)
{
    checkWords<float>();
    checkWords<double>();
}

} // namespace
} // namespace gmx::prim::test
