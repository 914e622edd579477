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

template<typename T>
MDPRIM_HOST_DEVICE T loadScalar(const char* address, [[maybe_unused]] const StridedBuffer& side)
{
    if constexpr (std::is_same_v<T, DoubleSingle>)
    {
        const std::uint64_t high = loadScalar<std::uint32_t>(address, side);
        const std::uint64_t low = loadScalar<std::uint32_t>(address + side.lowOffset, side);
        return AnyScalar{ high | low << 32 }.as<DoubleSingle>();
    }
    else if constexpr (std::is_same_v<T, AnyScalar>)
    {
        return visitType<ConvertibleTypes>(
                side.type, [&](auto type)
                { return AnyScalar::of(loadScalar<decltype(type)>(address, side)); });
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
MDPRIM_HOST_DEVICE void storeScalar(char* address, [[maybe_unused]] const StridedBuffer& side,
                                    T value)
{
    if constexpr (std::is_same_v<T, DoubleSingle>)
    {
        storeScalar(address, side, value.high());
        storeScalar(address + side.lowOffset, side, value.low());
    }
    else if constexpr (std::is_same_v<T, AnyScalar>)
    {
        visitType<ConvertibleTypes>(
                side.type, [&](auto type)
                { storeScalar(address, side, value.template as<decltype(type)>()); });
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
    Scale,
    Add
};

//! An element operation whose types and mode are known when it is compiled.
template<ElementMode M, typename F, typename T = F>
struct TypedOperation
{
    using From = F;
    using To = T;
    //! Whether the operation ever clears its `fits`.
    static constexpr bool c_mayNotFit =
            M != ElementMode::Copy && M != ElementMode::Constant
            && (std::is_integral_v<To> || std::is_same_v<To, FixedPoint>);

    static constexpr bool serves(const CopyTask& task)
    {
        const auto is = [](auto wanted, ScalarType type)
        {
            return visitType<ConvertibleTypes>(
                    type,
                    [](auto actual)
                    {
                        // Any scalar is a word, but the two of a double-single may lie apart.
                        constexpr bool c_isWord =
                                (M == ElementMode::Copy || M == ElementMode::Constant)
                                && std::is_integral_v<decltype(wanted)>
                                && !std::is_same_v<decltype(actual), DoubleSingle>;
                        return c_isWord ? sizeof(actual) == sizeof(wanted)
                                        : std::is_same_v<decltype(actual), decltype(wanted)>;
                    });
        };
        const bool modeFits = M == ElementMode::Copy ? task.isCopy()
                              : M == ElementMode::Cast
                                      ? task.arithmetic.isNone()
                                      : task.arithmetic.adds == (M == ElementMode::Add);
        return task.isConstant() == (M == ElementMode::Constant) && modeFits
               && is(To{}, task.to.type) && is(From{}, task.from.type);
    }

    MDPRIM_HOST_DEVICE explicit TypedOperation(const CopyTask& task) : scaling_(task) {}

    MDPRIM_HOST_DEVICE static constexpr bool readsSource() { return M != ElementMode::Constant; }
    MDPRIM_HOST_DEVICE static constexpr bool readsDestination() { return M == ElementMode::Add; }

    //! What the operation takes per component: an origin, or a constant.
    using Parameter = std::conditional_t<M == ElementMode::Constant, To, double>;

    MDPRIM_HOST_DEVICE static Parameter parameter(const CopyTask& task, Index component)
    {
        if constexpr (M == ElementMode::Constant)
        {
            return AnyScalar{ task.constants[component] }.as<To>();
        }
        else
        {
            return M == ElementMode::Scale || M == ElementMode::Add ? task.origins[component] : 0;
        }
    }

    MDPRIM_HOST_DEVICE To operator()([[maybe_unused]] From value, [[maybe_unused]] To old,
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
        else
        {
            Scaling known = scaling_;
            known.arithmetic.isScaled =
                    M != ElementMode::Cast; // Origin 0 and factor 1 change no bit.
            known.arithmetic.adds = M == ElementMode::Add;
            return converted(value, old, parameter, known, fits);
        }
    }

private:
    Scaling scaling_;
};

//! The element operation for every other task, which looks at the types for each scalar.
struct GeneralOperation
{
    using From = AnyScalar;
    using To = AnyScalar;
    using Parameter = AnyScalar;
    static constexpr bool c_mayNotFit = true;

    static constexpr bool serves(const CopyTask& /*task*/) { return true; }

    MDPRIM_HOST_DEVICE explicit GeneralOperation(const CopyTask& task) : task_(task) {}

    MDPRIM_HOST_DEVICE bool readsSource() const { return !task_.isConstant(); }
    MDPRIM_HOST_DEVICE bool readsDestination() const { return task_.arithmetic.adds; }

    MDPRIM_HOST_DEVICE static Parameter parameter(const CopyTask& task, Index component)
    {
        return task.isConstant() ? AnyScalar{ task.constants[component] }
                                 : AnyScalar::of(task.origins[component]);
    }

    MDPRIM_HOST_DEVICE To operator()(From value, To old, Parameter parameter, bool* fits) const
    {
        if (task_.isConstant())
        {
            return parameter;
        }
        const AnyResult result = convertedAny(value, old, parameter.as<double>(), task_);
        *fits = *fits && result.fits;
        return result.value;
    }

private:
    const CopyTask& task_;
};

template<typename T>
struct TypeTag
{
    using Type = T;
};

template<typename... Operations>
struct OperationList
{
    //! Returns the place of the first operation that can run \p task.
    static int find(const CopyTask& task)
    {
        int place = 0;
        static_cast<void>(((Operations::serves(task) || (++place, false)) || ...));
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

//! The operations that engines run in every step get loops of their own. Any task finds one.
using ElementOperations = OperationList<
        TypedOperation<ElementMode::Copy, std::uint32_t>,
        TypedOperation<ElementMode::Copy, std::uint64_t>,
        TypedOperation<ElementMode::Cast, double, float>,
        TypedOperation<ElementMode::Cast, float, double>,
        TypedOperation<ElementMode::Add, float, double>, TypedOperation<ElementMode::Add, float>,
        TypedOperation<ElementMode::Add, double>, TypedOperation<ElementMode::Add, double, float>,
        TypedOperation<ElementMode::Add, FixedPoint, double>,
        TypedOperation<ElementMode::Constant, std::uint32_t>,
        TypedOperation<ElementMode::Constant, std::uint64_t>,
        TypedOperation<ElementMode::Copy, std::uint8_t>,
        TypedOperation<ElementMode::Constant, std::uint8_t>,
        TypedOperation<ElementMode::Copy, DoubleSingle>,
        TypedOperation<ElementMode::Cast, std::int32_t, float>,
        TypedOperation<ElementMode::Scale, double, float>,
        TypedOperation<ElementMode::Scale, float, double>,
        TypedOperation<ElementMode::Scale, float>, TypedOperation<ElementMode::Scale, double>,
        TypedOperation<ElementMode::Scale, double, DoubleSingle>,
        TypedOperation<ElementMode::Scale, DoubleSingle, double>,
        TypedOperation<ElementMode::Scale, FixedPoint, double>,
        TypedOperation<ElementMode::Scale, FixedPoint, float>,
        TypedOperation<ElementMode::Scale, double, FixedPoint>,
        TypedOperation<ElementMode::Cast, std::int64_t, std::int32_t>,
        TypedOperation<ElementMode::Cast, std::int32_t, std::int64_t>, GeneralOperation>;

} // namespace gmx::prim::detail

#endif
