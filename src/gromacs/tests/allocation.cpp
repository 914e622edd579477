#include <gmock/gmock.h>

#include "gromacs/gpu_utils/pinned_vector.h"
#include "gromacs/reduction/scatter_sum.h"
#include "gromacs/sorting/scan.h"
#include "gromacs/sorting/select.h"
#include "gromacs/sorting/sort.h"
#include "gromacs/tests/allocation_hooks.h"
#include "gromacs/tests/engine_step.h"
#include "testutils/device_test.h"

namespace gmx::prim::test
{
namespace
{

//! Makes every kind of allocation, and returns whether the results were right.
bool allocateEverything(const Stream& stream, DeviceArray<float>* array)
{
    array->resize(stream, 5000);
    const IndexMap reversal(stream, { 2, 1, 0 }, 3);
    PinnedVector<double> values(3);
    download(stream, array->view().slice(0, 3), viewOf(values), TransferOptions().gather(reversal));
    ScatterSum forces(stream, 10, 3, 0x1p-32);
    ToyEngine engine(stream);
    engine.setAtoms(100);
    const bool isRight = values[0] == 7 && sum(stream, forces.totals(stream)) == 0 && engine.step();
    engine.setAtoms(sizeForTest(100000, 1000));
    return isRight && engine.step();
}

using AllocationTest = DeviceTest;

TEST_P(AllocationTest, AFailureOfEachInTurnThrowsAndLosesNothing)
{
    Allocations& state = allocations();
    int failures = 0;
    for (long turn = 0, made = 1; turn < made; turn += sizeForTest(1, 5))
    {
        stream().freeSpareMemory();
        const long liveBefore = state.live;
        {
            const Stream fresh(device());
            DeviceArray<float> array(fresh, 3);
            array.fill(fresh, 7);

            // Two in a row, because pinned memory has a second source.
            const long start = state.made;
            state.firstFailure = start + turn;
            state.lastFailure = state.firstFailure + 1;
            bool isRight = true;
            try
            {
                isRight = allocateEverything(fresh, &array);
            }
            catch (const std::bad_alloc&)
            {
                ++failures;
            }
            made = std::max(made, state.made - start + (state.made > state.firstFailure ? 1 : 0));
            state.lastFailure = -1;
            EXPECT_TRUE(isRight) << "at allocation " << turn;
            EXPECT_EQ(sum(fresh, array.view()), 21) << "after allocation " << turn;
            EXPECT_TRUE(allocateEverything(fresh, &array)) << "after allocation " << turn;
        }
        stream().freeSpareMemory();
        EXPECT_EQ(state.live, liveBefore) << "after allocation " << turn;
    }
    EXPECT_GE(failures, sizeForTest(10, 2));
}

TEST_P(AllocationTest, WarmCallsAllocateNothing)
{
    for (const Index atoms : { Index{ 10 }, sizeForTest(100000, 1000) })
    {
        ToyEngine engine(stream());
        engine.setAtoms(atoms);
        ASSERT_TRUE(engine.step());
        const long before = allocations().made;
        bool isRight = true;
        for (int step = 0; step < sizeForTest(40, 8); ++step)
        {
            engine.setAtoms(atoms - step % 7);
            isRight = engine.step() && isRight;
        }
        EXPECT_EQ(allocations().made, before);
        EXPECT_TRUE(isRight);
    }
}

TEST_P(AllocationTest, WarmSortingNeitherAllocatesNorWaits)
{
    for (const Index atoms : { Index{ 100 }, Index{ 50000 }, sizeForTest(700000, 100) })
    {
        DeviceArray<int> keys(stream(), atoms), places(stream(), atoms), starts(stream(), 10);
        Allocations warm;
        for (Index fewer = 0; fewer < 4; ++fewer)
        {
            const View<int> some = keys.view().slice(0, atoms - fewer);
            const View<int> results = places.view().slice(0, atoms - fewer);
            exclusiveScan(stream(), some, results);
            select(stream(), some, results, starts.view().slice(0, 1));
            sortByKey(stream(), some, 9, results, starts);
            sortByKey(stream(), some, results);
            warm = fewer == 0 ? allocations() : warm;
        }
        EXPECT_EQ(allocations().made, warm.made);
        EXPECT_EQ(allocations().waits, warm.waits);
    }
}

TEST_P(AllocationTest, WarmArraysNeitherAllocateNorWait)
{
    if (!device().isGpu())
    {
        GTEST_SKIP() << "The CPU's arrays come straight from the C library";
    }
    const Stream other(device());
    DeviceArray<float> total(other, 1);
    const auto step = [&](Index atoms)
    {
        DeviceArray<float> array(stream(), Layout::planes(atoms, 3));
        array.fill(stream(), 1);
        array.resize(stream(), Layout::planes(2 * atoms, 3));
        array.resize(other, Layout::planes(atoms + 1, 3));
        array.shrinkToFit(other);
        stream().wait(other);
        sum(stream(), array, total);
    };
    for (int turn = 0; turn < 3; ++turn)
    {
        step(5000);
    }
    // New sizes take no new memory, though they may bring a kernel's first launch.
    for (const bool areSizesNew : { true, false })
    {
        const Allocations before = allocations();
        for (Index atoms = 5000; atoms > 4980; --atoms)
        {
            step(atoms);
        }
        EXPECT_EQ(allocations().live, before.live);
        EXPECT_EQ(allocations().waits, before.waits);
        EXPECT_TRUE(areSizesNew || allocations().made == before.made);
    }
    EXPECT_EQ(sum(stream(), total), 3 * 4981);
}

TEST_P(AllocationTest, EverythingWorksWherePinningIsRefused)
{
    allocations().refusesPinning = true;
    DeviceArray<float> array(stream(), 3);
    array.fill(stream(), 7);
    EXPECT_TRUE(allocateEverything(stream(), &array));
    allocations().refusesPinning = false;
}

MDPRIM_TEST_ON_EACH_DEVICE(AllocationTest);

} // namespace
} // namespace gmx::prim::test
