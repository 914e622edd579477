// Users checkpoint the words of an ExactSum, so those of every release must read back.
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <limits>
#include <sstream>
#include <string>
#include <vector>

#include <gtest/gtest.h>
#include <mpfr.h>

#include "gromacs/math/exact_sum.h"
#include "gromacs/math/vec3.h"

namespace gmx::prim::test
{
namespace
{

struct RepeatedTerm
{
    long count;
    double value;
};

//! Returns the sum by MPFR, with bits enough for it to be exact until its one rounding.
template<typename T>
T totalOf(const std::vector<RepeatedTerm>& terms)
{
    mpfr_t total;
    mpfr_t term;
    mpfr_inits2(2300, total, term, nullptr);
    mpfr_set_zero(total, 1);
    for (const auto [count, value] : terms)
    {
        mpfr_set_d(term, value, MPFR_RNDN);
        mpfr_mul_si(term, term, count, MPFR_RNDN);
        mpfr_add(total, total, term, MPFR_RNDN);
    }
    const auto rounded = static_cast<T>(sizeof(T) == 4 ? mpfr_get_flt(total, MPFR_RNDN)
                                                       : mpfr_get_d(total, MPFR_RNDN));
    mpfr_clears(total, term, nullptr);
    return rounded;
}

template<typename T>
void expectTotal(T value, const std::vector<RepeatedTerm>& terms)
{
    const T expected = totalOf<T>(terms);
    EXPECT_TRUE(value == expected || (std::isnan(value) && std::isnan(expected)))
            << std::hexfloat << value << " is not " << expected;
}

template<typename T>
void checkStored(std::istream& line)
{
    std::vector<RepeatedTerm> terms;
    for (std::string count, value; line >> count && count != ":" && line >> value;)
    {
        terms.push_back({ std::stol(count), std::strtod(value.c_str(), nullptr) });
    }
    const std::vector<std::int64_t> words(std::istream_iterator<std::int64_t>(line), {});
    ASSERT_EQ(words.size(), std::size_t{ ExactSum<T>::c_words });
    ExactSum<T> stored;
    std::copy(words.begin(), words.end(), stored.words());
    expectTotal(stored.value(), terms);
    expectTotal(stored.template rounded<double>(), terms);

    // A vector's words are those of its components in turn.
    ExactSum<Vec3<T>> vector;
    std::copy(words.begin(), words.end(), vector.words() + words.size());
    expectTotal(vector.value()[1], terms);

    // Taking off what was read brings each further word's worth of digits into sight.
    ExactSum<T> sum = stored;
    std::vector<RepeatedTerm> all = terms;
    for (int i = 0; i < 4 && std::isfinite(sum.value()); ++i)
    {
        all.push_back({ 1, -sum.value() });
        sum += -sum.value();
        expectTotal(sum.value(), all);
    }

    sum = stored;
    all = terms;
    all.push_back({ 3000, -std::numeric_limits<T>::max() });
    for (int i = 0; i < 3000; ++i)
    {
        sum += -std::numeric_limits<T>::max();
    }
    expectTotal(sum.value(), all);

    sum = ExactSum<T>();
    ((sum += T(0.3)) += stored) += stored;
    sum.normalize();
    all = terms;
    all.insert(all.end(), terms.begin(), terms.end());
    all.push_back({ 1, T(0.3) });
    expectTotal(sum.value(), all);
}

TEST(ExactSumTest, StoredWordsReadBackAndAddOn)
{
    std::ifstream file(MDPRIM_STORED_SUMS);
    int count = 0;
    for (std::string text; std::getline(file, text);)
    {
        std::istringstream line(text);
        std::string type;
        std::string name;
        if (line >> type >> name && type != "#")
        {
            SCOPED_TRACE(testing::Message() << type << ' ' << name);
            (type == "float" ? checkStored<float> : checkStored<double>)(line);
            ++count;
        }
    }
    EXPECT_GE(count, 34);
}

} // namespace
} // namespace gmx::prim::test
