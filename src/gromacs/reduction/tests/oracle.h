/*! \internal \file
 * \brief Sums by MPFR, and terms that are hard to sum.
 */
#ifndef MDPRIM_REDUCTION_TESTS_ORACLE_H
#define MDPRIM_REDUCTION_TESTS_ORACLE_H

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace gmx::prim::test
{

//! Returns MPFR's sum of every \p step-th term from \p first, rounded once to \p Result.
template<typename Result, typename T>
Result mpfrSum(const std::vector<T>& terms, std::size_t first = 0, std::size_t step = 1);

//! Returns MPFR's sum of the exact products, times 2^scale, rounded once.
double mpfrDot(const std::vector<double>& x, const std::vector<double>& y, int scale = 0);

//! Returns \p value as text that tells all numbers apart, zeros too, and makes each NaN the same.
std::string exactText(double value);

//! Returns terms of random sign and digits, with exponents from \p lowest to \p highest.
template<typename T>
std::vector<T> randomTerms(std::size_t count, int lowest, int highest, std::uint64_t seed);

//! Returns shuffled terms whose magnitudes total about \p condition times their sum.
template<typename T>
std::vector<T> cancellingTerms(std::size_t count, double condition, std::uint64_t seed);

//! Returns stretches of terms, each with a range of exponents of its own, among zeros and strays.
template<typename T>
std::vector<T> driftingTerms(std::size_t count, int lowest, int highest, std::uint64_t seed);

template<typename T>
struct HardSum
{
    std::string name;
    std::vector<T> terms;
};

//! Returns ties, subnormals, overflows, special values, wide ranges and heavy cancellation.
template<typename T>
const std::vector<HardSum<T>>& hardSums();

} // namespace gmx::prim::test

//! Expects the same number, with the same sign of zero, or two NaNs.
#define MDPRIM_EXPECT_SAME(actual, expected)                                                       \
    EXPECT_EQ(gmx::prim::test::exactText(actual), gmx::prim::test::exactText(expected))

#endif
