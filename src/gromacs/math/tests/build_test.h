/*! \internal \file
 * \brief A fixture that runs a check on every build of the library.
 */
#ifndef MDPRIM_MATH_TESTS_BUILD_TEST_H
#define MDPRIM_MATH_TESTS_BUILD_TEST_H

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <string>

#include "gromacs/math/tests/oracle.h"
#include "testutils/device_test.h"

namespace gmx::prim::test
{

using namespace mathtest;

//! Returns \p count, times MDPRIM_TEST_EFFORT where the environment sets it.
inline int withEffort(int count)
{
    const char* effort = std::getenv("MDPRIM_TEST_EFFORT");
    return effort == nullptr ? count : count * std::stoi(effort);
}

template<typename T>
std::vector<Result<T>> evaluate(const Build& build, Function function,
                                const std::vector<Operands<T>>& operands)
{
    return std::get<Evaluator<T>>(build.evaluators)(function, operands);
}

inline const Build& plainBuild()
{
    return *std::find_if(builds().begin(), builds().end(),
                         [](const Build& build) { return std::strcmp(build.name, "Plain") == 0; });
}

template<typename T>
std::vector<Operands<T>> everyPairing(const std::vector<T>& values, bool isBinary)
{
    std::vector<Operands<T>> all;
    const std::size_t n = values.size();
    for (std::size_t i = 0; i < (isBinary ? n * n * n * n : n * n); ++i)
    {
        all.push_back(
                { values[i % n], values[i / n % n], values[i / n / n % n], values[i / n / n / n] });
    }
    return all;
}

class BuildTest : public DeviceTest
{
protected:
    //! Calls \p check for each build on this test's device that has \p function for the type \p T.
    template<typename T, typename Check>
    static void forEachBuild(Function function, Check check)
    {
        for (const Build& build : builds())
        {
            if (build.isOnGpu == (GetParam() == Backend::Gpu)
                && std::get<Evaluator<T>>(build.evaluators) != nullptr
                && (build.hasComplex || function >= Function::TwoSum))
            {
                SCOPED_TRACE(testing::Message()
                             << build.name << ", " << sizeof(T) << "-byte parts");
                check(build);
            }
        }
    }

    template<typename T>
    static void checkBound(const Specification& specification, const Oracle<T>& oracle)
    {
        forEachBuild<T>(specification.function,
                        [&](const Build& build)
                        {
                            const auto results =
                                    evaluate(build, specification.function, oracle.operands());
                            const WorstError worst =
                                    oracle.worstError(results, build.flushesSubnormals);
                            EXPECT_LE(worst.error, specification.bound)
                                    << specification.name << " of " << worst.where;
                        });
    }
};

} // namespace gmx::prim::test

#endif
