/*! \internal \file
 * \brief A hash of 64 bits.
 */
#ifndef MDPRIM_PROGRAMS_LJ_MIXED_BITS_H
#define MDPRIM_PROGRAMS_LJ_MIXED_BITS_H

#include <cstdint>

namespace gmx::prim::lj
{

//! The step of SplitMix64, in which each bit of \p bits reaches each bit of the result.
constexpr std::uint64_t mixedBits(std::uint64_t bits)
{
    bits += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30U) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27U) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31U;
}

} // namespace gmx::prim::lj

#endif
