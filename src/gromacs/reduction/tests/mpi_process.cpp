// What needs a process of its own: calls outside MPI's lifetime, and a count of the allocations.
#include <atomic>
#include <cstdlib>
#include <new>
#include <vector>

#include "gromacs/reduction/mpi.h"
#include "testutils/device_test.h"

namespace
{

std::atomic<std::size_t> g_newBytes = 0;

void* counted(void* memory, std::size_t bytes)
{
    g_newBytes += bytes;
    return memory != nullptr ? memory : throw std::bad_alloc();
}

} // namespace

[[gnu::noinline]] void* operator new(std::size_t bytes)
{
    return counted(std::malloc(bytes + 1), bytes + 1);
}
[[gnu::noinline]] void* operator new(std::size_t bytes, std::align_val_t alignment)
{
    return counted(std::aligned_alloc(static_cast<std::size_t>(alignment), bytes), bytes);
}
[[gnu::noinline]] void operator delete(void* memory) noexcept
{
    std::free(memory);
}
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*bytes*/) noexcept
{
    std::free(memory);
}
[[gnu::noinline]] void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept
{
    std::free(memory);
}

namespace gmx::prim::test
{
namespace
{

void expectLittleMemoryAndNoneOnceWarm()
{
    std::vector<double> values(1000000, 1);
    values[5] = 1e-40;
    const std::size_t cold = g_newBytes;
    allReduce(MPI_COMM_WORLD, values);
    EXPECT_LT(g_newBytes - cold, 12U << 20);

    const Stream stream(Device::best());
    DeviceArray<double> array(stream, 50);
    const auto step = [&]
    {
        for (const Index count : { 7, 100, 3000 })
        {
            PendingReduction first = allReduceAsync(MPI_COMM_WORLD, viewOf(values.data(), count));
            PendingReduction second = allReduceAsync(stream, MPI_COMM_WORLD, array);
            allReduce(MPI_COMM_WORLD, strided(values.data() + count, count, 2));
            first.wait();
            second.wait();
            allReduce(stream, MPI_COMM_WORLD, array);
        }
    };
    step();
    const std::size_t warm = g_newBytes;
    step();
    EXPECT_EQ(g_newBytes, warm);
}

TEST(MpiProcessTest, AllReduceWorksOnlyWhileMpiLivesAndKeepsItsMemory)
{
    double value = 1;
    EXPECT_THROW(allReduce(MPI_COMM_WORLD, value), std::invalid_argument);
    MPI_Init(nullptr, nullptr);
    expectLittleMemoryAndNoneOnceWarm();
    PendingReduction late = allReduceAsync(MPI_COMM_SELF, value);
    MPI_Finalize();
    EXPECT_THROW(late.wait(), std::invalid_argument);
    EXPECT_THROW(allReduce(MPI_COMM_WORLD, value), std::invalid_argument);
    EXPECT_THROW(allReduceAsync(MPI_COMM_WORLD, value).wait(), std::invalid_argument);
}

} // namespace
} // namespace gmx::prim::test
