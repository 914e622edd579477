/*! \internal \file
 * \brief Binds a move's conversion to types, so that a back end's loop is written once.
 */
#ifndef MDPRIM_GPU_UTILS_PLANNER_ELEMENT_OPERATION_H
#define MDPRIM_GPU_UTILS_PLANNER_ELEMENT_OPERATION_H

#include <cstdint>
#include <type_traits>
#include <utility>

#include "gromacs/gpu_utils/planner/conversion.h"
#include "gromacs/gpu_utils/planner/move.h"

namespace gmx::prim::detail
{

template<typename T>
MDPRIM_HOST_DEVICE T loadScalar(const char* address, [[maybe_unused]] const Side& side)
{
    if constexpr (std::is_same_v<T, DoubleSingle>)
    {
        const std::uint64_t high = loadScalar<std::uint32_t>(address, side);
        const std::uint64_t low = loadScalar<std::uint32_t>(address + side.lowOffset, side);
        return AnyScalar{ high | low << 32 }.as<DoubleSingle>();
    }
    else if constexpr (std::is_same_v<T, AnyScalar>)
    {
        return visitType(side.type, [&](auto type)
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
MDPRIM_HOST_DEVICE void storeScalar(char* address, [[maybe_unused]] const Side& side, T value)
{
    if constexpr (std::is_same_v<T, DoubleSingle>)
    {
        storeScalar(address, side, value.high());
        storeScalar(address + side.lowOffset, side, value.low());
    }
    else if constexpr (std::is_same_v<T, AnyScalar>)
    {
        visitType(side.type, [&](auto type)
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

enum class Mode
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
template<Mode M, typename F, typename T = F>
struct TypedOperation
{
    using From = F;
    using To = T;
    //! Whether the operation ever clears its `fits`.
    static constexpr bool c_mayNotFit =
            M != Mode::Copy && M != Mode::Constant
            && (std::is_integral_v<To> || std::is_same_v<To, FixedPoint>);

    static constexpr bool serves(const Move& move)
    {
        const auto is = [](auto wanted, ScalarType type)
        {
            return visitType(
                    type,
                    [](auto actual)
                    {
                        // Any scalar is a word, but the two of a double-single may lie apart.
                        constexpr bool c_isWord =
                                (M == Mode::Copy || M == Mode::Constant)
                                && std::is_integral_v<decltype(wanted)>
                                && !std::is_same_v<decltype(actual), DoubleSingle>;
                        return c_isWord ? sizeof(actual) == sizeof(wanted)
                                        : std::is_same_v<decltype(actual), decltype(wanted)>;
                    });
        };
        const bool modeFits = M == Mode::Copy   ? move.isCopy()
                              : M == Mode::Cast ? move.arithmetic.isNone()
                                                : move.arithmetic.adds == (M == Mode::Add);
        return move.isConstant() == (M == Mode::Constant) && modeFits && is(To{}, move.to.type)
               && is(From{}, move.from.type);
    }

    MDPRIM_HOST_DEVICE explicit TypedOperation(const Move& move) : scaling_(move) {}

    MDPRIM_HOST_DEVICE static constexpr bool readsSource() { return M != Mode::Constant; }
    MDPRIM_HOST_DEVICE static constexpr bool readsDestination() { return M == Mode::Add; }

    //! What the operation takes per component: an origin, or a constant.
    using Parameter = std::conditional_t<M == Mode::Constant, To, double>;

    MDPRIM_HOST_DEVICE static Parameter parameter(const Move& move, Index component)
    {
        if constexpr (M == Mode::Constant)
        {
            return AnyScalar{ move.constants[component] }.as<To>();
        }
        else
        {
            return M == Mode::Scale || M == Mode::Add ? move.origins[component] : 0;
        }
    }

    MDPRIM_HOST_DEVICE To operator()([[maybe_unused]] From value, [[maybe_unused]] To old,
                                     [[maybe_unused]] Parameter parameter,
                                     [[maybe_unused]] bool* fits) const
    {
        if constexpr (M == Mode::Copy)
        {
            return value;
        }
        else if constexpr (M == Mode::Constant)
        {
            return parameter;
        }
        else
        {
            Scaling known = scaling_;
            known.arithmetic.isScaled = M != Mode::Cast; // Origin 0 and factor 1 change no bit.
            known.arithmetic.adds = M == Mode::Add;
            return converted(value, old, parameter, known, fits);
        }
    }

private:
    Scaling scaling_;
};

//! The element operation for every other move, which looks at the types for each scalar.
struct GeneralOperation
{
    using From = AnyScalar;
    using To = AnyScalar;
    using Parameter = AnyScalar;
    static constexpr bool c_mayNotFit = true;

    static constexpr bool serves(const Move& /*move*/) { return true; }

    MDPRIM_HOST_DEVICE explicit GeneralOperation(const Move& move) : move_(move) {}

    MDPRIM_HOST_DEVICE bool readsSource() const { return !move_.isConstant(); }
    MDPRIM_HOST_DEVICE bool readsDestination() const { return move_.arithmetic.adds; }

    MDPRIM_HOST_DEVICE static Parameter parameter(const Move& move, Index component)
    {
        return move.isConstant() ? AnyScalar{ move.constants[component] }
                                 : AnyScalar::of(move.origins[component]);
    }

    MDPRIM_HOST_DEVICE To operator()(From value, To old, Parameter parameter, bool* fits) const
    {
        if (move_.isConstant())
        {
            return parameter;
        }
        const AnyResult result = convertedAny(value, old, parameter.as<double>(), move_);
        *fits = *fits && result.fits;
        return result.value;
    }

private:
    const Move& move_;
};

template<typename T>
struct TypeTag
{
    using Type = T;
};

template<typename... Operations>
struct OperationList
{
    //! Returns the place of the first operation that can run \p move.
    static int find(const Move& move)
    {
        int place = 0;
        static_cast<void>(((Operations::serves(move) || (++place, false)) || ...));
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

//! The operations that engines run in every step get loops of their own. Any move finds one.
using ElementOperations = OperationList<
        TypedOperation<Mode::Copy, std::uint32_t>, TypedOperation<Mode::Copy, std::uint64_t>,
        TypedOperation<Mode::Cast, double, float>, TypedOperation<Mode::Cast, float, double>,
        TypedOperation<Mode::Add, float, double>, TypedOperation<Mode::Add, float>,
        TypedOperation<Mode::Add, double>, TypedOperation<Mode::Add, double, float>,
        TypedOperation<Mode::Add, FixedPoint, double>,
        TypedOperation<Mode::Constant, std::uint32_t>,
        TypedOperation<Mode::Constant, std::uint64_t>, TypedOperation<Mode::Copy, std::uint8_t>,
        TypedOperation<Mode::Constant, std::uint8_t>, TypedOperation<Mode::Copy, DoubleSingle>,
        TypedOperation<Mode::Cast, std::int32_t, float>, TypedOperation<Mode::Scale, double, float>,
        TypedOperation<Mode::Scale, float, double>, TypedOperation<Mode::Scale, float>,
        TypedOperation<Mode::Scale, double>, TypedOperation<Mode::Scale, double, DoubleSingle>,
        TypedOperation<Mode::Scale, DoubleSingle, double>,
        TypedOperation<Mode::Scale, FixedPoint, double>,
        TypedOperation<Mode::Scale, FixedPoint, float>,
        TypedOperation<Mode::Scale, double, FixedPoint>,
        TypedOperation<Mode::Cast, std::int64_t, std::int32_t>,
        TypedOperation<Mode::Cast, std::int32_t, std::int64_t>, GeneralOperation>;

} // namespace gmx::prim::detail

#endif
