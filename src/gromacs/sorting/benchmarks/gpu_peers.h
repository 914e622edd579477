/*! \internal \file
 * \brief The same jobs on CUB. Each function returns a call that owns its temporary memory.
 */
#ifndef MDPRIM_SORTING_BENCHMARKS_GPU_PEERS_H
#define MDPRIM_SORTING_BENCHMARKS_GPU_PEERS_H

#include <cstdint>
#include <functional>

#include "gromacs/gpu_utils/stream.h"
#include "gromacs/gpu_utils/view.h"

namespace gmx::prim::test
{

//! It does not look for overflow.
template<typename Offset>
std::function<void()> cubScan(const Stream& stream, View<const int> counts, Offset* offsets);

std::function<void()> cubSelect(const Stream& stream, View<const std::uint8_t> flags, int* indices,
                                int* count);

//! It checks the keys, sorts only the bits of \p keyCount, and finds \p starts unless that is null.
template<typename Key>
std::function<void()> cubSort(const Stream& stream, View<const Key> keys, Index keyCount,
                              int* order, int* starts);

} // namespace gmx::prim::test

#endif
