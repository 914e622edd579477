#include "gromacs/gpu_utils/transfer/plan/transfer_plan.h"

#include <algorithm>
#include <cstring>
#include <ostream>

#include "gromacs/gpu_utils/arrays/checks.h"
#include "gromacs/gpu_utils/cpu/float_mode.h"
#include "gromacs/gpu_utils/detail/message.h"
#include "gromacs/gpu_utils/transfer/map_state.h"
#include "gromacs/gpu_utils/transfer/plan/conversion.h"

namespace gmx::prim::detail
{

namespace
{

//! The place of the fourth lane along axis 1.
constexpr Index c_lane = 3;

//! Prints a region's extents.
struct Extents
{
    const Region& region;

    friend std::ostream& operator<<(std::ostream& out, const Extents& shown)
    {
        const Index* extents = shown.region.extents;
        for (int axis = 0; axis < c_scalarAxes; ++axis)
        {
            if (axis == 0
                || std::any_of(extents + axis, extents + c_scalarAxes,
                               [](Index n) { return n != 1; }))
            {
                out << (axis > 0 ? " x " : "") << extents[axis];
            }
        }
        return out;
    }
};

//! Returns the last axis of the array's region, or axis 1, of extent 1, if it has only items.
int componentAxisOf(const AnyArray& array)
{
    const int rank =
            array.layout->rank() + (array.components > 1 ? 1 : 0) + (array.parts > 1 ? 1 : 0);
    return std::clamp(rank - 1, 1, c_scalarAxes - 1);
}

void checkOptions(const Transfer& transfer, Direction direction)
{
    const TransferSettings& settings = transfer.options().settings();
    const bool sums = settings.addends[0].has_value();
    if (!transfer.to().array.isNumeric
        && (settings.laneSource || settings.laneConstant || settings.origin || settings.factor
            || settings.adds || sums || settings.fill))
    {
        fail("a type that is not a number is only copied, but got an origin, factor, sum, fill or "
             "fourth lane");
    }
    if (settings.scatter != nullptr && (settings.gather != nullptr || sums))
    {
        fail("a transfer that scatters neither gathers nor adds further arrays, but got both");
    }
    if ((sums || settings.clearsSource) && direction != Direction::Copy)
    {
        fail("only a copy adds further arrays or clears its source; do that before or after the "
             "bus");
    }
    if (settings.clearsSource && !transfer.isSourceWritable())
    {
        fail("a source that is cleared must be writable, but it is const");
    }
}

void checkMap(Index size, Index bound, const char* listed, Index positions, const char* indexed,
              Index items)
{
    if (size != positions)
    {
        fail("the index map needs an entry for each of the ", positions, " items of the ", listed,
             ", but has ", size);
    }
    if (bound > items)
    {
        fail("the index map was built for ", bound, " items, but the ", indexed, " has only ",
             items);
    }
}

void checkExtents(const Region& from, const Region& to, int firstAxis, const char* name)
{
    if (!std::equal(from.extents + firstAxis, std::end(from.extents), to.extents + firstAxis))
    {
        fail("the destination needs ", name, "'s extents, ", Extents{ from }, ", but has ",
             Extents{ to });
    }
}

void checkComponentValues(const char* what, const std::optional<ComponentValues>& values,
                          Index least, Index most)
{
    if (values && values->count() != 1 && (values->count() < least || values->count() > most))
    {
        fail(what, " needs one value, or one for each of the ", least, " components, but has ",
             values->count());
    }
}

//! Returns the bits that \p side stores for \p constant. If they differ it clears \p fits, or
//! throws.
std::uint64_t encoded(const Constant& constant, const StridedBuffer& side, bool* fits = nullptr)
{
    const DefaultFloatMode mode;
    CopyTask task;
    task.to = side;
    task.from.type = ScalarType::Double;
    AnyScalar value = AnyScalar::of(constant.value);
    if (constant.lost != 0)
    {
        task.from.type = constant.value < 0 ? ScalarType::Int64 : ScalarType::UInt64;
        value.bits = static_cast<std::uint64_t>(static_cast<WideInteger>(constant.value)
                                                + constant.lost);
    }
    const AnyResult result = convertedAny(value, {}, 0, Conversion(task));
    if (fits != nullptr)
    {
        *fits = *fits && result.fits;
    }
    else if (!result.fits)
    {
        fail<std::range_error>("the destination cannot hold the constant ", constant.value);
    }
    return result.value.bits;
}

//! Returns a task without a source that covers \p region.
CopyTask constantTask(const Region& region)
{
    CopyTask task;
    std::copy_n(region.extents, c_scalarAxes, task.extents);
    task.to = region.side;
    task.from.type = region.side.type;
    task.from.scale = region.side.scale;
    return task;
}

//! Returns the task from \p from, if that has data, through the settings' map \p map to \p to.
CopyTask connected(const Region& from, const Region& to, const TransferSettings& settings,
                   const MapIndices& map)
{
    CopyTask task = constantTask(to);
    task.map = map;
    if (from.side.data != nullptr)
    {
        task.from = from.side;
    }
    if (settings.scatter != nullptr)
    {
        task.mapRole = MapRole::Scatter;
        task.extents[0] = from.extents[0];
    }
    if (settings.gather != nullptr)
    {
        task.mapRole = task.isConstant() ? MapRole::Mask : MapRole::Gather;
    }
    return task;
}

void setHoleFill(CopyTask* task, const TransferSettings& settings, Index firstComponent,
                 Index components)
{
    if (!settings.fill || settings.gather == nullptr || !task->map.hasHoles || task->size() == 0
        || (settings.fill->count() > 1 && settings.fill->count() <= firstComponent))
    {
        return;
    }
    bool fits = true;
    for (Index c = 0; c < std::min<Index>(components, c_valueSlots); ++c)
    {
        // Only the GPU knows whether its indices have a hole.
        task->fills[c] = encoded(settings.fill->constant(firstComponent + c), task->to,
                                 task->map.isUnchecked ? &fits : nullptr);
    }
    task->holes = fits ? Holes::Filled : Holes::FilledOutOfRange;
}

//! Lets fixed point be added to fixed point of the same scale as the integers that it is.
void useUnits(CopyTask* task)
{
    if (task->from.type == ScalarType::FixedPoint && task->to.type == ScalarType::FixedPoint
        && task->from.scale == task->to.scale && !task->arithmetic.isScaled)
    {
        task->from.type = task->to.type = ScalarType::Int64;
        task->from.scale = task->to.scale = 1;
    }
}

CopyTask mainTask(const Region& from, const Region& to, const TransferSettings& settings,
                  const MapIndices& map, int componentAxis)
{
    const Index components = to.extents[componentAxis];
    CopyTask task = connected(from, to, settings, map);
    setHoleFill(&task, settings, 0, components);
    if (!task.isConstant()) // Only an empty source is null, and then every position is a hole.
    {
        task.arithmetic = { settings.factor.value_or(1), settings.origin || settings.factor,
                            settings.adds };
    }
    for (Index c = 0; task.arithmetic.isScaled && settings.origin
                      && c < std::min<Index>(components, c_valueSlots);
         ++c)
    {
        task.parameters[c] = AnyScalar::of((*settings.origin)[c]).bits;
    }
    if ((settings.origin && settings.origin->count() > 1)
        || (task.fillsHoles() && settings.fill->count() > 1))
    {
        task.componentAxis = componentAxis;
    }
    if (settings.addends[0] && !settings.adds && map.hasHoles && !task.fillsHoles())
    {
        task.holes = Holes::Filled; // With zero, so that the sum does not start from the last one.
    }
    return task;
}

CopyTask laneTask(Region to, Index sourceItems, const TransferSettings& settings,
                  const MapIndices& map)
{
    to.extents[1] = 1;
    to.side.advance(1, c_lane);
    Region from = { { sourceItems, 1, 1, 1 }, {} };
    if (settings.laneSource)
    {
        const Layout& layout = *settings.laneSource->array.layout;
        if (layout.extent(0) != sourceItems || layout.size() != sourceItems)
        {
            fail("the fourth lane needs one value for each of the source's ", sourceItems,
                 " items, but got ", layout);
        }
        from.side = regionOf(settings.laneSource->array).side;
    }
    CopyTask task = connected(from, to, settings, map);
    if (settings.laneConstant && task.size() > 0)
    {
        task.parameters[0] = encoded(*settings.laneConstant, task.to);
    }
    setHoleFill(&task, settings, c_lane, 1);
    return task;
}

//! Returns the task that sets to zero what \p task reads.
CopyTask clearing(const CopyTask& task)
{
    CopyTask zeros = constantTask(regionOf(task, task.from));
    zeros.map = task.map;
    zeros.mapRole = task.mapRole == MapRole::Gather ? MapRole::Scatter : MapRole::None;
    return zeros;
}

Region paddedRegionOf(const AnyArray& array)
{
    return regionOf(KeptArray(array, array.layout->withPadding()));
}

} // namespace

void failComponentValues(std::size_t count)
{
    fail("expected from 1 to ", c_valueSlots, " values for the components, but got ", count);
}

void failAddends()
{
    fail("a copy adds at most ", c_maxAddends, " further arrays to its source");
}

TransferPlan::TransferPlan() :
    arena_(buffer_, sizeof(buffer_)), tasks_(&arena_), footprints_(&arena_)
{
    tasks_.reserve(c_inlineTasks);
    footprints_.reserve(2 * c_inlineTasks);
}

TransferPlan::TransferPlan(const TransferBatch& batch, Direction direction, const Stream& stream,
                           const std::shared_ptr<MapState>* maps) : TransferPlan()
{
    tasks_.reserve(static_cast<std::size_t>(batch.end() - batch.begin()));
    footprints_.reserve(2 * tasks_.capacity());
    for (const Transfer& transfer : batch)
    {
        checkOptions(transfer, direction);
        forEachOperand(transfer,
                       [&](const char* name, const Operand& operand, Access access)
                       {
                           const bool isOnHost =
                                   direction
                                   == (&operand == &transfer.to() ? Direction::Download
                                                                  : Direction::Upload);
                           requireDevice(name, operand.array.device,
                                         isOnHost ? Device::cpu() : stream.device());
                           beginUse(stream, name, operand.array, access);
                       });
        if (mapOf(transfer) == nullptr)
        {
            addTransfer(transfer, {}, 0);
        }
        else
        {
            const TransferSettings& settings = transfer.options().settings();
            MapState& map = *(maps != nullptr ? maps[member_] : mapOf(transfer)->state());
            const MapNeeds needs = { direction != Direction::Copy,
                                     settings.scatter != nullptr || settings.clearsSource };
            addTransfer(transfer, map.indicesFor(stream, needs), map.size());
        }
        ++member_;
    }
    requireApart(footprints_);
}

TransferPlan::TransferPlan(const AnyArray& words, const void* value) : TransferPlan()
{
    CopyTask task = constantTask(regionOf(words));
    note(task, task.to, MapRole::Scatter, true);
    requireApart(footprints_);
    if (value == nullptr || task.size() == 0)
    {
        add(task);
        return;
    }
    const int axis = componentAxisOf(words);
    const Index wordBytes = sizeOf(words.type);
    for (Index first = 0; first < words.parts; first += c_valueSlots)
    {
        CopyTask part = words.parts == 1
                                ? task
                                : sliced(task, axis, first,
                                         std::min<Index>(c_valueSlots, words.parts - first));
        part.componentAxis = words.parts == 1 ? -1 : axis;
        for (Index word = first; word < std::min<Index>(words.parts, first + c_valueSlots); ++word)
        {
            std::memcpy(&part.parameters[word - first],
                        static_cast<const char*>(value) + word * wordBytes, wordBytes);
        }
        add(part);
    }
}

void TransferPlan::addTransfer(const Transfer& transfer, const MapIndices& map, Index positions)
{
    const TransferSettings& settings = transfer.options().settings();
    const bool hasLane = settings.laneSource || settings.laneConstant;
    const Region from = regionOf(transfer.from().array);
    Region to = regionOf(transfer.to().array);
    const Region padded = hasLane || settings.fill ? paddedRegionOf(transfer.to().array) : to;
    const int componentAxis = componentAxisOf(transfer.to().array);
    if (hasLane)
    {
        if (componentAxis != 1 || from.extents[1] != c_lane || to.extents[1] > c_lane + 1
            || padded.extents[1] <= c_lane)
        {
            fail("a fourth lane needs a source of 3 components and a destination with room for 4, "
                 "but got ",
                 Extents{ from }, " and ", Extents{ padded });
        }
        to.extents[1] = std::min(to.extents[1], c_lane);
    }
    if (settings.gather != nullptr)
    {
        checkMap(positions, map.bound, "destination", to.extents[0], "source", from.extents[0]);
    }
    if (settings.scatter != nullptr)
    {
        checkMap(positions, map.bound, "source", from.extents[0], "destination", to.extents[0]);
    }
    checkExtents(from, to, mapOf(transfer) != nullptr ? 1 : 0, "the source");
    checkComponentValues("the origin", settings.origin, to.extents[componentAxis],
                         to.extents[componentAxis]);
    checkComponentValues("the fill", settings.fill, to.extents[componentAxis],
                         padded.extents[componentAxis]);

    const CopyTask first = mainTask(from, to, settings, map, componentAxis);
    settings.addends[0] || settings.clearsSource ? addChain(first, settings) : add(first);
    if (hasLane && to.extents[0] > 0)
    {
        add(laneTask(to, from.extents[0], settings, map));
        ++to.extents[1];
    }
    if (settings.fill)
    {
        addPadding(padded, to, *settings.fill, componentAxis);
    }
}

void TransferPlan::addPadding(const Region& padded, const Region& written,
                              const ComponentValues& fill, int componentAxis)
{
    CopyTask rest = constantTask(padded);
    if (fill.count() > 1)
    {
        rest.extents[componentAxis] = fill.count();
        rest.componentAxis = componentAxis;
    }
    for (int axis = 0; axis < c_scalarAxes && rest.to.data != nullptr; ++axis)
    {
        const Index used = std::min(written.extents[axis], rest.extents[axis]);
        CopyTask part = sliced(rest, axis, used, rest.extents[axis] - used);
        // Only a value that is stored has to fit.
        const Index values = fill.count() > 1 ? part.extents[componentAxis] : 1;
        for (Index c = 0; part.size() > 0 && c < values; ++c)
        {
            part.parameters[c] =
                    encoded(fill.constant(c + (axis == componentAxis ? used : 0)), part.to);
        }
        add(part);
        rest.extents[axis] = used;
    }
}

void TransferPlan::addChain(const CopyTask& first, const TransferSettings& settings)
{
    const std::size_t start = tasks_.size();
    const auto link = [&](CopyTask task, bool isCleared)
    {
        note(task, task.from, MapRole::Gather, isCleared);
        useUnits(&task);
        tasks_.push_back(task);
        if (isCleared && !task.isConstant())
        {
            tasks_.push_back(clearing(task));
        }
    };
    note(first, first.to, MapRole::Scatter, true);
    link(first, settings.clearsSource);
    for (const std::optional<Addend>& addend : settings.addends)
    {
        if (addend)
        {
            const Region from = regionOf(addend->operand.array);
            const Region to = regionOf(first, first.to);
            checkExtents(from, to, 0, "an added array");
            CopyTask task = connected(from, to, {}, {});
            task.arithmetic.adds = true;
            link(task, addend->isCleared);
        }
    }
    tasks_[start].followers = static_cast<std::uint8_t>(tasks_.size() - start - 1);
    if (first.size() == 0 || first.to.data == nullptr)
    {
        tasks_.resize(start);
    }
}

void TransferPlan::add(const CopyTask& task)
{
    if (task.size() > 0 && task.to.data != nullptr)
    {
        note(task, task.from, MapRole::Gather, false);
        note(task, task.to, MapRole::Scatter, true);
        useUnits(&tasks_.emplace_back(task));
        tasks_.back() = simplified(tasks_.back());
    }
}

void TransferPlan::note(const CopyTask& task, const StridedBuffer& side, MapRole role,
                        bool isWritten)
{
    Region region = regionOf(task, side);
    region.extents[0] = task.mapRole == role ? task.map.bound : region.extents[0];
    if (task.size() > 0 && !region.isEmpty())
    {
        footprints_.push_back({ region, member_, isWritten });
    }
}

} // namespace gmx::prim::detail
