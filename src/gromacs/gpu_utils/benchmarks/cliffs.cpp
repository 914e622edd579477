// The uncommon transfers, beside the plain code that a user would write in their place.
#include <cmath>
#include <cstdint>
#include <cstring>
#include <string>

#include "gromacs/gpu_utils/benchmarks/workload.h"
#include "gromacs/gpu_utils/transfer.h"

namespace gmx::prim::test
{
namespace
{

constexpr double c_scale = 0x1p32;

//! Stands for 64-bit integers that are fixed point.
enum class Fixed : std::int64_t
{
};

template<typename From, typename To, bool Adds>
#ifndef __clang__ // It clones no template.
MDPRIM_PEER_LOOP
#endif
        void plainLoop(const From* __restrict from, To* __restrict to, Index count)
{
    for (Index i = 0; i < count; ++i)
    {
        if constexpr (std::is_same_v<To, Fixed>)
        {
            to[i] = static_cast<Fixed>(std::llrint(from[i] * c_scale));
        }
        else if constexpr (std::is_same_v<From, Fixed>)
        {
            to[i] = static_cast<To>((Adds ? to[i] : 0) + static_cast<double>(from[i]) / c_scale);
        }
        else if constexpr (std::is_same_v<To, DoubleSingle>)
        {
            const auto high = static_cast<float>(from[i]);
            to[i] = To::fromWords(high, static_cast<float>(from[i] - static_cast<From>(high)));
        }
        else
        {
            to[i] = Adds ? static_cast<To>(to[i] + static_cast<To>(from[i]))
                         : static_cast<To>(from[i]);
        }
    }
}

template<typename T>
auto sideOf(std::vector<T>& values)
{
    if constexpr (std::is_same_v<T, Fixed>)
    {
        return fixedPoint(viewOf(reinterpret_cast<std::int64_t*>(values.data()),
                                 static_cast<Index>(values.size())),
                          c_scale);
    }
    else
    {
        return viewOf(values);
    }
}

template<typename From, typename To, bool Adds = false>
void addPair(const std::string& name)
{
    const auto body = [](const Compare& compare)
    {
        const ThreadCount threads(1);
        const Stream stream(Device::cpu());
        const Index count = drawnSize(3000000) | 1;
        std::vector<From> from(count);
        std::vector<To> to(count);
        for (Index i = 0; i < count; ++i)
        {
            from[i] = static_cast<From>(i % 101);
        }
        const Transfer transfer(sideOf(from), sideOf(to),
                                Adds ? TransferOptions().add() : TransferOptions());
        compare(wallTimer([&] { copy(stream, { transfer }); }),
                { { "plain loop", 0.5,
                    wallTimer([&]
                              { plainLoop<From, To, Adds>(from.data(), to.data(), count); }) } });
    };
    addComparison("cpu/pair/" + name, body);
}

MDPRIM_PEER_LOOP void shortsToPlanes(const short* __restrict rows, short* __restrict planes,
                                     Index items)
{
    for (Index i = 0; i < items; ++i)
    {
        planes[i] = rows[3 * i];
        planes[items + i] = rows[3 * i + 1];
        planes[2 * items + i] = rows[3 * i + 2];
    }
}

MDPRIM_PEER_LOOP void fillShorts(short* values, Index count, short value)
{
    std::fill_n(values, count, value);
}

void compareShorts(const Compare& compare, bool fills)
{
    const ThreadCount threads(1);
    const Stream stream(Device::cpu());
    const Index items = drawnSize(1000000) | 1;
    DeviceArray<short> rows(stream, Layout::rows(items, 3));
    DeviceArray<short> planes(stream, Layout::planes(items, 3));
    compare(wallTimer([&] { fills ? fill(stream, rows, 7) : copy(stream, rows, planes); }),
            { { "plain loop", 0.5,
                wallTimer(
                        [&]
                        {
                            fills ? fillShorts(rows.data(), 3 * items, 7)
                                  : shortsToPlanes(rows.data(), planes.data(), items);
                        }) } });
}

void compareRowsToPlanes(const Compare& compare)
{
    const ThreadCount threads(1);
    const Stream stream(Device::cpu());
    const Index atoms = drawnSize(9000000);
    DeviceArray<float> rows(stream, Layout::rows(atoms, 3));
    DeviceArray<float> planes(stream, Layout::planes(atoms, 3));
    rows.fill(stream, 0.3F);
    compare(wallTimer([&] { copy(stream, rows, planes); }),
            { { "memcpy", 0.8,
                wallTimer([&] { std::memcpy(planes.data(), rows.data(), 12 * atoms); }) } });
}

void compareBatch(const Compare& compare, Device device, Index members, bool interleaves)
{
    const Stream stream(device);
    const Index length = drawnSize(300);
    const Layout layout =
            interleaves ? Layout::rows(length, members) : Layout::planes(length, members);
    DeviceArray<double> from(stream, layout);
    DeviceArray<float> to(stream, layout);
    from.fill(stream, 0.3);
    std::vector<Transfer> batch;
    batch.reserve(members);
    for (Index i = 0; i < members; ++i)
    {
        batch.emplace_back(from.view().component(i), to.view().component(i));
    }
    const auto oneByOne = [&]
    {
        for (const Transfer& transfer : batch)
        {
            copy(stream, { transfer });
        }
    };
    compare(timerOn(stream, [&] { copy(stream, batch); }),
            { { "separate calls", 1, timerOn(stream, oneByOne) } });
}

void addBatches(Device device)
{
    for (const Index members : { 3, 100, 1000, 10000 })
    {
        for (const bool interleaves : { false, true })
        {
            addComparison(std::string(device.isGpu() ? "gpu" : "cpu") + "/batch of "
                                  + (interleaves ? "columns/" : "lists/") + std::to_string(members),
                          [=](const Compare& c) { compareBatch(c, device, members, interleaves); });
        }
    }
}

void addComparisons()
{
    addPair<int, double>("int to double");
    addPair<float, int>("float to int");
    addPair<double, int>("double to int");
    addPair<unsigned, float>("unsigned to float");
    addPair<std::int64_t, int>("long to int");
    addPair<int, std::int64_t>("int to long");
    addPair<std::int64_t, float>("long to float");
    addPair<short, int>("short to int");
    addPair<short, std::int8_t>("short to char");
    addPair<std::uint8_t, float>("unsigned char to float");
    addPair<short, short>("short to short");
    addPair<float, Fixed>("float to fixed point");
    addPair<float, DoubleSingle>("float to double-single");
    addPair<double, DoubleSingle>("double to double-single");
    addPair<int, int, true>("int added to int");
    addPair<Fixed, float, true>("fixed point added to float");
    addComparison("cpu/pair/short fill", [](const Compare& c) { compareShorts(c, true); });
    addComparison("cpu/pair/short rows to planes",
                  [](const Compare& c) { compareShorts(c, false); });
    addComparison("cpu/copy/rows to planes/1 thread", compareRowsToPlanes);
    addBatches(Device::cpu());
    if (haveGpu())
    {
        addBatches(Device::gpu());
    }
}

const BenchmarkSuite c_suite(addComparisons);

} // namespace
} // namespace gmx::prim::test
