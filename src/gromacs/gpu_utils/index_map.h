/*! \libinternal \file
 * \brief A list of item indices, for gathers and scatters.
 *
 * \inlibraryapi
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_INDEX_MAP_H
#define MDPRIM_GPU_UTILS_INDEX_MAP_H

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "gromacs/gpu_utils/arrays/adapter.h"
#include "gromacs/gpu_utils/arrays/any_array.h"
#include "gromacs/gpu_utils/device_array.h"

namespace gmx::prim
{
namespace detail
{
class MapState;
} // namespace detail

/*! \libinternal
 * \brief For each position, the index of an item in another array, or -1 for a hole.
 *
 * Its indices come from a container, a DeviceArray or a 1-D view, on the host or on the stream's
 * device. `bound` is the number of items in the array that they index. Any stream of that device
 * may use the map.
 *
 * An index that is neither a hole nor in [0, bound) never reaches memory. Among host indices it
 * throws std::out_of_range at once, and the map stays as it was. Among a GPU's it counts as a hole,
 * and each use of it makes the stream's next wait throw std::out_of_range.
 */
class IndexMap
{
public:
    //! The index that marks a hole.
    static constexpr int c_hole = -1;

    //! Creates a map with no positions.
    explicit IndexMap(const Stream& stream);

    //! Does assign(), and waits for \p stream.
    template<typename Indices>
    IndexMap(const Stream& stream, const Indices& indices, Index bound) : IndexMap(stream)
    {
        assign(stream, indices, bound);
        stream.synchronize();
    }

    //! Does the same for a list of indices.
    IndexMap(const Stream& stream, std::initializer_list<Index> indices, Index bound) :
        IndexMap(stream, viewOf(indices), bound)
    {}

    //! Takes over the indices, and the transfers that were prepared with them.
    IndexMap(IndexMap&& other) noexcept;
    //! Does the same, and ends the transfers that were prepared with this map.
    IndexMap& operator=(IndexMap&& other) noexcept;
    ~IndexMap();

    /*! \brief Copies \p indices of any integer type, in stream order, and reuses the storage.
     *
     * It waits only for pinned or managed host indices, which queued work may be writing.
     */
    template<typename Indices>
    void assign(const Stream& stream, const Indices& indices, Index bound)
    {
        static_assert(std::is_integral_v<detail::ElementOf<const Indices>>,
                      "An index map is built from integers");
        take(stream, detail::scalarsOf(detail::asView(indices)), bound, false);
    }

    /*! \brief Uses an engine's own dense array of signed 32-bit or 64-bit \p indices, with no copy.
     *
     * The array must outlive its use. After changing it, borrow it again. Host indices for a GPU
     * are copied, as by assign().
     */
    template<typename Indices>
    void borrow(const Stream& stream, Indices&& indices, Index bound)
    {
        using Integer = detail::ElementOf<Indices>;
        static_assert(std::is_integral_v<Integer> && std::is_signed_v<Integer>
                              && sizeof(Integer) >= 4,
                      "An index map borrows signed integers of 32 or 64 bits; assign() takes any");
        take(stream, detail::scalarsOf(detail::asView(std::forward<Indices>(indices))), bound,
             true);
    }

    //! Returns the number of positions.
    Index size() const;
    //! Returns how many items the indexed array must have at least.
    Index bound() const;
    //! Returns the device on which it can be used.
    Device device() const { return stream_.device(); }
    //! Returns whether any position is a hole. For a GPU's indices it waits.
    bool hasHoles() const;
    //! Looks for an index that stands more than once, as a scatter does. For a GPU's indices it
    //! waits.
    std::optional<Index> duplicate() const;

    //! Returns the implementation, for the planner. Throws if the map was moved from.
    const std::shared_ptr<detail::MapState>& state() const;

private:
    void take(const Stream& stream, const detail::AnyArray& indices, Index bound, bool borrows);

    //! The one that gave it its indices.
    Stream stream_;
    std::shared_ptr<detail::MapState> state_;
};

} // namespace gmx::prim

#endif
