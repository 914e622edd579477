/*! \internal \file
 * \brief Dense numbers on the host, on their way into and out of a message.
 *
 * \ingroup module_reduction
 */
#ifndef MDPRIM_REDUCTION_MPI_SUMMED_NUMBERS_H
#define MDPRIM_REDUCTION_MPI_SUMMED_NUMBERS_H

#include <cstdint>

#include "gromacs/gpu_utils/layout.h"
#include "gromacs/reduction/mpi/digit_window.h"

namespace gmx::prim::detail
{

struct SummedNumbers
{
    void* data;
    Index count;
    ScalarType type;

    //! Returns up to \p most numbers from \p first.
    SummedNumbers part(Index first, Index most) const;

    DigitWindow whole() const;
    //! Returns the \p digits in which nearly all sums lie; eight reach from 2^-178 to 2^78.
    DigitWindow usual(int digits) const;

    //! Does packNumber() for each, and returns whether all fit.
    bool pack(DigitWindow window, std::int64_t* words) const;
    //! Does unpackNumber() for each, and returns whether all fit.
    bool unpack(const std::int64_t* words, DigitWindow window) const;
};

} // namespace gmx::prim::detail

#endif
