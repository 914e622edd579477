/*! \internal \file
 * \brief The libraries that Complex is measured beside.
 */
#ifndef MDPRIM_MATH_BENCHMARKS_PEERS_H
#define MDPRIM_MATH_BENCHMARKS_PEERS_H

#include "gromacs/math/tests/functions.h"

namespace gmx::mathtest
{

enum class Library
{
    Mdprim,
    CudaStd,
    Thrust
};

//! Whether the peers have \p function at all.
constexpr bool peersHave(Function function)
{
    return function != Function::AccurateProduct && function != Function::Fma
           && function != Function::Cis;
}

inline constexpr int c_blockSize = 256;

/*! \brief Launches a kernel in which each thread sums \p repeats results, nudging its operands.
 *
 * The arrays are on the device, and \p count is a multiple of the block size. One repeat gives the
 * plain result.
 */
template<typename T>
void launchRepeated(Library library, Function function, const Operands<T>* operands,
                    Result<T>* results, int count, int repeats);

} // namespace gmx::mathtest

#endif
