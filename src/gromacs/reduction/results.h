/*! \internal \file
 * \brief Where a reduction writes, and in which form.
 */
#ifndef MDPRIM_REDUCTION_RESULTS_H
#define MDPRIM_REDUCTION_RESULTS_H

#include <cstdint>
#include <type_traits>

#include "gromacs/gpu_utils/stream.h"
#include "gromacs/gpu_utils/view.h"
#include "gromacs/math/exact_sum.h"
#include "gromacs/reduction/quantities.h"

namespace gmx::prim::detail
{

enum class ResultForm
{
    Float,
    Double,
    Other //!< The words of an exact sum, or whatever a reducer makes.
};

//! A table of results: one item for each segment, and one part for each quantity.
struct Results
{
    char* data;
    Index items, parts;
    Index itemStride, partStride; //!< In bytes.
    int partBytes;
    ResultForm form;
    Device device;

    template<typename T>
    MDPRIM_HOST_DEVICE T& at(Index item, Index part = 0) const
    {
        return *reinterpret_cast<T*>(data + item * itemStride + part * partStride);
    }

    //! Writes an exact sum, rounded or not. It may normalise \p sum.
    MDPRIM_HOST_DEVICE void operator()(Index item, Index part, SumRef sum, const Total& total) const
    {
        switch (form)
        {
            case ResultForm::Float: at<float>(item, part) = total.rounded<float>(); return;
            case ResultForm::Double: at<double>(item, part) = total.rounded<double>(); return;
            case ResultForm::Other: sum.normalize();
        }
        MDPRIM_KEEP_LOOP
        for (int word = 0; word < sum.wordCount; ++word)
        {
            (&at<std::int64_t>(item, part))[word] = sum.words[word];
        }
    }
};

/*! \brief Addresses \p results.items x \p results.parts results in a view, and returns them.
 *
 * Each element of the view holds \p partsPerElement of them.
 *
 * \throws std::invalid_argument if the view has another shape, or is on another GPU.
 */
Results arrangeResults(const Stream& stream, Results results, const Layout& layout,
                       int partsPerElement);

template<typename R>
Results arrangeResults(const Stream& stream, const View<R>& view, Index items, Index parts,
                       int partsPerElement, ResultForm form)
{
    static_assert(!std::is_const_v<R>, "A reduction's results must be writable");
    const int partBytes = static_cast<int>(sizeof(R)) / partsPerElement;
    return arrangeResults(stream,
                          { reinterpret_cast<char*>(view.data()), items, parts, 0, 0, partBytes,
                            form, view.device() },
                          view.layout(), partsPerElement);
}

template<typename T>
inline constexpr bool c_isExactSum = false;
template<typename T>
inline constexpr bool c_isExactSum<ExactSum<T>> = true;

//! Returns the table for exact sums of terms whose components are of type \p Scalar.
template<typename Scalar, typename R>
Results sumResults(const Stream& stream, const View<R>& view, Index items, Index parts)
{
    if constexpr (c_isExactSum<R>)
    {
        static_assert(std::is_same_v<typename R::Component, Scalar>,
                      "An unrounded result has the precision of its terms");
        return arrangeResults(stream, view, items, parts, R::c_components, ResultForm::Other);
    }
    else
    {
        constexpr bool c_isFloat = std::is_same_v<ComponentOf<R>, float>;
        static_assert(c_isFloat || std::is_same_v<ComponentOf<R>, double>,
                      "A sum's result is made of float or double, or is an ExactSum");
        return arrangeResults(stream, view, items, parts, c_componentsOf<R>,
                              c_isFloat ? ResultForm::Float : ResultForm::Double);
    }
}

//! Returns what `reduce(view)` writes to a host view of one \p R.
template<typename R, typename Reduce>
R returned(const Reduce& reduce)
{
    R result{};
    reduce(viewOf(&result, 1));
    return result;
}

} // namespace gmx::prim::detail

#endif
