/*! \internal \file
 * \brief Where an operation writes its few results, on the host or on the device.
 *
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_ARRAYS_RESULTS_H
#define MDPRIM_GPU_UTILS_ARRAYS_RESULTS_H

#include "gromacs/gpu_utils/arrays/any_array.h"
#include "gromacs/gpu_utils/stream.h"

namespace gmx::prim::detail
{

//! A table of results: one item for each segment, and one part for each quantity.
struct Results
{
    char* data;
    Index items, parts;
    Index itemStride, partStride; //!< In bytes.
    int partBytes;
    ScalarType type;
    Device device;

    template<typename T>
    MDPRIM_HOST_DEVICE T& at(Index item, Index part = 0) const
    {
        return *reinterpret_cast<T*>(data + item * itemStride + part * partStride);
    }
};

/*! \brief Addresses \p items x \p parts results of \p partBytes each in \p array.
 *
 * \throws std::invalid_argument if it has another shape, repeats an address, or is on another GPU.
 */
Results arrangeResults(const Stream& stream, const AnyArray& array, Index items, Index parts,
                       int partBytes);

//! Throws std::invalid_argument if one of \p results lies in \p input, which is called \p name.
void requireOutside(const Results& results, const char* name, const AnyArray& input);

//! Returns the table in which each \p Scalar of \p view is one result.
template<typename Scalar, typename R>
Results resultsOf(const Stream& stream, const View<R>& view, Index items, Index parts)
{
    static_assert(!std::is_const_v<R>, "Results must be writable");
    return arrangeResults(stream, arrayOf<Scalar>(view), items, parts, sizeof(Scalar));
}

//! Returns the table in which each element of \p view, of any type, is one result.
template<typename R>
Results elementResultsOf(const Stream& stream, const View<R>& view, Index items)
{
    static_assert(!std::is_const_v<R>, "Results must be writable");
    return arrangeResults(stream, wordsOf(view), items, 1, sizeof(R));
}

//! Returns what `write(view)` writes to a host view of one \p R.
template<typename R, typename Write>
R hostResult(const Write& write)
{
    R result{};
    write(viewOf(&result, 1));
    return result;
}

} // namespace gmx::prim::detail

#endif
