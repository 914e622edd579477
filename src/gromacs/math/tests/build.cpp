// Registers the library as the host compiler builds it with this object's flags.
#include <utility>

#include "gromacs/math/tests/apply.h"
#include "gromacs/math/tests/cases.h"

#ifdef __SSE__
#    include <xmmintrin.h>
#endif

#define MDPRIM_QUOTE(name) #name
#define MDPRIM_NAME_OF(macro) MDPRIM_QUOTE(macro)

namespace gmx::prim::test
{
namespace
{

#if defined(__FAST_MATH__) && (defined(__SSE__) || defined(__aarch64__))
constexpr bool c_flushes = true;

//! Flushes subnormals while it lives, as a program that is linked with fast-math does.
class FloatingPointMode
{
public:
#    ifdef __SSE__
    FloatingPointMode() { _mm_setcsr(_mm_getcsr() | c_flush); }
    ~FloatingPointMode() { _mm_setcsr(_mm_getcsr() & ~c_flush); }

private:
    static constexpr unsigned c_flush = 0x8040U;
#    else
    FloatingPointMode()
    {
        asm volatile("mrs %0, fpcr" : "=r"(saved_));
        asm volatile("msr fpcr, %0" : : "r"(saved_ | 1U << 24U) : "memory");
    }
    ~FloatingPointMode() { asm volatile("msr fpcr, %0" : : "r"(saved_) : "memory"); }

private:
    std::uint64_t saved_ = 0;
#    endif
};
#else
constexpr bool c_flushes = false;

struct FloatingPointMode
{};
#endif

#ifdef MDPRIM_TEST_COMPLEX
constexpr bool c_hasComplex = true;
#else
constexpr bool c_hasComplex = false;
#endif

// As in an engine that turns on a processor's instructions, or fast-math, for one function alone.
#ifndef MDPRIM_TEST_ATTRIBUTE
#    define MDPRIM_TEST_ATTRIBUTE
#endif

//! A loop of its own for each strict function, so that those that can vectorise do.
template<int Strict, typename T>
MDPRIM_TEST_ATTRIBUTE void evaluateStrictly(const Operands<T>* operands, Result<T>* results,
                                            std::size_t count)
{
    for (std::size_t i = 0; i < count; ++i)
    {
        const Result<T> result =
                applyStrictly(Function(int(Function::TwoSum) + Strict), operands[i]);
        results[i].first = result.first;
        results[i].second = result.second;
    }
}

template<typename T, int... Strict>
auto strictLoop(Function function, std::integer_sequence<int, Strict...> /*all*/)
{
    return std::array{ evaluateStrictly<Strict, T>... }.at(int(function) - int(Function::TwoSum));
}

template<typename T>
std::vector<Result<T>> evaluate(Function function, const std::vector<Operands<T>>& operands)
{
    [[maybe_unused]] const FloatingPointMode mode;
    std::vector<Result<T>> results(operands.size());
    if constexpr (sizeof(T) <= sizeof(double))
    {
        if (function >= Function::TwoSum)
        {
            using All = std::make_integer_sequence<int, int(Function::End) - int(Function::TwoSum)>;
            strictLoop<T>(function, All())(operands.data(), results.data(), operands.size());
            return results;
        }
    }
    if constexpr (c_hasComplex && sizeof(T) > 0)
    {
        for (std::size_t i = 0; i < operands.size(); ++i)
        {
            results[i] = applyToOwnComplex(function, operands[i]);
        }
    }
    return results;
}

std::vector<int> failedCases()
{
    [[maybe_unused]] const FloatingPointMode mode;
    const Failures failures = checkCases<c_hasComplex>();
    return { failures.lines, failures.lines + failures.count };
}

[[maybe_unused]] const mathtest::Build& c_build = mathtest::builds().emplace_back(
        mathtest::Build{ MDPRIM_NAME_OF(MDPRIM_TEST_BUILD),
                         false,
                         c_flushes,
                         c_hasComplex,
                         { evaluate<float>, evaluate<double>, evaluate<long double> },
                         failedCases });

} // namespace
} // namespace gmx::prim::test
