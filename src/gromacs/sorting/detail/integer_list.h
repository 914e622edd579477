/*! \internal \file
 * \brief An array of this module, once it has been checked.
 */
#ifndef MDPRIM_SORTING_DETAIL_INTEGER_LIST_H
#define MDPRIM_SORTING_DETAIL_INTEGER_LIST_H

#include <cstdint>

#include "gromacs/gpu_utils/arrays/scalar_type.h"
#include "gromacs/gpu_utils/layout.h"

namespace gmx::prim::detail
{

//! Evenly spaced integers of any type.
struct IntegerList
{
    void* data = nullptr;
    Index size = 0;
    Index stride = 1;
    ScalarType type = ScalarType::UInt32;

    MDPRIM_HOST_DEVICE bool isSigned() const { return type < ScalarType::UInt8; }
    MDPRIM_HOST_DEVICE bool isWide() const
    {
        return type == ScalarType::Int64 || type == ScalarType::UInt64;
    }

    //! \p T has the width of the list's type.
    template<typename T>
    MDPRIM_HOST_DEVICE T& at(Index i) const
    {
        return static_cast<T*>(data)[i * stride];
    }

    //! Returns the list as a plain array of \p T, or null if it has gaps or another width.
    template<typename T>
    T* denseAs() const
    {
        return stride == 1 && sizeOf(type) == sizeof(T) ? static_cast<T*>(data) : nullptr;
    }

    //! For an output, which has 32 or 64 bits.
    MDPRIM_HOST_DEVICE void set(Index i, std::uint64_t value) const
    {
        if (isWide())
        {
            at<std::uint64_t>(i) = value;
        }
        else
        {
            at<std::uint32_t>(i) = static_cast<std::uint32_t>(value);
        }
    }
};

} // namespace gmx::prim::detail

#endif
