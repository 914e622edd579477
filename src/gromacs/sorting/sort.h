/*! \libinternal \file
 * \brief Finds the order of integer keys, such as the cells of atoms.
 *
 * Each form sets `order[p]` to the index of the key that comes p-th. Equal keys keep their order,
 * and the keys stay as they are. `order` and `starts` hold 32- or 64-bit integers.
 *
 * A key outside its stated range throws std::out_of_range, on a GPU at the stream's next wait.
 * `order` is then still a permutation, and `starts` still rises from 0 to the number of keys.
 * 2^31 keys or more throw std::length_error.
 *
 * \inlibraryapi
 * \ingroup module_sorting
 */
#ifndef MDPRIM_SORTING_SORT_H
#define MDPRIM_SORTING_SORT_H

#include <optional>

#include "gromacs/sorting/detail/entry_points.h"

namespace gmx::prim
{

/*! \brief Sorts keys in [0, keyCount), and finds where each key's elements start.
 *
 * \p starts has `keyCount + 1` elements, at most 2^31. Those with key k come at the places
 * `[starts[k], starts[k + 1])` of \p order.
 */
template<typename Keys, typename Order, typename Starts>
void sortByKey(const Stream& stream, const Keys& keys, Index keyCount, Order&& order,
               Starts&& starts)
{
    detail::sortIntegers(stream, detail::integersIn(detail::asView(keys)), keyCount,
                         detail::positionsIn(detail::asView(order)),
                         detail::positionsIn(detail::asView(starts)));
}

//! Sorts keys in [0, keyCount). The time grows with the bits of \p keyCount, not with its value.
template<typename Keys, typename Order>
void sortByKey(const Stream& stream, const Keys& keys, Index keyCount, Order&& order)
{
    detail::sortIntegers(stream, detail::integersIn(detail::asView(keys)), keyCount,
                         detail::positionsIn(detail::asView(order)), std::nullopt);
}

//! Sorts keys of any value, negative ones included.
template<typename Keys, typename Order>
void sortByKey(const Stream& stream, const Keys& keys, Order&& order)
{
    detail::sortIntegers(stream, detail::integersIn(detail::asView(keys)), std::nullopt,
                         detail::positionsIn(detail::asView(order)), std::nullopt);
}

} // namespace gmx::prim

#endif
