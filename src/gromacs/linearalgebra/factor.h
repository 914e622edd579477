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

#include "gromacs/linearalgebra/numbers.h"

namespace gmx::prim
{
namespace detail
{

//! Factors with a row for each group or array, and a column for each component.
struct FactorTable
{
    static constexpr int c_heldBytes = 64;

    const void* data; //!< Null if the factors are `held`.
    Index rows, columns;
    Index rowStride, columnStride; //!< In numbers. One column has the stride 0.
    NumberType type;
    Device device;
    alignas(double) char held[c_heldBytes];

    //! Leaves `held` unset: clearing it would take as long as scaling a few hundred numbers.
    FactorTable(const void* first, Index rowCount, Index columnCount, Index rowStep,
                Index columnStep, NumberType numberType, Device place) :
        data(first), rows(rowCount), columns(columnCount), rowStride(rowStep),
        columnStride(columnCount > 1 ? columnStep : 0), type(numberType), device(place)
    {}

    MDPRIM_HOST_DEVICE const void* first() const { return data != nullptr ? data : held; }
};

//! Returns one row with all of \p factors, which must lie along a single axis.
FactorTable factorRow(const Numbers& factors);

} // namespace detail

/*! \libinternal
 * \brief One factor for a whole array, or one for each component. Callers pass what it is made of.
 *
 * Factors are float or double, real or complex, and are rounded to the array's precision. Only a
 * complex array takes complex ones. The components are those of the array's vectors, or else its
 * last axis if it has two or three.
 */
class Factor
{
public:
    //! Copies a number, or any vector class with a number for each component.
    template<typename T, typename = std::enable_if_t<detail::NumberTraits<T>::c_isSupported
                                                     || std::is_integral_v<T>>>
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
    template<typename T>
    Factor(const View<T>& values) : table_(detail::factorRow(detail::numbersOf(values)))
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
