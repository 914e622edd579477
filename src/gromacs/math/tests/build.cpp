// Registers the library as the host compiler builds it with this object's flags.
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

#if defined(__FAST_MATH__) && defined(__SSE__)
constexpr bool c_flushes = true;

//! Flushes subnormals while it lives, as a program that is linked with fast-math does.
class FloatingPointMode
{
public:
    FloatingPointMode() { _mm_setcsr(saved_ | 0x8040U); }
    ~FloatingPointMode() { _mm_setcsr(saved_); }

private:
    unsigned saved_ = _mm_getcsr();
};
#else
constexpr bool c_flushes = false;

struct FloatingPointMode
{};
#endif

template<typename T>
std::vector<Result<T>> evaluate(Function function, const std::vector<Operands<T>>& operands)
{
    [[maybe_unused]] const FloatingPointMode mode;
    std::vector<Result<T>> results(operands.size());
    for (std::size_t i = 0; i < operands.size(); ++i)
    {
        results[i] = apply(function, operands[i]);
    }
    return results;
}

std::vector<int> failedCases()
{
    [[maybe_unused]] const FloatingPointMode mode;
    const Failures failures = checkCases();
    return { failures.lines, failures.lines + failures.count };
}

[[maybe_unused]] const mathtest::Build& c_build = mathtest::builds().emplace_back(
        mathtest::Build{ MDPRIM_NAME_OF(MDPRIM_TEST_BUILD),
                         false,
                         c_flushes,
                         { evaluate<float>, evaluate<double>, evaluate<long double> },
                         failedCases });

} // namespace
} // namespace gmx::prim::test
