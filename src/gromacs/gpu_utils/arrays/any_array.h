/*! \internal \file
 * \brief An array as the compiled library sees it: scalars and a layout, with no vector class.
 *
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_ARRAYS_ANY_ARRAY_H
#define MDPRIM_GPU_UTILS_ARRAYS_ANY_ARRAY_H

#include <type_traits>

#include "gromacs/gpu_utils/arrays/adapter.h"
#include "gromacs/gpu_utils/arrays/scalar_type.h"
#include "gromacs/gpu_utils/view.h"

namespace gmx::prim::detail
{

//! Refers to a view for the length of a call. An element is `components` x `parts` of `type`.
struct AnyArray
{
    void* data;
    const Layout* layout;
    Device device;
    ScalarType type;
    //! False if the type only gives the size of plain words.
    bool isNumeric = true;
    //! Those of a vector class.
    int components = 1;
    //! Two for a complex number that is seen as reals; the words of a type that is not a number.
    int parts = 1;
    //! The low words of double-single values, where they have an array of their own.
    void* low = nullptr;
    //! The integer that stands for 1 in fixed point.
    double scale = 1;
    //! The records of `data` and `low`, where they were passed as whole arrays of a GPU.
    MemoryRecord* owner = nullptr;
    MemoryRecord* lowOwner = nullptr;

    int scalarsPerElement() const { return components * parts; }
    int elementBytes() const { return scalarsPerElement() * sizeOf(type); }
};

//! An AnyArray that outlives its view, since it has a copy of the layout.
class KeptArray : public AnyArray
{
public:
    KeptArray(const AnyArray& array) : KeptArray(array, *array.layout) {}
    //! Sees the memory of \p array through another layout.
    KeptArray(const AnyArray& array, const Layout& ownLayout) : AnyArray(array), layout_(ownLayout)
    {
        layout = &layout_;
    }
    KeptArray(const KeptArray& other) : KeptArray(other, other.layout_) {}
    KeptArray& operator=(const KeptArray& other)
    {
        if (this != &other)
        {
            AnyArray::operator=(other);
            layout_ = other.layout_;
            layout = &layout_;
        }
        return *this;
    }
    ~KeptArray() = default;

private:
    Layout layout_;
};

//! Describes the elements of \p view as made of \p Scalar, which is a type with a tag.
template<typename Scalar, typename T>
AnyArray arrayOf(const View<T>& view)
{
    constexpr int c_components = ElementTraits<T>::c_isVector ? ElementTraits<T>::c_components : 1;
    constexpr std::size_t c_componentBytes = c_components * sizeof(Scalar);
    return { const_cast<std::remove_cv_t<T>*>(view.data()),
             &view.layout(),
             view.device(),
             c_typeOf<Scalar>,
             true,
             c_components,
             static_cast<int>(sizeof(T) / c_componentBytes),
             nullptr,
             1,
             WholeArray::ownerOf(view) };
}

//! What is left of \p T without its vector and complex wrappers.
template<typename T, typename Component = typename ElementTraits<T>::Component>
struct Innermost : Innermost<Component>
{};
template<typename T>
struct Innermost<T, T>
{
    using Type = T;
};

template<typename T>
using InnermostScalar = typename Innermost<std::remove_cv_t<T>>::Type;

template<typename Scalar>
inline constexpr bool c_isConvertible =
        c_isTaggedInteger<Scalar> || ConvertibleTypes::c_has<Scalar>;

//! Describes each element of \p view as plain words, as wide as \p Word is aligned.
template<typename T, typename Word = T>
AnyArray wordsOf(const View<T>& view)
{
    static_assert(std::is_trivially_copyable_v<T>,
                  "An array's elements must be trivially copyable");
    constexpr std::size_t c_wordBytes = alignof(Word) < 8 ? alignof(Word) : 8;
    return { const_cast<std::remove_cv_t<T>*>(view.data()),
             &view.layout(),
             view.device(),
             integerType(c_wordBytes, false),
             false,
             1,
             static_cast<int>(sizeof(T) / c_wordBytes),
             nullptr,
             1,
             WholeArray::ownerOf(view) };
}

//! Describes \p view as the numbers that transfers convert, or else as the words of its components.
template<typename T>
AnyArray scalarsOf(const View<T>& view)
{
    using Scalar = InnermostScalar<T>;
    if constexpr (c_isConvertible<Scalar>)
    {
        return arrayOf<Scalar>(view);
    }
    else
    {
        AnyArray words = wordsOf<T, Scalar>(view);
        words.components = ElementTraits<T>::c_isVector ? ElementTraits<T>::c_components : 1;
        words.parts /= words.components;
        return words;
    }
}

} // namespace gmx::prim::detail

#endif
