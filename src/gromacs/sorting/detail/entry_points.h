/*! \internal \file
 * \brief Where the module's templates end and its compiled code starts.
 *
 * \ingroup module_sorting
 */
#ifndef MDPRIM_SORTING_DETAIL_ENTRY_POINTS_H
#define MDPRIM_SORTING_DETAIL_ENTRY_POINTS_H

#include <cstdint>
#include <optional>
#include <type_traits>

#include "gromacs/gpu_utils/arrays/adapter.h"
#include "gromacs/gpu_utils/arrays/any_array.h"
#include "gromacs/gpu_utils/stream.h"

namespace gmx::prim::detail
{

//! Describes an input, with bools as bytes.
template<typename T>
AnyArray integersIn(const View<T>& view)
{
    static_assert(std::is_integral_v<T> && sizeof(T) <= 8,
                  "Counts, keys and flags must be integers or bools");
    return arrayOf<std::conditional_t<c_isTaggedInteger<T>, T, std::uint8_t>>(view);
}

//! Describes an output.
template<typename T>
AnyArray positionsIn(const View<T>& view)
{
    static_assert(!std::is_const_v<T>, "Results must be writable");
    static_assert(c_isTaggedInteger<T> && sizeof(T) >= 4,
                  "Offsets, indices and their number must be integers of 32 or 64 bits");
    return arrayOf<std::conditional_t<c_isTaggedInteger<T>, T, Index>>(view);
}

void scanIntegers(const Stream& stream, const AnyArray& counts, const AnyArray& offsets);

void sortIntegers(const Stream& stream, const AnyArray& keys, std::optional<Index> keyCount,
                  const AnyArray& order, const std::optional<AnyArray>& starts);

void selectFlagged(const Stream& stream, const AnyArray& flags, const AnyArray& indices,
                   const AnyArray& count);

} // namespace gmx::prim::detail

#endif
