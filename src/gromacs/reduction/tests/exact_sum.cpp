#include "gromacs/math/exact_sum.h"

#include <algorithm>
#include <complex>
#include <limits>
#include <random>

#include <gtest/gtest.h>

#include "gromacs/reduction/tests/oracle.h"

namespace gmx::prim::test
{
namespace
{

template<typename T>
ExactSum<T> sumOf(const std::vector<T>& terms)
{
    ExactSum<T> sum;
    for (const T& term : terms)
    {
        sum += term;
    }
    return sum;
}

template<typename T>
class ExactSumTest : public testing::Test
{};
using Scalars = testing::Types<float, double>;
TYPED_TEST_SUITE(ExactSumTest, Scalars, );

TYPED_TEST(ExactSumTest, RoundsOnceToEitherPrecision)
{
    for (const auto& [name, terms] : hardSums<TypeParam>())
    {
        SCOPED_TRACE(name);
        const ExactSum<TypeParam> sum = sumOf(terms);
        MDPRIM_EXPECT_SAME(sum.value(), mpfrSum<TypeParam>(terms));
        MDPRIM_EXPECT_SAME(sum.template rounded<float>(), mpfrSum<float>(terms));
        MDPRIM_EXPECT_SAME(sum.template rounded<double>(), mpfrSum<double>(terms));
    }
}

TYPED_TEST(ExactSumTest, RoundsAFewRandomTermsAtEveryExponent)
{
    using Limits = std::numeric_limits<TypeParam>;
    for (int top = Limits::min_exponent - Limits::digits; top < Limits::max_exponent; ++top)
    {
        const auto terms = randomTerms<TypeParam>(2 + (top & 3), top - (top & 63), top, top);
        MDPRIM_EXPECT_SAME(sumOf(terms).value(), mpfrSum<TypeParam>(terms));
        MDPRIM_EXPECT_SAME(sumOf(terms).template rounded<float>(), mpfrSum<float>(terms));
    }
}

TYPED_TEST(ExactSumTest, ShuffledAndSplitTermsGiveTheSameWords)
{
    std::mt19937_64 random(1);
    for (auto [name, terms] : hardSums<TypeParam>())
    {
        ExactSum<TypeParam> whole = sumOf(terms);
        std::shuffle(terms.begin(), terms.end(), random);
        std::vector<ExactSum<TypeParam>> parts(1 + random() % 9);
        for (const TypeParam term : terms)
        {
            parts[random() % parts.size()] += term;
        }
        ExactSum<TypeParam> merged;
        ExactSum<TypeParam> asIntegers;
        for (const ExactSum<TypeParam>& part : parts)
        {
            merged += part;
            std::transform(part.words(), part.words() + part.c_words, asIntegers.words(),
                           asIntegers.words(), std::plus<>());
        }
        MDPRIM_EXPECT_SAME(asIntegers.value(), whole.value()) << name;
        whole.normalize();
        merged.normalize();
        EXPECT_TRUE(std::equal(whole.words(), whole.words() + whole.c_words, merged.words()))
                << name;
    }
}

TYPED_TEST(ExactSumTest, HoldsTwoToThe62OfTheLargestTerm)
{
    const TypeParam max = std::numeric_limits<TypeParam>::max();
    ExactSum<TypeParam> up = sumOf<TypeParam>({ max });
    ExactSum<TypeParam> down = sumOf<TypeParam>({ -max });
    for (int doubling = 0; doubling < 62; ++doubling)
    {
        up += up;
        down += down;
    }
    EXPECT_EQ(up.value(), std::numeric_limits<TypeParam>::infinity());
    up += 3;
    EXPECT_EQ((up += down).value(), 3);
}

TEST(ExactSumOfVectorsTest, KeepsComponentsApart)
{
    using Value = std::complex<double>;
    static_assert(sizeof(ExactSum<Value>) == 2 * 72 * 8 && ExactSum<float>::c_words == 15);
    EXPECT_EQ(sumOf<Value>({ { 1e16, 2 }, { 1, -1e300 }, { -1e16, 1e300 } }).value(), Value(1, 2));
}

TEST(LongSumTest, AddsProductsThatNoDoubleHolds)
{
    for (int top = -1074; top < 1024; top += 37)
    {
        const auto x = randomTerms<double>(20, top - 40, top, 1);
        const auto y = randomTerms<double>(20, top - 40, top, 2);
        detail::LongSum<detail::ProductRangeOf<double>> sum = {};
        for (std::size_t i = 0; i < x.size(); ++i)
        {
            sum.ref().addProduct(x[i], y[i]);
        }
        MDPRIM_EXPECT_SAME(sum.total().rounded<double>(), mpfrDot(x, y));
        MDPRIM_EXPECT_SAME(sum.total().rounded<double>(-2 * top), mpfrDot(x, y, -2 * top));
    }
}

} // namespace
} // namespace gmx::prim::test
