/*! \internal \file
 * \brief Binds a task's conversion to types, so that a back end's loop is written once.
 */
#ifndef MDPRIM_GPU_UTILS_TRANSFER_PLAN_ELEMENT_OPERATION_H
#define MDPRIM_GPU_UTILS_TRANSFER_PLAN_ELEMENT_OPERATION_H

#include <cstdint>
#include <type_traits>
#include <utility>

#include "gromacs/gpu_utils/transfer/plan/conversion.h"
#include "gromacs/gpu_utils/transfer/plan/copy_task.h"

namespace gmx::prim::detail
{

//! The distance between the words of a double-single number that is stored whole.
constexpr Index c_adjacentWords = sizeof(float);

//! Loads a \p T. An AnyScalar needs its \p type, and a double-single number its \p lowOffset.
template<typename T>
MDPRIM_INLINE T loadScalar(const char* address, [[maybe_unused]] ScalarType type = {},
                           [[maybe_unused]] Index lowOffset = c_adjacentWords)
{
    if constexpr (std::is_same_v<T, DoubleSingle>)
    {
        return T::fromWords(loadScalar<float>(address), loadScalar<float>(address + lowOffset));
    }
    else if constexpr (std::is_same_v<T, AnyScalar>)
    {
        return visitType<ConvertibleTypes>(
                type, [&](auto known)
                { return AnyScalar::of(loadScalar<decltype(known)>(address, type, lowOffset)); });
    }
    else if constexpr (std::is_same_v<T, FixedPoint>)
    {
        return { loadScalar<std::int64_t>(address) };
    }
    else
    {
#ifdef __CUDA_ARCH__
        return *reinterpret_cast<const T*>(address);
#else
        T value;
        __builtin_memcpy(&value, address, sizeof(T));
        return value;
#endif
    }
}

template<typename T>
MDPRIM_INLINE void storeScalar(char* address, T value, [[maybe_unused]] ScalarType type = {},
                               [[maybe_unused]] Index lowOffset = c_adjacentWords)
{
    if constexpr (std::is_same_v<T, DoubleSingle>)
    {
        storeScalar(address, value.high());
        storeScalar(address + lowOffset, value.low());
    }
    else if constexpr (std::is_same_v<T, AnyScalar>)
    {
        visitType<ConvertibleTypes>(
                type, [&](auto known)
                { storeScalar(address, value.template as<decltype(known)>(), type, lowOffset); });
    }
    else if constexpr (std::is_same_v<T, FixedPoint>)
    {
        storeScalar(address, value.units);
    }
    else
    {
#ifdef __CUDA_ARCH__
        *reinterpret_cast<T*>(address) = value;
#else
        __builtin_memcpy(address, &value, sizeof(T));
#endif
    }
}

enum class ElementMode
{
    //! The bits stay, and the types only give their size.
    Copy,
    //! There is no source.
    Constant,
    Cast,
    //! A cast between integers that checks the range.
    Saturate,
    Add,
    //! These two also serve where there is no origin or factor, since 0 and 1 change no bit.
    Scale,
    ScaleAndAdd
};

//! An element operation whose types and mode are known when it is compiled. It rounds only once.
template<ElementMode M, typename F, typename T = F>
struct TypedOperation
{
    using From = F;
    using To = T;
    static constexpr bool c_mayNotFit = M == ElementMode::Saturate;
    static constexpr bool c_adds = M == ElementMode::Add || M == ElementMode::ScaleAndAdd;
    static constexpr bool c_scales = M == ElementMode::Scale || M == ElementMode::ScaleAndAdd;

    static bool serves(const Conversion& conversion)
    {
        if constexpr (M == ElementMode::Copy || M == ElementMode::Constant)
        {
            // Any scalar is a word, but the two of a double-single may lie apart.
            return conversion.isCopy && conversion.isConstant == (M == ElementMode::Constant)
                   && sizeOf(conversion.to) == sizeof(To)
                   && (conversion.to == ScalarType::DoubleSingle)
                              == std::is_same_v<To, DoubleSingle>;
        }
        else
        {
            return conversion.from == c_typeOf<From> && conversion.to == c_typeOf<To>
                   && !conversion.isCopy && conversion.arithmetic.adds == c_adds
                   && (c_scales || !conversion.arithmetic.isScaled) && conversion.fromUnit != 0;
        }
    }

    MDPRIM_HOST_DEVICE explicit TypedOperation(const Conversion& conversion) :
        conversion_(conversion)
    {
        conversion_.arithmetic.adds = c_adds;
    }

    MDPRIM_HOST_DEVICE static constexpr bool readsSource() { return M != ElementMode::Constant; }
    MDPRIM_HOST_DEVICE static constexpr bool readsDestination() { return c_adds; }

    //! What the operation takes from CopyTask::parameters.
    using Parameter = std::conditional_t<M == ElementMode::Constant, To, double>;

    MDPRIM_INLINE To operator()([[maybe_unused]] From value, [[maybe_unused]] To old,
                                [[maybe_unused]] Parameter parameter,
                                [[maybe_unused]] bool* fits) const
    {
        if constexpr (M == ElementMode::Copy)
        {
            return value;
        }
        else if constexpr (M == ElementMode::Constant)
        {
            return parameter;
        }
        else if constexpr (M == ElementMode::Cast)
        {
            return static_cast<To>(value);
        }
        else if constexpr (M == ElementMode::Saturate)
        {
            return saturated<To>(value, fits);
        }
        else if constexpr (M == ElementMode::Add)
        {
            return static_cast<To>(old + value); // Two floats' sum has the bits of one in double.
        }
        else
        {
            Doubts none = 0;
            double wide = 0;
            if constexpr (std::is_same_v<From, FixedPoint>)
            {
                wide = nearestDouble(value.units) * conversion_.fromUnit;
            }
            else
            {
                wide = widened(value, conversion_, &none);
            }
            return narrowed(scaled(wide, parameter, conversion_), old, conversion_, &none);
        }
    }

private:
    Conversion conversion_;
};

//! The element operation for every other task, which looks at the types for each scalar.
struct GeneralOperation
{
    using From = AnyScalar;
    using To = AnyScalar;
    using Parameter = AnyScalar;
    static constexpr bool c_mayNotFit = true;

    static bool serves(const Conversion& /*conversion*/) { return true; }

    MDPRIM_HOST_DEVICE explicit GeneralOperation(const Conversion& conversion) :
        conversion_(conversion)
    {}

    MDPRIM_HOST_DEVICE bool readsSource() const { return !conversion_.isConstant; }
    MDPRIM_HOST_DEVICE bool readsDestination() const { return conversion_.arithmetic.adds; }

    MDPRIM_HOST_DEVICE To operator()(From value, To old, Parameter parameter, bool* fits) const
    {
        if (conversion_.isConstant)
        {
            return parameter;
        }
        const AnyResult result = convertedAny(value, old, parameter.as<double>(), conversion_);
        *fits = *fits && result.fits;
        return result.value;
    }

private:
    const Conversion& conversion_;
};

template<typename Operation>
MDPRIM_INLINE typename Operation::Parameter parameterOf(std::uint64_t bits)
{
    return AnyScalar{ bits }.as<typename Operation::Parameter>();
}

template<typename T>
struct TypeTag
{
    using Type = T;
};

template<typename... Operations>
struct OperationList
{
    template<typename Last>
    using With = OperationList<Operations..., Last>;

    static constexpr int c_last = sizeof...(Operations) - 1;

    //! Returns the place of the first operation that can do \p conversion.
    static int find(const Conversion& conversion)
    {
        int place = 0;
        static_cast<void>(((Operations::serves(conversion) || (++place, false)) || ...));
        return place;
    }

    //! Calls \p visitor with a TypeTag of the operation at \p place.
    template<typename Visitor>
    MDPRIM_HOST_DEVICE static void visit(int place, const Visitor& visitor)
    {
        int next = 0;
        static_cast<void>(((place == next++ && (visitor(TypeTag<Operations>{}), true)) || ...));
    }
};

//! The operations that engines run in every step get loops of their own.
using TypedOperations =
        OperationList<TypedOperation<ElementMode::Copy, std::uint32_t>,
                      TypedOperation<ElementMode::Copy, std::uint64_t>,
                      TypedOperation<ElementMode::Cast, double, float>,
                      TypedOperation<ElementMode::Cast, float, double>,
                      TypedOperation<ElementMode::Add, float, double>,
                      TypedOperation<ElementMode::Add, float>,
                      TypedOperation<ElementMode::Add, double>,
                      TypedOperation<ElementMode::Constant, std::uint32_t>,
                      TypedOperation<ElementMode::Constant, std::uint64_t>,
                      TypedOperation<ElementMode::Copy, std::uint8_t>,
                      TypedOperation<ElementMode::Copy, std::uint16_t>,
                      TypedOperation<ElementMode::Constant, std::uint8_t>,
                      TypedOperation<ElementMode::Constant, std::uint16_t>,
                      TypedOperation<ElementMode::Copy, DoubleSingle>,
                      TypedOperation<ElementMode::Cast, std::int32_t, float>,
                      TypedOperation<ElementMode::Cast, std::int32_t, std::int64_t>,
                      TypedOperation<ElementMode::Saturate, std::int64_t, std::int32_t>,
                      TypedOperation<ElementMode::Scale, double, float>,
                      TypedOperation<ElementMode::Scale, double, DoubleSingle>,
                      TypedOperation<ElementMode::Scale, FixedPoint, double>,
                      TypedOperation<ElementMode::ScaleAndAdd, float, double>,
                      TypedOperation<ElementMode::ScaleAndAdd, FixedPoint, double>>;
//! Any task finds one of these.
using ElementOperations = TypedOperations::With<GeneralOperation>;

} // namespace gmx::prim::detail

#endif
