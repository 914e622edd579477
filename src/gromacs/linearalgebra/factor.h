/*! \libinternal \file
 * \brief What the BLAS routines multiply by.
 *
 * \inlibraryapi
 * \ingroup module_linearalgebra
 */
#ifndef MDPRIM_LINEARALGEBRA_FACTOR_H
#define MDPRIM_LINEARALGEBRA_FACTOR_H

#include <cstring>
#include <type_traits>

#include "gromacs/gpu_utils/arrays/adapter.h"
#include "gromacs/linearalgebra/detail/factor_table.h"

namespace gmx::prim
{

/*! \libinternal
 * \brief One factor for a whole array, or one for each component. Callers pass what it is made of.
 *
 * Factors are float or double, real or complex, and are rounded to the array's precision. Only a
 * complex array takes complex ones. The components are those of the array's vectors, or else its
 * last axis if it has two or three.
 */
class Factor
{
    //! Whether a \p T is copied. An array that is small enough to be a vector is the same either
    //! way.
    template<typename T>
    static constexpr bool c_isValue =
            (detail::NumberTraits<T>::c_isSupported || std::is_integral_v<T>)
            && (sizeof(T) <= detail::FactorTable::c_heldBytes || !detail::c_isArray<const T&>);

public:
    //! Copies a number, or any vector class with a number for each component.
    template<typename T, typename = std::enable_if_t<c_isValue<T>>>
    Factor(const T& value) :
        table_(nullptr, 1, Traits<T>::c_components, 0, 1, Traits<T>::c_type, Device::cpu())
    {
        static_assert(sizeof(T) <= sizeof(table_.held), "Pass so many factors as a view");
        if constexpr (std::is_integral_v<T>)
        {
            const auto real = static_cast<double>(value);
            std::memcpy(table_.held, &real, sizeof(real));
        }
        else
        {
            std::memcpy(table_.held, &value, sizeof(T));
        }
    }

    /*! \brief Refers to one number, or to one for each component.
     *
     * On the stream's device they are read when the operation runs, so an earlier operation may
     * compute them. On the host they are read during the call.
     */
    template<typename X,
             std::enable_if_t<detail::c_isArray<X&> && !c_isValue<detail::Plain<X>>, int> = 0>
    Factor(X&& values) :
        table_(detail::factorRow(detail::numbersOf(detail::asView(std::forward<X>(values)))))
    {}

    //! Returns the factors, for the library's own use.
    const detail::FactorTable& table() const { return table_; }

private:
    template<typename T>
    using Traits = detail::NumberTraits<T>;

    detail::FactorTable table_;
};

} // namespace gmx::prim

#endif
