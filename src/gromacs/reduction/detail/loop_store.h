/*! \internal \file
 * \brief Types for what a loop over a user's functor writes.
 *
 * \ingroup module_reduction
 */
#ifndef MDPRIM_REDUCTION_DETAIL_LOOP_STORE_H
#define MDPRIM_REDUCTION_DETAIL_LOOP_STORE_H

#include <cstdint>
#include <type_traits>

namespace gmx::prim::detail
{

// The compiler cannot compare a gather's addresses before a loop, so it vectorises one only if it
// knows that the loop's stores do not reach them. No user's array has these types.
enum class Stored32 : std::uint32_t
{
};
enum class Stored64 : std::uint64_t
{
};

//! Holds the bits of a \p T.
template<typename T>
using StoredBits = std::conditional_t<sizeof(T) == 4, Stored32, Stored64>;

} // namespace gmx::prim::detail

#endif
