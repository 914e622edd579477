#include "gromacs/gpu_utils/transfer/plan/transfer_plan.h"

#include <algorithm>
#include <cstring>
#include <ostream>

#include "gromacs/gpu_utils/arrays/checks.h"
#include "gromacs/gpu_utils/cpu/float_mode.h"
#include "gromacs/gpu_utils/detail/message.h"
#include "gromacs/gpu_utils/transfer/plan/conversion.h"

namespace gmx::prim::detail
{

static_assert(c_valueSlots == c_maxComponentValues);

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

void checkDevices(const Transfer& transfer, Direction direction, Device device)
{
    const TransferSettings& settings = transfer.options().settings();
    const Device source = direction == Direction::Upload ? Device::cpu() : device;
    requireDevice("the source", transfer.from().device, source);
    requireDevice("the destination", transfer.to().device,
                  direction == Direction::Download ? Device::cpu() : device);
    if (settings.laneSource)
    {
        requireDevice("the fourth lane's source", settings.laneSource->device, source);
    }
    for (const IndexMap* map : { settings.gather, settings.scatter })
    {
        if (map != nullptr && map->device() != device)
        {
            fail("the index map must be built for ", device, ", but it is for ", map->device());
        }
    }
}

void checkMap(const IndexMap& map, const char* listed, Index positions, const char* indexed,
              Index items)
{
    if (map.size() != positions)
    {
        fail("the index map needs an entry for each of the ", positions, " items of the ", listed,
             ", but has ", map.size());
    }
    if (map.bound() > items)
    {
        fail("the index map was built for ", map.bound(), " items, but the ", indexed, " has only ",
             items);
    }
}

void checkExtents(const Region& from, const Region& to, const TransferSettings& settings)
{
    if (settings.gather != nullptr && settings.scatter != nullptr)
    {
        fail("a transfer gathers or scatters, but got a map for both");
    }
    if (settings.gather != nullptr)
    {
        checkMap(*settings.gather, "destination", to.extents[0], "source", from.extents[0]);
    }
    if (settings.scatter != nullptr)
    {
        checkMap(*settings.scatter, "source", from.extents[0], "destination", to.extents[0]);
        if (const auto twice = settings.scatter->duplicate())
        {
            fail("a scatter's targets must differ, but the map has ", *twice, " more than once");
        }
    }
    const int first = settings.gather != nullptr || settings.scatter != nullptr ? 1 : 0;
    if (!std::equal(from.extents + first, std::end(from.extents), to.extents + first))
    {
        fail("the destination needs the source's extents, ", Extents{ from }, ", but has ",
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

//! Returns \p value as the bits that \p side stores for it.
std::uint64_t encoded(const Constant& constant, const StridedBuffer& side)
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
    if (!result.fits)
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

//! Gives \p task its source, and the settings' map.
void connect(CopyTask* task, const StridedBuffer& from, const TransferSettings& settings)
{
    if (from.data != nullptr)
    {
        task->from = from;
    }
    if (settings.scatter != nullptr)
    {
        task->map = settings.scatter->indices();
        task->mapRole = MapRole::Scatter;
        task->extents[0] = settings.scatter->size();
    }
    if (settings.gather != nullptr)
    {
        task->map = settings.gather->indices();
        task->mapRole = task->isConstant() ? MapRole::Mask : MapRole::Gather;
    }
}

void setHoleFill(CopyTask* task, const TransferSettings& settings, Index firstComponent,
                 Index components)
{
    task->fillsHoles = settings.fill && settings.gather != nullptr && settings.gather->hasHoles()
                       && (settings.fill->count() == 1 || settings.fill->count() > firstComponent);
    for (Index c = 0; task->fillsHoles && c < std::min<Index>(components, c_valueSlots); ++c)
    {
        task->fills[c] = encoded(settings.fill->constant(firstComponent + c), task->to);
    }
}

CopyTask mainTask(const Region& from, const Region& to, const TransferSettings& settings,
                  int componentAxis)
{
    const Index components = to.extents[componentAxis];
    CopyTask task = constantTask(to);
    connect(&task, from.side, settings);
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
        || (task.fillsHoles && settings.fill->count() > 1))
    {
        task.componentAxis = componentAxis;
    }
    if (task.from.type == ScalarType::FixedPoint && task.to.type == ScalarType::FixedPoint
        && task.from.scale == task.to.scale && !task.arithmetic.isScaled)
    {
        task.from.type = task.to.type = ScalarType::Int64;
        task.from.scale = task.to.scale = 1;
    }
    return task;
}

CopyTask laneTask(Region to, Index sourceItems, const TransferSettings& settings)
{
    to.extents[1] = 1;
    to.side.advance(1, c_lane);
    CopyTask task = constantTask(to);
    StridedBuffer from;
    if (settings.laneSource)
    {
        const Layout& layout = *settings.laneSource->layout;
        if (layout.extent(0) != sourceItems || layout.size() != sourceItems)
        {
            fail("the fourth lane needs one value for each of the source's ", sourceItems,
                 " items, but got ", layout);
        }
        from = regionOf(*settings.laneSource).side;
    }
    else
    {
        task.parameters[0] = encoded(settings.laneConstant.value_or(Constant{}), task.to);
    }
    connect(&task, from, settings);
    setHoleFill(&task, settings, c_lane, 1);
    return task;
}

Region paddedRegionOf(const AnyArray& array)
{
    return regionOf(KeptArray(array, array.layout->withPadding()));
}

} // namespace

void failComponentValues(std::size_t count)
{
    fail("expected from 1 to ", c_maxComponentValues, " values for the components, but got ",
         count);
}

TransferPlan::TransferPlan() :
    arena_(buffer_, sizeof(buffer_)), tasks_(&arena_), footprints_(&arena_)
{
    tasks_.reserve(c_inlineTasks);
    footprints_.reserve(c_inlineTasks);
}

TransferPlan::TransferPlan(const TransferBatch& batch, Direction direction, Device device) :
    TransferPlan()
{
    for (const Transfer& transfer : batch)
    {
        checkDevices(transfer, direction, device);
        addTransfer(transfer);
    }
}

TransferPlan::TransferPlan(const AnyArray& words, const void* value) : TransferPlan()
{
    CopyTask task = constantTask(regionOf(words));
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

void TransferPlan::addTransfer(const Transfer& transfer)
{
    const TransferSettings& settings = transfer.options().settings();
    const bool hasLane = settings.laneSource || settings.laneConstant;
    if (!transfer.to().isNumeric
        && (hasLane || settings.origin || settings.factor || settings.adds || settings.fill))
    {
        fail("a type that is not a number is only copied, but got an origin, factor, sum, fill or "
             "fourth lane");
    }

    const Region from = regionOf(transfer.from());
    const Region padded = paddedRegionOf(transfer.to());
    Region to = regionOf(transfer.to());
    const int componentAxis = componentAxisOf(transfer.to());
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
    checkExtents(from, to, settings);
    checkComponentValues("the origin", settings.origin, to.extents[componentAxis],
                         to.extents[componentAxis]);
    checkComponentValues("the fill", settings.fill, to.extents[componentAxis],
                         padded.extents[componentAxis]);

    add(mainTask(from, to, settings, componentAxis));
    if (hasLane && to.extents[0] > 0)
    {
        add(laneTask(to, from.extents[0], settings));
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

void TransferPlan::add(const CopyTask& task)
{
    if (task.size() == 0 || task.to.data == nullptr)
    {
        return;
    }
    Footprint footprint = { regionOf(task, task.from), regionOf(task, task.to) };
    if (task.mapRole == MapRole::Gather || task.mapRole == MapRole::Scatter)
    {
        (task.mapRole == MapRole::Gather ? footprint.read : footprint.written).extents[0] =
                task.map.bound;
    }
    if (overlapsItself(footprint.written))
    {
        fail("the destination's elements must not overlap each other, but some of its ",
             Extents{ footprint.written }, " do");
    }
    if (overlap(footprint.written, footprint.read))
    {
        fail("the destination must not overlap the source, but it does");
    }
    for (const Footprint& other : footprints_)
    {
        if (overlap(footprint.written, other.written) || overlap(footprint.written, other.read)
            || overlap(footprint.read, other.written))
        {
            fail("a destination must not overlap another array of the same call, but one does");
        }
    }
    footprints_.push_back(footprint);
    tasks_.push_back(simplified(task));
}

} // namespace gmx::prim::detail
