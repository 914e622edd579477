/*! \internal \file
 * \brief A task: the unit into which the planner cuts a transfer, and which back ends run.
 */
#ifndef MDPRIM_GPU_UTILS_TRANSFER_PLAN_COPY_TASK_H
#define MDPRIM_GPU_UTILS_TRANSFER_PLAN_COPY_TASK_H

#include <algorithm>
#include <cstdint>

#include "gromacs/gpu_utils/arrays/region.h"
#include "gromacs/gpu_utils/detail/faults.h"
#include "gromacs/gpu_utils/layout.h"
#include "gromacs/gpu_utils/transfer/limits.h"
#include "gromacs/math/host_device.h"

namespace gmx::prim::detail
{

inline Index roundedUp(Index count, Index multiple)
{
    return (count + multiple - 1) / multiple * multiple;
}

//! An IndexMap's entries, from position `first` on.
struct MapIndices
{
    //! What a GPU stores for an index that is out of range, or that a scatter has met before.
    static constexpr int c_outside = -2;
    static constexpr int c_repeated = INT32_MIN + 1;

    const std::int32_t* onHost = nullptr;
    const std::int32_t* onDevice = nullptr;
    Index first = 0;
    Index bound = 0;
    bool isWide = false;
    //! Whether there may be any.
    bool hasHoles = false;
    //! Whether `onDevice` may hold bad indices.
    bool isUnchecked = false;
    //! Whether the entries jump about so much that the hardware cannot prefetch their items.
    bool isScattered = false;

    bool isItem(Index entry) const
    {
        return static_cast<std::uint64_t>(entry) < static_cast<std::uint64_t>(bound);
    }

    //! On a GPU this load is cached, yet stays behind the wait for an earlier kernel.
    template<typename Integer>
    static MDPRIM_INLINE Integer load(const Integer* entry)
    {
#ifdef __CUDA_ARCH__
        return __ldca(entry);
#else
        return *entry;
#endif
    }

    MDPRIM_HOST_DEVICE Index operator[](Index position) const
    {
#ifdef __CUDA_ARCH__
        return isWide ? load(reinterpret_cast<const Index*>(onDevice) + first + position)
                      : load(onDevice + first + position);
#else
        Index wide = 0;
        return isWide ? (__builtin_memcpy(&wide, onHost + 2 * (first + position), sizeof(wide)),
                         wide)
                      : onHost[first + position];
#endif
    }
};

enum class MapRole : std::uint8_t
{
    None,
    //! The map indexes the source.
    Gather,
    //! The map indexes the destination.
    Scatter,
    //! The map only says where the holes are.
    Mask
};

//! What a gather does where its map has no item.
enum class Holes : std::uint8_t
{
    Kept,
    Filled,
    //! With the nearest value to a constant that the destination cannot hold, which is a fault.
    FilledOutOfRange
};

//! Lets a loop gather its faults in a register.
MDPRIM_HOST_DEVICE constexpr unsigned faultBit(Fault fault)
{
    return 1U << static_cast<unsigned>(fault);
}

//! Returns the faults of a position whose \p entry is no item.
MDPRIM_HOST_DEVICE inline unsigned faultsOfSkipping(Index entry, Holes holes)
{
    return entry == -1 ? (holes == Holes::FilledOutOfRange ? faultBit(Fault::ValueRange) : 0)
           : entry == MapIndices::c_repeated ? faultBit(Fault::MapDuplicate)
                                             : faultBit(Fault::MapIndex);
}

MDPRIM_HOST_DEVICE inline void raiseEach(unsigned bits, Faults* faults)
{
    for (int kind = 0; bits != 0; ++kind, bits >>= 1U)
    {
        if ((bits & 1U) != 0)
        {
            faults->raise(static_cast<Fault>(kind));
        }
    }
}

//! What is computed besides the conversion.
struct Arithmetic
{
    double factor = 1;
    bool isScaled = false;
    bool adds = false;

    MDPRIM_HOST_DEVICE bool isNone() const { return !isScaled && !adds; }
};

//! Sends each scalar of a box of indices from one side to the other. Axis 0 has the packs and map.
struct CopyTask
{
    Index extents[c_scalarAxes] = { 1, 1, 1, 1 };
    StridedBuffer from;
    StridedBuffer to;
    MapIndices map;
    Arithmetic arithmetic;
    //! The bits of an origin; if there is no source, those of the destination's constant.
    std::uint64_t parameters[c_valueSlots] = {};
    //! What holes get if they are filled, as the destination's bits.
    std::uint64_t fills[c_valueSlots] = {};
    //! The axis that picks from those two lists, or -1 if their first entries serve all.
    int componentAxis = -1;
    MapRole mapRole = MapRole::None;
    Holes holes = Holes::Kept;
    /*! \brief How many of the next tasks form a chain with this one: sums and clearings.
     *
     * All have the same extents, and each index passes through them in order.
     */
    std::uint8_t followers = 0;

    Index size() const { return extents[0] * extents[1] * extents[2] * extents[3]; }
    Index bytesTouched() const { return size() * (sizeOf(from.type) + sizeOf(to.type)); }
    MDPRIM_HOST_DEVICE bool isConstant() const { return from.data == nullptr; }
    MDPRIM_HOST_DEVICE bool isMapped() const { return mapRole != MapRole::None; }
    MDPRIM_HOST_DEVICE bool fillsHoles() const { return holes != Holes::Kept; }
    //! Whether axis 0 is more than a stride on each side.
    bool hasIrregularItems() const { return isMapped() || from.isPacked() || to.isPacked(); }
    //! Whether the bits arrive unchanged.
    MDPRIM_HOST_DEVICE bool isCopy() const
    {
        return from.type == to.type && from.scale == to.scale && arithmetic.isNone();
    }
    //! Whether a value may not fit the destination.
    bool isChecked() const
    {
        return !isCopy() && (isInteger(to.type) || to.type == ScalarType::FixedPoint);
    }
    //! Whether a kernel may have something to report.
    bool mayFault() const { return isChecked() || (isMapped() && map.isUnchecked); }
};

//! Returns the scalars on \p side of \p task, as if it had no map.
inline Region regionOf(const CopyTask& task, const StridedBuffer& side)
{
    return { { task.extents[0], task.extents[1], task.extents[2], task.extents[3] }, side };
}

//! A list of tasks that someone else owns.
struct CopyTasks
{
    const CopyTask* first;
    std::size_t count;

    const CopyTask* begin() const { return first; }
    const CopyTask* end() const { return first + count; }
};

//! Returns the part of \p task with \p count indices of \p axis from \p first.
CopyTask sliced(CopyTask task, int axis, Index first, Index count);

//! Returns the same work in as few axes, and as wide words, as it allows, with the fast axes first.
CopyTask simplified(CopyTask task);

//! Returns a gapless side at \p buffer with the type of \p typed, in the \p order of another side.
//! Packs become planes.
StridedBuffer denseSide(const CopyTask& task, StridedBuffer order, const StridedBuffer& typed,
                        char* buffer);

//! How to cut a task into pieces: along which axis, and at multiples of what.
struct Cut
{
    int axis;
    Index granule;
};

//! Returns the cut into \p pieces even parts that keeps the longest runs on both sides.
Cut cutOf(const CopyTask& task, const StridedBuffer& side, const StridedBuffer& other,
          Index pieces);

inline Cut cutOf(const CopyTask& task, const StridedBuffer& side, Index pieces)
{
    return cutOf(task, side, side, pieces);
}

//! Calls \p visit with parts of \p task of at most \p scalars each, in the order of its \p side.
template<typename Visit>
// NOLINTNEXTLINE(misc-no-recursion): one level per axis.
void forEachPart(const CopyTask& task, const StridedBuffer& side, Index scalars, const Visit& visit)
{
    if (task.size() <= scalars)
    {
        visit(task);
        return;
    }
    const Cut cut = cutOf(task, side, (task.size() + scalars - 1) / scalars);
    const Index extent = task.extents[cut.axis];
    const Index step =
            std::max<Index>(scalars / (task.size() / extent) / cut.granule, 1) * cut.granule;
    for (Index first = 0; first < extent; first += step)
    {
        forEachPart(sliced(task, cut.axis, first, std::min(step, extent - first)), side, scalars,
                    visit);
    }
}

} // namespace gmx::prim::detail

#endif
