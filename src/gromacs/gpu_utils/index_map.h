/*! \libinternal \file
 * \brief A validated list of item indices, for gathers and scatters.
 *
 * \inlibraryapi
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_INDEX_MAP_H
#define MDPRIM_GPU_UTILS_INDEX_MAP_H

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <vector>

#include "gromacs/gpu_utils/arrays/adapter.h"
#include "gromacs/gpu_utils/arrays/any_array.h"
#include "gromacs/gpu_utils/device_array.h"

namespace gmx::prim
{
namespace detail
{
struct MapIndices;
} // namespace detail

/*! \libinternal
 * \brief For each position, the index of an item in another array, or -1 for a hole.
 *
 * It keeps its own copy of the indices, on the host and on the stream's device, and any stream of
 * that device may use it. It must outlive the transfers that do.
 */
class IndexMap
{
public:
    //! The index that marks a hole.
    static constexpr int c_hole = -1;

    /*! \brief Copies and checks \p indices, a host container or 1-D view of any integer type.
     *
     * It waits for \p stream. \p bound is the number of items in the array that they index.
     *
     * \throws std::out_of_range for an index that is neither a hole nor in [0, bound).
     */
    template<typename Indices>
    IndexMap(const Stream& stream, const Indices& indices, Index bound) :
        IndexMap(stream, bound, detail::scalarsOf(detail::asView(indices)))
    {
        static_assert(std::is_integral_v<detail::ElementOf<const Indices>>,
                      "An index map is built from integers");
    }

    //! Copies and checks a list of indices.
    IndexMap(const Stream& stream, std::initializer_list<Index> indices, Index bound) :
        IndexMap(stream, viewOf(indices), bound)
    {}

    //! Returns the number of positions.
    Index size() const { return onDevice_.view().size() / wordsPerIndex(); }
    //! Returns how many items the indexed array must have at least.
    Index bound() const { return bound_; }
    //! Returns the device on which it can be used.
    Device device() const { return onDevice_.device(); }
    //! Returns whether any position is a hole.
    bool hasHoles() const { return hasHoles_; }
    //! Returns an index that stands more than once, if any does. A scatter refuses such a map.
    std::optional<Index> duplicate() const { return duplicate_; }

    //! Returns the stored indices, for the library's back ends.
    detail::MapIndices indices() const;

private:
    IndexMap(const Stream& stream, Index bound, const detail::AnyArray& indices);

    //! Indices take one word where they fit, which saves a gather a seventh of its traffic.
    int wordsPerIndex() const { return bound_ > INT32_MAX ? 2 : 1; }

    Index bound_;
    bool hasHoles_ = false;
    bool isScattered_ = false;
    std::optional<Index> duplicate_;
    DeviceArray<std::int32_t> onDevice_;
    //! Empty on the CPU, where the device's copy is in host memory.
    std::vector<std::int32_t> onHost_;
};

} // namespace gmx::prim

#endif
