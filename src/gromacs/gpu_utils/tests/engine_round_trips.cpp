// Each engine's way up and down, with the library's calls alone, against the engine's own indexing.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include <gmock/gmock.h>

#include "gromacs/gpu_utils/pinned_vector.h"
#include "gromacs/gpu_utils/transfer.h"
#include "gromacs/math/vec3.h"
#include "testutils/device_test.h"

namespace gmx::prim::test
{
namespace
{

struct alignas(16) Float4
{
    float x, y, z, w;
};

constexpr int c_atoms = 4999;

class EngineTest : public DeviceTest
{
public:
    template<typename T>
    std::vector<T> randomValues(int count)
    {
        std::vector<T> values(count);
        std::generate(values.begin(), values.end(),
                      [&] { return std::uniform_real_distribution<T>(-50, 50)(random_); });
        return values;
    }

    //! Returns each atom once and \p holes times -1, shuffled.
    std::vector<int> shuffledAtoms(int holes)
    {
        std::vector<int> order(c_atoms + holes, -1);
        std::iota(order.begin(), order.begin() + c_atoms, 0);
        std::shuffle(order.begin(), order.end(), random_);
        return order;
    }

private:
    std::mt19937 random_{ 1 };
};

TEST_P(EngineTest, Gromacs)
{
    const std::vector<float> q = randomValues<float>(c_atoms);
    std::vector<float> coordinates = randomValues<float>(3 * c_atoms);
    const auto x = viewOf(reinterpret_cast<Vec3<float>*>(coordinates.data()), c_atoms);
    const std::vector<int> atomOfSlot = shuffledAtoms(301);
    const auto slots = static_cast<int>(atomOfSlot.size());
    const IndexMap gridOrder(stream(), atomOfSlot, c_atoms);

    // The search step sends charges too. Later steps leave them alone, from the host or the device.
    DeviceArray<Float4> xq(stream(), slots);
    xq.fill(stream(), { 9, 9, 9, 9 });
    upload(stream(), x, xq.view(),
           TransferOptions().gather(gridOrder).fourthLane(viewOf(q)).fill({ -1e6, -1e6, -1e6, 0 }));
    std::reverse(coordinates.begin(), coordinates.end());
    DeviceArray<Vec3<float>> deviceX(stream(), c_atoms);
    DeviceArray<float> packed(stream(), Layout::packs(slots, 3, 8));
    upload(stream(), { { x, deviceX.view() },
                       { x, packed.view(), TransferOptions().gather(gridOrder).fill(-1e6) } });
    copy(stream(), deviceX.view(), xq.view().components(0, 3), TransferOptions().gather(gridOrder));

    const std::vector<Float4> sentXq = toHost(xq);
    const std::vector<float> sentPacks = toHost(packed);
    std::vector<int> slotOfAtom(c_atoms);
    for (int slot = 0; slot < slots; ++slot)
    {
        const int atom = atomOfSlot[slot];
        ASSERT_EQ(sentXq[slot].z, atom < 0 ? -1e6F : coordinates[3 * atom + 2]);
        ASSERT_EQ(sentXq[slot].w, atom < 0 ? 0 : q[atom]);
        ASSERT_EQ(sentPacks[slot / 8 * 24 + 8 + slot % 8],
                  atom < 0 ? -1e6F : coordinates[3 * atom + 1]);
        if (atom >= 0)
        {
            slotOfAtom[atom] = slot;
        }
    }
    EXPECT_EQ(sentPacks.back(), -1e6F);

    // The packs stand in for forces, which come back for the local and non-local atoms apart.
    constexpr int c_local = 3001;
    const IndexMap local(stream(), viewOf(slotOfAtom).slice(0, c_local), slots);
    const IndexMap nonLocal(stream(), viewOf(slotOfAtom).slice(c_local, c_atoms - c_local), slots);
    PinnedVector<Vec3<float>> f(c_atoms, { 1, 2, 3 });
    PendingTransfer halo =
            downloadAsync(stream(), packed.view(), viewOf(f).slice(c_local, c_atoms - c_local),
                          TransferOptions().gather(nonLocal).add());
    download(stream(), packed.view(), viewOf(f).slice(0, c_local),
             TransferOptions().gather(local).add());
    halo.wait();
    for (int i = 0; i < 3 * c_atoms; ++i)
    {
        ASSERT_EQ(f[i / 3][i % 3], static_cast<float>(i % 3 + 1) + coordinates[i]);
    }
}

TEST_P(EngineTest, Lammps)
{
    std::vector<double> xBlock = randomValues<double>(3 * c_atoms);
    std::vector<double> fBlock(xBlock.size(), 0.5);
    std::vector<double*> x(c_atoms);
    std::vector<double*> f(c_atoms);
    std::vector<int> type(c_atoms);
    for (std::size_t i = 0; i < c_atoms; ++i)
    {
        x[i] = &xBlock[3 * i];
        f[i] = &fBlock[3 * i];
        type[i] = static_cast<int>(i % 7 + 1);
    }
    const ScopedPin pin(viewOf(x.data(), c_atoms, 3));
    EXPECT_EQ(pin.ownsPin(), Device::best().isGpu());

    DeviceArray<Float4> positions(stream(), c_atoms);
    upload(stream(), viewOf(x.data(), c_atoms, 3), positions.view(),
           TransferOptions().fourthLane(viewOf(type)));
    const std::vector<Float4> sent = toHost(positions);

    const std::vector<int> list = shuffledAtoms(0);
    const IndexMap map(stream(), list, c_atoms);
    const auto forces = positions.view().components(0, 3);
    download(stream(), forces, viewOf(f.data(), c_atoms, 3), TransferOptions().add());
    download(stream(), forces, viewOf(f.data(), c_atoms, 3),
             TransferOptions().scatter(map).times(332.06371).add());
    for (int i = 0; i < c_atoms; ++i)
    {
        ASSERT_EQ(sent[i].y, static_cast<float>(x[i][1]));
        ASSERT_EQ(sent[i].w, type[i]);
        const volatile double scaled = 332.06371 * sent[i].z;
        ASSERT_EQ(f[list[i]][2], 0.5 + sent[list[i]].z + scaled);
    }
}

TEST_P(EngineTest, OpenMm)
{
    const std::vector<double> x = randomValues<double>(3 * c_atoms);
    const std::vector<double> q = randomValues<double>(c_atoms);
    const std::vector<int> order = shuffledAtoms(0);
    const IndexMap map(stream(), order, c_atoms);
    const Layout rows = Layout::rows(c_atoms, 3);

    const Layout padded = Layout::flat(c_atoms).paddedTo(32);
    DeviceArray<Float4> posq(stream(), padded);
    DeviceArray<Float4> correction(stream(), padded);
    posq.fill(stream(), { 9, 9, 9, 9 });
    const auto positions = highAndLow(posq.view(), correction.view());
    upload(stream(), viewOf(x.data(), rows), positions,
           TransferOptions().gather(map).fourthLane(viewOf(q)).fill(0));
    const std::vector<Float4> high = toHost(posq);
    const std::vector<Float4> low = toHost(correction);
    ASSERT_EQ(high.size(), 5024);
    EXPECT_EQ(high.back().w, 0);

    // The positions stand in for forces: three planes of 64-bit fixed point.
    DeviceArray<unsigned long long> force(stream(), Layout::planes(c_atoms, 3).paddedTo(32));
    const auto xyz = highAndLow(posq.view().components(0, 3), correction.view().components(0, 3));
    copy(stream(), xyz, fixedPoint(force.view(), 0x1p32));
    const std::vector<unsigned long long> planes = toHost(force);
    std::vector<double> f(x.size());
    download(stream(), fixedPoint(force.view(), 0x1p32), viewOf(f.data(), rows),
             TransferOptions().scatter(map));
    for (std::size_t slot = 0; slot < c_atoms; ++slot)
    {
        const std::size_t atom = order[slot];
        const double y = x[3 * atom + 1];
        ASSERT_EQ(high[slot].y, static_cast<float>(y));
        ASSERT_EQ(low[slot].y, static_cast<float>(y - high[slot].y));
        ASSERT_EQ(high[slot].w, static_cast<float>(q[atom]));
        ASSERT_EQ(static_cast<long long>(planes[5024 + slot]),
                  std::llrint((double{ high[slot].y } + low[slot].y) * 0x1p32));
        ASSERT_NEAR(f[3 * atom + 1], y, 0x1p-32);
    }
}

MDPRIM_TEST_ON_EACH_DEVICE(EngineTest);

} // namespace
} // namespace gmx::prim::test
