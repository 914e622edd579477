/*! \libinternal \file
 * \brief What a transfer does besides changing layout and precision.
 *
 * \inlibraryapi
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_TRANSFER_OPTIONS_H
#define MDPRIM_GPU_UTILS_TRANSFER_OPTIONS_H

#include <array>
#include <initializer_list>
#include <optional>

#include "gromacs/gpu_utils/arrays/wide_integer.h"
#include "gromacs/gpu_utils/encoded_view.h"
#include "gromacs/gpu_utils/index_map.h"
#include "gromacs/gpu_utils/transfer/limits.h"

namespace gmx::prim
{
namespace detail
{

[[noreturn]] void failAddends();
[[noreturn]] void failComponentValues(std::size_t count);

//! A double, or a 64-bit integer with all its digits.
struct Constant
{
    double value = 0;
    //! What rounding an integer to `value` lost.
    int lost = 0;

    template<typename Number>
    static Constant of(const Number& number)
    {
        if constexpr (std::is_integral_v<Number> && sizeof(Number) == 8)
        {
            const auto rounded = static_cast<double>(number);
            return { rounded, static_cast<int>(number - static_cast<WideInteger>(rounded)) };
        }
        else
        {
            return { static_cast<double>(number), 0 };
        }
    }
};

} // namespace detail

//! \libinternal \brief One value for all components, or one for each of up to four.
class ComponentValues
{
public:
    //! Gives every component \p value.
    ComponentValues(double value) : values_{ { { value, 0 } } }, count_(1) {}
    //! Gives every component the integer \p value, exactly.
    template<typename Integer, std::enable_if_t<std::is_integral_v<Integer>, int> = 0>
    ComponentValues(Integer value) : values_{ detail::Constant::of(value) }, count_(1)
    {}

    //! Gives each component its value.
    ComponentValues(std::initializer_list<double> values) : count_(static_cast<int>(values.size()))
    {
        if (count_ < 1 || count_ > detail::c_valueSlots)
        {
            detail::failComponentValues(values.size());
        }
        for (std::size_t c = 0; c < values.size(); ++c)
        {
            values_[c].value = values.begin()[c];
        }
    }

    //! Takes the values from any engine's vector.
    template<typename Vector, typename Traits = ElementTraits<Vector>,
             typename = std::enable_if_t<Traits::c_isVector>>
    ComponentValues(const Vector& vector) : count_(Traits::c_components)
    {
        static_assert(Traits::c_components <= detail::c_valueSlots,
                      "At most four components can each have a value");
        std::array<typename Traits::Component, Traits::c_components> components;
        __builtin_memcpy(&components, &vector, sizeof(vector));
        for (std::size_t c = 0; c < components.size(); ++c)
        {
            values_[c] = detail::Constant::of(components[c]);
        }
    }

    //! Returns how many values were given.
    int count() const { return count_; }
    //! Returns the value of \p component, which must have one.
    double operator[](Index component) const { return constant(component).value; }
    //! Returns that value with all its digits, for the planner.
    const detail::Constant& constant(Index component) const
    {
        return values_[count_ == 1 ? 0 : static_cast<std::size_t>(component)];
    }

private:
    std::array<detail::Constant, detail::c_valueSlots> values_{};
    int count_;
};

namespace detail
{

struct Addend
{
    Operand operand;
    bool isCleared;
};

struct TransferSettings
{
    const IndexMap* gather = nullptr;
    const IndexMap* scatter = nullptr;
    std::optional<ComponentValues> origin;
    std::optional<double> factor;
    bool adds = false;
    std::optional<ComponentValues> fill;
    std::optional<Constant> laneConstant;
    std::optional<Operand> laneSource;
    std::array<std::optional<Addend>, c_maxAddends> addends;
    bool clearsSource = false;
};

} // namespace detail

/*! \libinternal
 * \brief Options for upload(), download() and copy(), in any combination.
 *
 * Each element becomes `(source - origin) * factor`, computed in double and then converted. With
 * neither, the source's exact value is rounded once. Components lie along the last axis.
 */
class TransferOptions
{
public:
    //! Chooses nothing.
    TransferOptions() {} // NOLINT(modernize-use-equals-default): that one would zero a kilobyte.

    //! Takes item i of the destination from item `map[i]` of the source.
    TransferOptions& gather(const IndexMap& map)
    {
        settings_.gather = &map;
        return *this;
    }
    //! Sends item i of the source to item `map[i]` of the destination, or nowhere for a hole.
    TransferOptions& scatter(const IndexMap& map)
    {
        settings_.scatter = &map;
        return *this;
    }
    //! A temporary map would not outlive the transfer.
    TransferOptions& gather(const IndexMap&&) = delete;
    //! A temporary map would not outlive the transfer.
    TransferOptions& scatter(const IndexMap&&) = delete;

    //! Subtracts \p origin before narrowing.
    TransferOptions& subtract(const ComponentValues& origin)
    {
        settings_.origin = origin;
        return *this;
    }
    //! Multiplies by \p factor.
    TransferOptions& times(double factor)
    {
        settings_.factor = factor;
        return *this;
    }
    //! Adds to the destination. A sum of floating-point values is made in double.
    TransferOptions& add()
    {
        settings_.adds = true;
        return *this;
    }

    /*! \brief In a copy, then adds \p array, as a further copy with add() would, but in the same
     * pass.
     *
     * It has the destination's extents, and no map, origin or factor. A hole of the source counts
     * as 0. A copy takes up to three, in order, but none with a scatter.
     */
    template<typename X, typename = std::enable_if_t<detail::c_isSide<X&>>>
    TransferOptions& plus(X&& array)
    {
        return addAddend(std::forward<X>(array), false);
    }
    //! Does plus(), and sets \p array to zero behind it.
    template<typename X, typename = std::enable_if_t<detail::c_isSide<X&>>>
    TransferOptions& plusAndClear(X&& array)
    {
        static_assert(!std::is_const_v<detail::SideElement<X>>,
                      "An array that is cleared must be writable");
        return addAddend(std::forward<X>(array), true);
    }
    //! In a copy, sets each item of the source to zero once it is read. A gather's indices must
    //! differ.
    TransferOptions& clearSource()
    {
        settings_.clearsSource = true;
        return *this;
    }

    /*! \brief Sets a gather's holes and the destination's padding, which are otherwise kept.
     *
     * Given a value per component, a lane of padded rows that has no value is still kept.
     */
    TransferOptions& fill(const ComponentValues& values)
    {
        settings_.fill = values;
        return *this;
    }

    //! Sets the lane after each item's xyz to \p value. It is a fourth component or padding.
    TransferOptions& fourthLane(double value) { return setLane({ value, 0 }); }
    //! Sets that lane to the integer \p value, exactly.
    template<typename Integer, std::enable_if_t<std::is_integral_v<Integer>, int> = 0>
    TransferOptions& fourthLane(Integer value)
    {
        return setLane(detail::Constant::of(value));
    }
    //! Sets that lane from one value per item, which lives with the source and shares its map.
    template<typename X, typename = std::enable_if_t<detail::c_isArray<X&>>>
    TransferOptions& fourthLane(X&& values)
    {
        static_assert(detail::c_isConvertible<std::remove_const_t<detail::ElementOf<X>>>,
                      "The fourth lane takes one number per item");
        settings_.laneSource = detail::operandOf(std::forward<X>(values));
        settings_.laneConstant.reset();
        return *this;
    }

    //! Returns what was chosen, for the planner.
    const detail::TransferSettings& settings() const { return settings_; }

private:
    template<typename X>
    TransferOptions& addAddend(X&& array, bool isCleared)
    {
        static_assert(detail::c_isConvertible<detail::InnermostScalar<detail::SideElement<X>>>,
                      "Only numbers are added");
        for (std::optional<detail::Addend>& addend : settings_.addends)
        {
            if (!addend)
            {
                addend = detail::Addend{ detail::sideOf(std::forward<X>(array)), isCleared };
                return *this;
            }
        }
        detail::failAddends();
    }

    TransferOptions& setLane(const detail::Constant& value)
    {
        settings_.laneConstant = value;
        settings_.laneSource.reset();
        return *this;
    }

    detail::TransferSettings settings_;
};

} // namespace gmx::prim

#endif
