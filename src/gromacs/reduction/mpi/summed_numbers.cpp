#include "gromacs/reduction/mpi/summed_numbers.h"

#include <algorithm>

#include "gromacs/gpu_utils/cpu/float_mode.h"
#include "gromacs/reduction/mpi/rank_values.h"

namespace gmx::prim::detail
{
namespace
{

//! Returns whether `visit(number, index)` held for all.
template<typename Visit>
bool visitEach(const SummedNumbers& numbers, const Visit& visit)
{
    return visitType<RankSummedTypes>(numbers.type,
                                      [&](const auto& type)
                                      {
                                          auto* const first =
                                                  static_cast<Plain<decltype(type)>*>(numbers.data);
                                          bool all = true;
                                          for (Index i = 0; i < numbers.count; ++i)
                                          {
                                              all &= visit(first[i], i);
                                          }
                                          return all;
                                      });
}

} // namespace

SummedNumbers SummedNumbers::part(Index first, Index most) const
{
    return { static_cast<char*>(data) + first * sizeOf(type), std::min(most, count - first), type };
}

DigitWindow SummedNumbers::whole() const
{
    return visitType<RankSummedTypes>(type, [](const auto& number)
                                      { return wholeWindow<Plain<decltype(number)>>(); });
}

DigitWindow SummedNumbers::usual(int digits) const
{
    const DigitWindow all = whole();
    if (digits >= all.end - c_firstDigitWord)
    {
        return all;
    }
    const int lowestExponent = all.end == RangeOf<float>::c_words ? c_lowestExponentOf<float>
                                                                  : c_lowestExponentOf<double>;
    const int pastUnits = -lowestExponent / c_digitBits + 1;
    const int first = c_firstDigitWord + std::max(0, pastUnits + digits / 4 - digits);
    return { first, first + digits };
}

bool SummedNumbers::pack(DigitWindow window, std::int64_t* words) const
{
    return visitEach(*this, [&](auto& number, Index i)
                     { return packNumber(number, window, words + i * window.width()); });
}

bool SummedNumbers::unpack(const std::int64_t* words, DigitWindow window) const
{
    const DefaultFloatMode mode;
    return visitEach(*this, [&](auto& number, Index i)
                     { return unpackNumber(words + i * window.width(), window, number); });
}

} // namespace gmx::prim::detail
