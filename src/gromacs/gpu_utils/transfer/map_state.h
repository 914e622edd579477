/*! \internal \file
 * \brief What stands behind an IndexMap. It works out each fact when a transfer first needs it.
 */
#ifndef MDPRIM_GPU_UTILS_TRANSFER_MAP_STATE_H
#define MDPRIM_GPU_UTILS_TRANSFER_MAP_STATE_H

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "gromacs/gpu_utils/arrays/memory_watch.h"
#include "gromacs/gpu_utils/device_array.h"
#include "gromacs/gpu_utils/transfer/host_copies.h"
#include "gromacs/gpu_utils/transfer/plan/copy_task.h"

namespace gmx::prim::detail
{

struct MapNeeds
{
    //! The host reads the indices. A GPU's are fetched, which waits.
    bool onHost;
    //! No index may stand twice.
    bool distinct;
};

//! Threads may use the indices at once, but not while one calls take().
class MapState
{
public:
    explicit MapState(const Stream& stream);

    //! Does IndexMap::assign() or borrow().
    void take(const Stream& stream, const AnyArray& indices, Index bound, bool borrows);
    //! Notes that its IndexMap is gone.
    void end() { hasEnded_ = true; }

    Index size() const { return size_; }
    Index bound() const { return indices_.bound; }
    //! Changes with each take().
    std::uint64_t version() const { return version_; }

    //! Returns the indices for work on \p stream, or throws if they cannot meet \p needs.
    MapIndices indicesFor(const Stream& stream, MapNeeds needs);
    //! Makes \p stream wait for the indices, or throws if they are gone.
    void use(const Stream& stream) const;
    std::optional<Index> duplicate(const Stream& stream);
    //! Returns what keeps `onHost` as it is, whatever becomes of the map.
    std::shared_ptr<const void> hostIndices() const { return onHost_; }

private:
    void requireDeviceOf(const Stream& stream) const;
    void takeFromHost(const Stream& stream, const AnyArray& source, MapIndices* indices,
                      bool borrows);
    void takeFromGpu(const Stream& stream, const AnyArray& source, MapIndices* indices,
                     bool borrows);
    void fetch(const Stream& stream);
    std::optional<Index> findDuplicate();
    const std::int32_t* markedOnGpu(const Stream& stream);

    Device device_;
    Index size_ = 0;
    MapIndices indices_;
    std::uint64_t version_ = 0;
    bool hasEnded_ = false;
    HostCopies copies_;
    std::shared_ptr<HostCopy> onHost_;
    DeviceArray<std::int32_t> onGpu_;
    //! Of the memory that `onDevice` points to, if that is an array of the library.
    MemoryRecord* owner_ = nullptr;
    std::optional<MemoryWatch> borrowed_;

    //! Guards what is worked out later: the host's copy of a GPU's indices, and the rest below.
    std::mutex mutex_;
    bool isOnHost_ = true;
    bool isSearched_ = false;
    std::optional<Index> duplicate_;
    std::vector<std::uint64_t> seenOnHost_;
    bool isMarked_ = false;
    DeviceArray<std::uint32_t> seenOnGpu_;
    //! A GPU's indices, with MapIndices::c_repeated for all but one of those that are equal.
    DeviceArray<std::int32_t> marked_;
};

} // namespace gmx::prim::detail

#endif
