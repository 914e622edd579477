/*! \internal \file
 * \brief Tasks of items with a few lanes each, in so few bytes that a kernel starts on them at
 * once.
 */
#ifndef MDPRIM_GPU_UTILS_TRANSFER_PLAN_ITEM_JOB_H
#define MDPRIM_GPU_UTILS_TRANSFER_PLAN_ITEM_JOB_H

#include <cstdint>

#include "gromacs/gpu_utils/detail/stream_backend.h"
#include "gromacs/gpu_utils/transfer/plan/conversion.h"
#include "gromacs/gpu_utils/transfer/plan/tiling.h"

namespace gmx::prim::detail
{

//! A thread takes one lane of an item, so this is a multiple of 1, 2, 3, 4 and 6 warps.
constexpr int c_itemThreads = 192;
//! A thread has the loads of this many items in flight.
constexpr int c_itemsInFlight = 4;

struct ItemSide
{
    char* data;
    //! In bytes.
    int itemStride;
    int laneStride;
};

//! What every launch reads comes first, since each further line of parameters is a cache miss.
struct ItemJob
{
    ItemSide from;
    ItemSide to;
    const std::int32_t* map;
    std::uint32_t bound;
    int items;
    //! The AxisRanges of items.
    int first;
    int count;
    int pitch;
    int itemsPerBlock;
    SmallDivisor perItem;
    std::uint8_t lanes;
    std::uint8_t itemsPerPass;
    MapRole mapRole;
    Holes holes;
    //! The task's place in ElementOperations.
    std::uint8_t operation;
    //! Whether the lane picks from `parameters` and `fills`.
    bool hasLaneValues;

    std::uint64_t parameters[c_valueSlots];
    std::uint64_t fills[c_valueSlots];
    Index fromLowOffset;
    Index toLowOffset;
    Conversion conversion;
};

//! An array whose items are runs of scalars.
struct RowSide
{
    char* data;
    Index stride;
};

//! A gather or a sum of sources, for a thread that takes a whole row as a hand-written kernel does.
struct RowJob
{
    RowSide from;
    RowSide to;
    const std::int32_t* map;
    int items;
    std::uint32_t bound;
    std::uint8_t addendCount;
    //! Bit 0 is for `from`, and the others are for the addends.
    std::uint8_t clears;
    bool addsOld;
    Holes holes;
    std::uint8_t lanes;
    std::uint8_t scalarBytes;
    RowSide addends[c_maxAddends];
    std::uint64_t fills[c_valueSlots];
};

/*! \brief Describes the \p ranges of \p task, if they have that form and tiles would be no faster.
 *
 * The caller sets `itemsPerBlock`.
 */
bool describeItems(const CopyTask& task, const AxisRanges& ranges, Direction direction,
                   ItemJob* job);

//! Describes \p chain, a task with any followers, if it copies words or sums floats or doubles in
//! rows.
bool describeRows(const CopyTask* chain, RowJob* job);

} // namespace gmx::prim::detail

#endif
