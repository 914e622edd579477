// Random transfers, compared byte for byte with a plain loop.
#include <cmath>
#include <cstring>
#include <numeric>

#include <gtest/gtest.h>

#include "gromacs/gpu_utils/pinned_vector.h"
#include "gromacs/gpu_utils/prepared_transfer.h"
#include "gromacs/gpu_utils/tests/random_array.h"
#include "testutils/device_test.h"

namespace gmx::prim::test
{
namespace
{

using detail::Direction;
using Bytes = std::vector<char>;

//! Everything about a transfer but its types.
struct Case
{
    int rank;
    Shape shape{ 1, 1, 1 };
    RandomArray from, to, lane;
    std::vector<Index> map;
    Index bound;
    bool gathers, scatters, adds, hasLaneSource;
    std::vector<double> origin, fill;
    std::optional<double> factor, laneConstant;
    Direction direction;
    bool isPinned, isAsync, isPrepared;
    //! Whether the map is assigned from the host or the device, or borrows from the device.
    Index mapSource;

    Case(Random* random, Index mostElements) :
        rank(random->oneIn(2) ? 2 : static_cast<int>(random->between(1, 3)))
    {
        auto left = static_cast<Index>(std::pow(static_cast<double>(mostElements),
                                                random->real(mostElements > 100000 ? 0.95 : 0, 1)));
        for (int axis = 1; axis < rank; ++axis)
        {
            shape[axis] =
                    random->oneIn(2)
                            ? 3
                            : random->between(
                                      1, random->oneIn(2)
                                                 ? 6
                                                 : static_cast<Index>(2 * std::pow(left, 0.5)) + 1);
            left /= shape[axis];
        }
        shape[0] = left + random->between(0, 1);

        gathers = random->oneIn(5);
        scatters = !gathers && random->oneIn(5);
        bound = shape[0] + (scatters ? random->between(0, 9) : random->between(-shape[0] / 2, 9));
        drawMap(random);
        from = drawArray(random, { gathers ? bound : shape[0], shape[1], shape[2] }, rank);
        to = drawArray(random, { scatters ? bound : shape[0], shape[1], shape[2] }, rank);
        lane = drawArray(random, { from.layout.extent(0), 1, 1 }, 1);

        const Index components = rank == 1 ? 1 : shape[rank - 1];
        const auto drawValues = [&](Index most, double high)
        {
            std::vector<double> values(
                    components <= 4 && random->oneIn(2)
                            ? random->between(components, std::min<Index>(most, 4))
                            : 1);
            std::generate(values.begin(), values.end(), [&] { return random->real(0, high); });
            return values;
        };
        origin = random->oneIn(4) ? drawValues(components, 1) : origin;
        fill = random->oneIn(3) ? drawValues(rank == 2 ? to.padded[1] : components, 99) : fill;
        factor = random->oneIn(5) ? std::optional(random->real(0, 1)) : std::nullopt;
        adds = random->oneIn(4);
        const bool hasLane = rank == 2 && shape[1] == 3 && to.padded[1] > 3 && !random->oneIn(3);
        hasLaneSource = hasLane && random->oneIn(2);
        laneConstant =
                hasLane && !hasLaneSource ? std::optional(random->real(0, 99)) : std::nullopt;
        direction = static_cast<Direction>(random->between(0, 2));
        isPinned = random->oneIn(3);
        isAsync = random->oneIn(3);
        isPrepared = random->oneIn(3);
        mapSource = random->between(0, 2);
    }

    void drawMap(Random* random)
    {
        map.resize(std::max(bound, shape[0]));
        std::iota(map.begin(), map.end(), 0);
        random->shuffle(&map);
        map.resize(shape[0]);
        const bool hasHoles = random->oneIn(2);
        for (Index& index : map)
        {
            index = bound == 0 || (hasHoles && random->oneIn(7)) ? -1 : index % bound;
        }
    }
};

ComponentValues valuesOf(const std::vector<double>& v)
{
    return v.size() == 1   ? ComponentValues(v[0])
           : v.size() == 2 ? ComponentValues{ v[0], v[1] }
           : v.size() == 3 ? ComponentValues{ v[0], v[1], v[2] }
                           : ComponentValues{ v[0], v[1], v[2], v[3] };
}

//! What the reference loop needs to know of a pair of types.
struct TypePair
{
    std::size_t fromBytes, toBytes;
    void (*setSource)(char* from, double value);
    void (*setDestination)(char* to, double value);
    void (*apply)(const char* from, char* to, std::optional<double> origin, double factor,
                  bool adds);
    Transfer (*transfer)(const View<char>& from, const View<char>& to,
                         const TransferOptions& options);
};

template<typename T>
void set(char* place, double value)
{
    *reinterpret_cast<T*>(place) = static_cast<T>(value);
}

template<typename From, typename To>
void apply(const char* from, char* to, std::optional<double> origin, double factor, bool adds)
{
    const From value = *reinterpret_cast<const From*>(from);
    To& result = *reinterpret_cast<To*>(to);
    const volatile double term = (static_cast<double>(value) - origin.value_or(0)) * factor;
    if constexpr (std::is_integral_v<To>)
    {
        result = static_cast<To>((adds ? result : 0) + static_cast<To>(term));
    }
    else if constexpr (std::is_same_v<From, To>)
    {
        result = adds ? To(static_cast<double>(result) + term) : origin ? To(+term) : value;
    }
    else
    {
        result = static_cast<To>(adds ? static_cast<double>(result) + term : term);
    }
}

template<typename From, typename To>
constexpr TypePair c_pair = {
    sizeof(From),
    sizeof(To),
    set<From>,
    set<To>,
    apply<From, To>,
    [](const View<char>& from, const View<char>& to, const TransferOptions& options)
    {
        return Transfer(viewOf(reinterpret_cast<From*>(from.data()), from.layout(), from.device()),
                        viewOf(reinterpret_cast<To*>(to.data()), to.layout(), to.device()),
                        options);
    }
};

constexpr TypePair c_pairs[] = { c_pair<double, float>,
                                 c_pair<float, double>,
                                 c_pair<float, float>,
                                 c_pair<double, double>,
                                 c_pair<double, DoubleSingle>,
                                 c_pair<DoubleSingle, double>,
                                 c_pair<DoubleSingle, DoubleSingle>,
                                 c_pair<float, DoubleSingle>,
                                 c_pair<int, int>,
                                 c_pair<int, float>,
                                 c_pair<std::int64_t, int>,
                                 c_pair<std::uint8_t, std::uint8_t>,
                                 c_pair<short, short>,
                                 c_pair<std::int8_t, double>,
                                 c_pair<double, std::uint16_t>,
                                 c_pair<float, std::int64_t> };

void runReference(const Case& c, const TypePair& types, const Bytes& from,
                  const std::vector<int>& lane, Bytes* to)
{
    const bool hasLane = c.hasLaneSource || c.laneConstant;
    const auto component = [&](Index j, Index k)
    { return static_cast<std::size_t>(c.rank == 3 ? k : j); };
    const auto target = [&](Index i, Index j, Index k)
    { return to->data() + c.to.place(i, j, k) * types.toBytes; };
    const auto fill = [&](Index i, Index j, Index k)
    {
        if (c.fill.size() == 1 || component(j, k) < c.fill.size())
        {
            types.setDestination(target(i, j, k), c.fill[c.fill.size() == 1 ? 0 : component(j, k)]);
        }
    };
    const Shape written = { c.shape[0], hasLane ? 4 : c.shape[1], c.shape[2] };
    forEachIndex(c.to.padded, [&](Index i, Index j, Index k)
                 { (i >= c.to.layout.extent(0) || j >= written[1]) ? fill(i, j, k) : void(); });
    forEachIndex(
            written,
            [&](Index i, Index j, Index k)
            {
                const Index source = c.gathers ? c.map[i] : i;
                const Index destination = c.scatters ? c.map[i] : i;
                if (source < 0 || destination < 0)
                {
                    c.gathers ? fill(i, j, k) : void();
                }
                else if (j == c.shape[1])
                {
                    types.setDestination(target(destination, j, k),
                                         c.laneConstant.value_or(lane[c.lane.place(source, 0, 0)]));
                }
                else
                {
                    const double origin =
                            c.origin.empty() ? 0
                                             : c.origin[c.origin.size() == 1 ? 0 : component(j, k)];
                    types.apply(from.data() + c.from.place(source, j, k) * types.fromBytes,
                                target(destination, j, k),
                                c.origin.empty() && !c.factor ? std::nullopt
                                                              : std::optional(origin),
                                c.factor.value_or(1), c.adds);
                }
            });
}

class TransferPropertyTest : public DeviceTest
{
public:
    void check(unsigned seed, Index mostElements, Index pairs)
    {
        Random random(seed);
        const TypePair& types = c_pairs[random.between(0, random.oneIn(2) ? 3 : pairs - 1)];
        const Case c(&random, mostElements);
        SCOPED_TRACE(testing::Message()
                     << "seed " << seed << ": " << c.from.layout << " to " << c.to.layout);

        Bytes from(c.from.storage * types.fromBytes);
        Bytes to(c.to.storage * types.toBytes);
        std::vector<int> lane(c.lane.storage);
        std::generate(lane.begin(), lane.end(), [&] { return random.between(0, 99); });
        for (std::size_t byte = 0; byte < from.size(); byte += types.fromBytes)
        {
            types.setSource(&from[byte], random.real(1, 120));
        }
        for (std::size_t byte = 0; byte < to.size(); byte += types.toBytes)
        {
            types.setDestination(&to[byte], random.real(1, 120));
        }
        Bytes expected = to;
        runReference(c, types, from, lane, &expected);
        run(c, types, from, lane, &to);
        const auto wrong = std::mismatch(to.begin(), to.end(), expected.begin()).first;
        ASSERT_TRUE(wrong == to.end())
                << "first wrong element: " << (wrong - to.begin()) / types.toBytes;
    }

private:
    void run(const Case& c, const TypePair& types, Bytes& from, std::vector<int>& lane,
             Bytes* to) const
    {
        const bool isUp = c.direction == Direction::Upload;
        const bool isDown = c.direction == Direction::Download;
        DeviceArray<char> deviceFrom = toDevice(from);
        DeviceArray<char> deviceTo = toDevice(*to);
        DeviceArray<int> deviceLane = toDevice(lane);
        const ScopedPin pin(c.isPinned ? viewOf(isUp ? from : *to) : View<char>());
        const DeviceArray<Index> deviceMap = toDevice(c.map);
        IndexMap map(stream());
        c.mapSource == 0   ? map.assign(stream(), c.map, c.bound)
        : c.mapSource == 1 ? map.assign(stream(), deviceMap, c.bound)
                           : map.borrow(stream(), deviceMap, c.bound);

        TransferOptions options;
        c.gathers ? options.gather(map) : c.scatters ? options.scatter(map) : options;
        c.origin.empty() ? options : options.subtract(valuesOf(c.origin));
        c.fill.empty() ? options : options.fill(valuesOf(c.fill));
        c.factor ? options.times(*c.factor) : options;
        c.adds ? options.add() : options;
        c.laneConstant ? options.fourthLane(*c.laneConstant) : options;
        const Device source = isUp ? Device::cpu() : device();
        c.hasLaneSource
                ? options.fourthLane(viewOf((isUp ? lane.data() : deviceLane.data()) + c.lane.first,
                                            c.lane.layout, source))
                : options;

        const Transfer transfer = types.transfer(
                { (isUp ? from.data() : deviceFrom.data()) + c.from.first * types.fromBytes,
                  c.from.layout, source },
                { (isDown ? to->data() : deviceTo.data()) + c.to.first * types.toBytes, c.to.layout,
                  isDown ? Device::cpu() : device() },
                options);
        if (isDown && c.isPrepared)
        {
            PreparedDownload prepared = prepareDownload(stream(), { transfer });
            c.isAsync ? (prepared.fetch(), prepared.deliver()) : prepared.run();
            return;
        }
        if (isDown)
        {
            c.isAsync ? downloadAsync(stream(), { transfer }).wait()
                      : download(stream(), { transfer });
            return;
        }
        c.isPrepared ? PreparedTransfer(stream(), c.direction, { transfer }).run()
        : !isUp      ? copy(stream(), { transfer })
        : c.isAsync  ? uploadAsync(stream(), { transfer }).wait()
                     : upload(stream(), { transfer });
        *to = toHost(deviceTo);
    }
};

TEST_P(TransferPropertyTest, SmallTransfersMatchAPlainLoop)
{
    for (unsigned seed = 0; seed < sizeForTest(2500, 100) && !HasFailure(); ++seed)
    {
        check(seed, 20000, std::size(c_pairs));
    }
}

TEST_P(TransferPropertyTest, ThreadedTransfersMatchAPlainLoop)
{
    for (unsigned seed = 10000; seed < sizeForTest(10060, 10003) && !HasFailure(); ++seed)
    {
        check(seed, 400000, std::size(c_pairs));
    }
}

TEST_P(TransferPropertyTest, LargeTransfersMatchAPlainLoop)
{
    for (unsigned seed = 20000; seed < 20008 && !HasFailure(); ++seed)
    {
        check(seed, 5000000, 4);
    }
}

MDPRIM_TEST_ON_EACH_DEVICE(TransferPropertyTest);

} // namespace
} // namespace gmx::prim::test
