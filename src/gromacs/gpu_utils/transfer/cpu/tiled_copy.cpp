#include "gromacs/gpu_utils/transfer/cpu/tiled_copy.h"

#include <algorithm>
#include <cstring>
#include <optional>

#include "gromacs/gpu_utils/transfer/cpu/loop_nest.h"
#include "gromacs/gpu_utils/transfer/cpu/simd_kernels.h"
#include "gromacs/gpu_utils/transfer/plan/element_operation.h"

namespace gmx::prim::detail
{
namespace
{

//! Rows and packs with more lanes than this are long enough to count as planes.
constexpr Index c_mostLanes = 16;
//! A tile has this many more items than it steps, so that each run can end on a cache line.
constexpr Index c_margin = 16;
constexpr Index c_tileLaneBytes = 128;
constexpr Index c_tileItems = 256;
//! A tile's rows, this much of each, fit the second-level cache.
constexpr Index c_panelBytes = 2048;
constexpr Index c_bufferBytes = (c_tileItems + c_margin) * c_tileLaneBytes;
//! Narrower packs take the scalar loop.
constexpr Index c_leastWidth = 4;

//! How the destination orders a sheet of items and lanes.
enum class Order
{
    Planes,
    Rows,
    Packs
};

struct TileAxes
{
    int items;
    int lanes;
    Order order;
};

std::optional<TileAxes> chooseAxes(const CopyTask& task)
{
    const StridedBuffer& to = task.to;
    const Index bytes = sizeOf(to.type);
    if (to.isPacked())
    {
        const Index width = Index{ 1 } << to.packShift;
        const Index lanes = task.extents[1];
        const bool isDense = to.strides[0] == bytes
                             && (lanes == 1 || to.strides[1] == width * bytes)
                             && to.packStride == width * lanes * bytes;
        const bool fits = to.packPhase == 0 && width >= c_leastWidth && width <= c_margin
                          && lanes <= c_mostLanes;
        return isDense && fits ? std::optional(TileAxes{ 0, 1, Order::Packs }) : std::nullopt;
    }
    const AxisList axes = axesByStride(task.extents, to);
    const Index run = task.extents[axes[0]];
    if (to.strides[axes[0]] != bytes)
    {
        return std::nullopt;
    }
    if (run > c_mostLanes)
    {
        return TileAxes{ axes[0], fastestAxisBut(axes[0], task, task.from), Order::Planes };
    }
    const bool isRows = task.extents[axes[1]] > 1 && to.strides[axes[1]] == run * bytes;
    return isRows ? std::optional(TileAxes{ axes[1], axes[0], Order::Rows }) : std::nullopt;
}

//! Copies \p count pieces of \p Bytes between a lane of some packs and its plane.
template<Index Bytes, bool IsToPlanes>
void exchangePieces(char* packed, Index packStride, char* planar, Index count)
{
#pragma GCC unroll 4
    for (Index piece = 0; piece < count; ++piece, packed += packStride, planar += Bytes)
    {
        __builtin_prefetch(IsToPlanes ? packed + 3072 : planar + 1024);
        std::memcpy(IsToPlanes ? planar : packed, IsToPlanes ? packed : planar, Bytes);
    }
}

//! Copies between planes and packs, from the packs' item \p first.
template<Index Bytes, bool IsToPlanes>
void repack(char* packs, const StridedBuffer side, Index laneStride, Index first,
            const Planes planes)
{
    const Index width = Index{ 1 } << side.packShift;
    const Index head = std::min(planes.items, -(first + side.packPhase) & (width - 1));
    const Index whole = side.strides[0] == Bytes ? (planes.items - head) >> side.packShift : 0;
    const Index pieceItems = std::min(width, 2 * c_leastWidth);
    const auto exchange = pieceItems == c_leastWidth
                                  ? exchangePieces<c_leastWidth * Bytes, IsToPlanes>
                                  : exchangePieces<2 * c_leastWidth * Bytes, IsToPlanes>;
    for (Index lane = 0; lane < planes.lanes; ++lane)
    {
        const auto packed = [&](Index item)
        { return packs + side.itemOffset(first + item) + lane * laneStride; };
        char* const plane = planes.data + lane * planes.pitch;
        const auto exchangeEach = [&](Index begin, Index end)
        {
            for (Index item = begin; item < end; ++item)
            {
                exchangePieces<Bytes, IsToPlanes>(packed(item), 0, plane + item * Bytes, 1);
            }
        };
        exchangeEach(0, head);
        if (width == pieceItems)
        {
            exchange(packed(head), side.packStride, plane + head * Bytes, whole);
        }
        for (Index item = head; width > pieceItems && item < head + whole * width; item += width)
        {
            exchange(packed(item), pieceItems * Bytes, plane + item * Bytes, width / pieceItems);
        }
        exchangeEach(head + whole * width, planes.items);
    }
}

template<Index Bytes>
void gatherWords(const char* from, Index itemStride, Index laneStride, const Planes planes)
{
    for (Index lane = 0; lane < planes.lanes; ++lane)
    {
        for (Index item = 0; item < planes.items; ++item)
        {
            std::memcpy(planes.data + lane * planes.pitch + item * Bytes,
                        from + item * itemStride + lane * laneStride, Bytes);
        }
    }
}

//! Calls \p work with \p bytes, the size of a scalar, as a constant.
template<typename Work>
void withWordBytes(Index bytes, const Work& work)
{
    bytes == 1   ? work(std::integral_constant<Index, 1>())
    : bytes == 2 ? work(std::integral_constant<Index, 2>())
    : bytes == 4 ? work(std::integral_constant<Index, 4>())
                 : work(std::integral_constant<Index, 8>());
}

class TiledCopy
{
public:
    TiledCopy(const CopyTask& task, TileAxes axes, int operation, CacheUse cacheUse, bool* fits) :
        task_(task), conversion_(task), fits_(fits), axes_(axes),
        kernels_(simdKernels(operation, sizeOf(task.from.type))),
        fromBytes_(sizeOf(task.from.type)), toBytes_(sizeOf(task.to.type)),
        width_(Index{ 1 } << task.to.packShift), items_(task.extents[axes.items] / width_ * width_),
        lanes_(task.extents[axes.lanes]), cacheUse_(cacheUse),
        streams_(cacheUse.stores == Stores::Streaming && !task.arithmetic.adds && toBytes_ >= 4),
        operation_(operation)
    {}

    //! Returns how many indices of axis 0 it has done.
    Index run()
    {
        const StridedBuffer& from = task_.from;
        const bool isDirect = isInDestinationOrder();
        const bool packsFit = !from.isPacked()
                              || (axes_.items == 0 && Index{ 1 } << from.packShift >= c_leastWidth);
        // The words of a double-single array may be aligned to 4 bytes only.
        const bool hasWords = from.type != ScalarType::DoubleSingle;
        if (task_.componentAxis == axes_.items || (!isDirect && (!hasWords || !packsFit)))
        {
            return 0;
        }
        tabulateParameters();
        forEachSheet(task_, axes_.items, axes_.lanes,
                     [&](const Sheet& sheet) { isDirect ? runDirect(sheet) : runTiles(sheet); });
        if (streams_)
        {
            fenceStreamingStores();
        }
        return axes_.items == 0 ? items_ : task_.extents[0];
    }

private:
    bool isInDestinationOrder() const
    {
        const StridedBuffer& from = task_.from;
        const auto matches = [&](Index fromStride, Index toStride)
        { return fromStride * toBytes_ == toStride * fromBytes_; };
        return task_.isConstant()
               || (from.packShift == task_.to.packShift && from.packPhase == 0
                   && matches(from.packStride, task_.to.packStride)
                   && matches(from.strides[axes_.items], task_.to.strides[axes_.items])
                   && (axes_.order == Order::Planes
                       || matches(from.strides[axes_.lanes], task_.to.strides[axes_.lanes])));
    }

    //! Lists the parameters as a run meets them: one list if it mixes components, else one for
    //! each.
    void tabulateParameters()
    {
        const bool mixes = axes_.order != Order::Planes && task_.componentAxis == axes_.lanes;
        period_ = mixes ? static_cast<int>(width_ * lanes_) : 1;
        const Index lists =
                task_.componentAxis < 0 || mixes ? 1 : task_.extents[task_.componentAxis];
        ElementOperations::visit(
                operation_,
                [&](auto tag)
                {
                    using Operation = typename decltype(tag)::Type;
                    for (Index list = 0; list < lists; ++list)
                    {
                        auto* entries =
                                reinterpret_cast<typename Operation::Parameter*>(parameters_[list]);
                        for (int i = 0, phase = 0; i < period_ + scalarsPerBlock(toBytes_); ++i)
                        {
                            entries[i] = parameterOf<Operation>(
                                    task_.parameters[list + (phase >> task_.to.packShift)]);
                            phase = phase + 1 < period_ ? phase + 1 : 0;
                        }
                    }
                });
    }

    //! Converts \p count scalars, from scalar \p first of the sheet's run for \p lane.
    void convert(const Sheet& sheet, Index lane, Index first, Index count, const char* from) const
    {
        const Index list = sheet.component + (task_.componentAxis == axes_.lanes ? lane : 0);
        char* const to = sheet.to + lane * task_.to.strides[axes_.lanes] + first * toBytes_;
        const int phase = period_ > 1 ? static_cast<int>(first % period_) : 0;
        *fits_ &= kernels_.convert(
                conversion_, { from, to, count, parameters_[list], period_, phase, cacheUse_ });
    }

    void runDirect(const Sheet& sheet) const
    {
        const Index runs = axes_.order == Order::Planes ? lanes_ : 1;
        for (Index lane = 0; lane < runs; ++lane)
        {
            convert(sheet, lane, 0, items_ * lanes_ / runs,
                    sheet.from + lane * task_.from.strides[axes_.lanes]);
        }
    }

    void runTiles(const Sheet& sheet)
    {
        const Index tileLanes = std::min(lanes_, c_tileLaneBytes / fromBytes_);
        const Index reach = c_tileItems + (streams_ ? c_margin : 0);
        const Index toLaneStride = task_.to.strides[axes_.lanes];
        // A copy within the cache is rearranged straight into its destination.
        const bool isLastStage =
                task_.isCopy() && !streams_ && !cacheUse_.prefetches && tileLanes <= 4;
        const bool readsPanels =
                cacheUse_.prefetches && lanes_ > tileLanes
                && task_.from.strides[axes_.lanes] == fromBytes_
                && prefetchFor(items_ * lanes_ * fromBytes_) == Prefetch::Interleaved;
        for (Index item = 0; item < items_; item += c_tileItems)
        {
            for (Index lane = 0; lane < lanes_; lane += tileLanes)
            {
                if (readsPanels && lane * fromBytes_ % c_panelBytes == 0)
                {
                    prefetchPanel(sheet, item, lane);
                }
                const Planes buffer = { planes_, reach * fromBytes_, std::min(reach, items_ - item),
                                        std::min(tileLanes, lanes_ - lane) };
                char* const to = sheet.to + lane * toLaneStride
                                 + (axes_.order == Order::Planes ? item : item * lanes_) * toBytes_;
                if (isLastStage && axes_.order == Order::Planes)
                {
                    load(sheet, item, lane, { to, toLaneStride, buffer.items, buffer.lanes });
                    continue;
                }
                const Planes tile = load(sheet, item, lane, buffer);
                if (axes_.order == Order::Planes)
                {
                    for (Index i = 0; i < tile.lanes; ++i)
                    {
                        store(sheet, lane + i, item, c_tileItems, items_,
                              tile.data + i * tile.pitch);
                    }
                }
                else if (join(tile, isLastStage ? to : joined_); !isLastStage)
                {
                    store(sheet, 0, item * lanes_, c_tileItems * lanes_, items_ * lanes_, joined_);
                }
            }
        }
    }

    //! Asks for the next tiles along some wide rows, row by row, which an Intel core can follow.
    void prefetchPanel(const Sheet& sheet, Index item, Index lane) const
    {
        const Index bytes = std::min(c_panelBytes, (lanes_ - lane) * fromBytes_);
        for (Index row = item; row < std::min(items_, item + c_tileItems); ++row)
        {
            const char* const first =
                    sheet.from + row * task_.from.strides[axes_.items] + lane * fromBytes_;
            for (Index byte = 0; byte < bytes; byte += c_lineBytes)
            {
                __builtin_prefetch(first + byte, 0, 2);
            }
        }
    }

    //! Returns a tile of the source as planes: in place if it is so, and otherwise in \p buffer.
    Planes load(const Sheet& sheet, Index item, Index lane, const Planes& buffer) const
    {
        const StridedBuffer& side = task_.from;
        const Index itemStride = side.strides[axes_.items];
        const Index laneStride = side.strides[axes_.lanes];
        char* const start = const_cast<char*>(sheet.from) + lane * laneStride;
        if (side.isPacked())
        {
            withWordBytes(fromBytes_, [&](auto bytes)
                          { repack<bytes, true>(start, side, laneStride, item, buffer); });
        }
        else if (itemStride == fromBytes_)
        {
            return { start + item * itemStride, laneStride, buffer.items, buffer.lanes };
        }
        else if (laneStride == fromBytes_ && lanes_ > 1)
        {
            kernels_.splitRows(start + item * itemStride, itemStride, buffer);
        }
        else
        {
            withWordBytes(fromBytes_,
                          [&](auto bytes)
                          {
                              gatherWords<bytes>(start + item * itemStride, itemStride, laneStride,
                                                 buffer);
                          });
        }
        return buffer;
    }

    //! Writes \p tile to \p to, in the order of the destination's rows or packs.
    void join(const Planes& tile, char* to) const
    {
        if (axes_.order == Order::Rows)
        {
            kernels_.joinRows(tile, to);
            return;
        }
        StridedBuffer packs;
        packs.strides[0] = fromBytes_;
        packs.packShift = task_.to.packShift;
        packs.packStride = width_ * lanes_ * fromBytes_;
        withWordBytes(fromBytes_, [&](auto bytes)
                      { repack<bytes, false>(to, packs, width_ * bytes, 0, tile); });
    }

    /*! \brief Stores a tile's part of a run of \p length scalars, which is \p step from \p first.
     *
     * Where it streams, the borders between tiles move up to the next cache line.
     */
    void store(const Sheet& sheet, Index lane, Index first, Index step, Index length,
               const char* tile) const
    {
        const auto start =
                reinterpret_cast<std::intptr_t>(sheet.to + lane * task_.to.strides[axes_.lanes]);
        const Index skew = streams_ ? (-start & (c_lineBytes - 1)) >> (toBytes_ == 4 ? 2 : 3) : 0;
        const Index begin = first == 0 ? 0 : first + skew;
        const Index end = std::min(length, first + step + skew);
        if (begin < end)
        {
            convert(sheet, lane, begin, end - begin, tile + (begin - first) * fromBytes_);
        }
    }

    const CopyTask& task_;
    Conversion conversion_;
    bool* fits_;
    TileAxes axes_;
    SimdKernels kernels_;
    Index fromBytes_;
    Index toBytes_;
    Index width_;
    Index items_;
    Index lanes_;
    CacheUse cacheUse_;
    bool streams_;
    int operation_;
    int period_ = 1;
    alignas(c_lineBytes) char parameters_[c_valueSlots]
                                         [8 * (c_margin * c_valueSlots + c_lineBytes)];
    alignas(c_lineBytes) char planes_[c_bufferBytes];
    alignas(c_lineBytes) char joined_[c_bufferBytes];
};

} // namespace

Index copyInTiles(const CopyTask& task, int operation, CacheUse cacheUse, bool* fits)
{
    if (task.isMapped() || task.from.isSplit() || task.to.isSplit())
    {
        return 0;
    }
    const std::optional<TileAxes> axes = chooseAxes(task);
    return axes ? TiledCopy(task, *axes, operation, cacheUse, fits).run() : 0;
}

} // namespace gmx::prim::detail
