/*! \internal \file
 * \brief A move: the unit into which the planner cuts a transfer, and which back ends run.
 */
#ifndef MDPRIM_GPU_UTILS_PLANNER_MOVE_H
#define MDPRIM_GPU_UTILS_PLANNER_MOVE_H

#include <array>
#include <cstdint>

#include "gromacs/gpu_utils/layout.h"
#include "gromacs/gpu_utils/operand.h"
#include "gromacs/math/host_device.h"

namespace gmx::prim::detail
{

//! A layout's three axes and one for the scalars in an element.
constexpr int c_moveAxes = 4;
//! The most components that can each have an origin or a fill value of their own.
constexpr int c_valueSlots = 4;

MDPRIM_HOST_DEVICE constexpr int sizeOf(ScalarType type)
{
    return type < ScalarType::Float    ? 1 << (static_cast<int>(type) % 4)
           : type == ScalarType::Float ? 4
                                       : 8;
}

inline Index roundedUp(Index count, Index multiple)
{
    return (count + multiple - 1) / multiple * multiple;
}

//! Where one side's scalars lie. Distances are in bytes.
struct Side
{
    //! Null for a source of constants.
    char* data = nullptr;
    Index strides[c_moveAxes] = {};
    Index packStride = 0;
    Index packPhase = 0;
    //! From the high word of a double-single number to its low word.
    Index lowOffset = sizeof(float);
    double scale = 1;
    int packShift = 0;
    ScalarType type = ScalarType::UInt8;

    MDPRIM_HOST_DEVICE bool isPacked() const { return packShift != 0; }
    MDPRIM_HOST_DEVICE bool isSplit() const { return lowOffset != sizeof(float); }

    MDPRIM_HOST_DEVICE Index itemOffset(Index item) const
    {
        if (!isPacked())
        {
            return item * strides[0];
        }
        const Index packs = (item + packPhase) >> packShift;
        return packs * packStride + (item - packs * (Index{ 1 } << packShift)) * strides[0];
    }

    //! Makes \p index the first one along \p axis.
    void advance(int axis, Index index);
};

//! An IndexMap's entries, from position `first` on.
struct MapIndices
{
    const std::int32_t* onHost = nullptr;
    const std::int32_t* onDevice = nullptr;
    Index first = 0;
    Index bound = 0;
    bool isWide = false;
    bool hasHoles = false;
    //! Whether the entries jump about so much that the hardware cannot prefetch their items.
    bool isScattered = false;

    MDPRIM_HOST_DEVICE Index operator[](Index position) const
    {
#ifdef __CUDA_ARCH__
        return isWide ? __ldg(reinterpret_cast<const Index*>(onDevice) + first + position)
                      : __ldg(onDevice + first + position);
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

//! What is computed besides the conversion.
struct Arithmetic
{
    double factor = 1;
    bool isScaled = false;
    bool adds = false;

    MDPRIM_HOST_DEVICE bool isNone() const { return !isScaled && !adds; }
};

//! Sends each scalar of a box of indices from one side to the other. Axis 0 has the packs and map.
struct Move
{
    Index extents[c_moveAxes] = { 1, 1, 1, 1 };
    Side from;
    Side to;
    MapIndices map;
    Arithmetic arithmetic;
    double origins[c_valueSlots] = {};
    //! What holes get if `fillsHoles`, as the destination's bits.
    std::uint64_t fills[c_valueSlots] = {};
    //! What the other elements get if there is no source, as the destination's bits.
    std::uint64_t constants[c_valueSlots] = {};
    //! The axis that picks from those three lists, or -1 if their first entries serve all.
    int componentAxis = -1;
    MapRole mapRole = MapRole::None;
    bool fillsHoles = false;

    Index size() const { return extents[0] * extents[1] * extents[2] * extents[3]; }
    Index bytesTouched() const { return size() * (sizeOf(from.type) + sizeOf(to.type)); }
    MDPRIM_HOST_DEVICE bool isConstant() const { return from.data == nullptr; }
    MDPRIM_HOST_DEVICE bool isMapped() const { return mapRole != MapRole::None; }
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
        return !isCopy() && (to.type < ScalarType::Float || to.type == ScalarType::FixedPoint);
    }
};

//! A list of moves that someone else owns.
struct Moves
{
    const Move* first;
    std::size_t count;

    const Move* begin() const { return first; }
    const Move* end() const { return first + count; }
};

//! Returns the part of \p move with \p count indices of \p axis from \p first.
Move sliced(Move move, int axis, Index first, Index count);

//! Returns the same work in as few axes, and as wide words, as it allows, with the fast axes first.
Move simplified(Move move);

using AxisList = std::array<int, c_moveAxes>;

//! Returns the axes from the shortest step on \p side to the longest, then those of extent 1.
AxisList axesByStride(const Index (&extents)[c_moveAxes], const Side& side);

//! How to cut a move into pieces: along which axis, and at multiples of what.
struct Cut
{
    int axis;
    Index granule;
};

//! Returns the cut into \p pieces even parts that keeps the longest runs on both sides.
Cut cutOf(const Move& move, const Side& side, const Side& other, Index pieces);

inline Cut cutOf(const Move& move, const Side& side, Index pieces)
{
    return cutOf(move, side, side, pieces);
}

//! Throws the std::range_error for a value that did not fit its destination.
[[noreturn]] void failValueRange();

} // namespace gmx::prim::detail

#endif
