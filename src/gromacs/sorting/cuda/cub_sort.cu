#include <cstdint>

#include <cub/device/device_radix_sort.cuh>

#include "gromacs/sorting/cuda/sorts.cuh"

namespace gmx::prim::detail
{
namespace
{

constexpr unsigned c_keysPerThread = 8;

//! Checks the keys, numbers them, and writes their codes unless \p codes is null.
template<typename Code>
__global__ void __launch_bounds__(c_blockThreads)
        prepareKeys(SortPlan plan, Code* codes, unsigned* indices)
{
    awaitEarlierWork();
    const unsigned first = blockIdx.x * c_keysPerThread * c_blockThreads + threadIdx.x;
    bool isOutside = false;
    visitType<IntegerTypes>(plan.keys.type,
                            [&](auto zero)
                            {
                                decltype(zero) keys[c_keysPerThread];
#pragma unroll
                                for (unsigned k = 0; k < c_keysPerThread; ++k)
                                {
                                    const unsigned i = first + k * c_blockThreads;
                                    keys[k] = i < plan.keys.size ? plan.keys.at<decltype(zero)>(i)
                                                                 : zero;
                                }
#pragma unroll
                                for (unsigned k = 0; k < c_keysPerThread; ++k)
                                {
                                    const unsigned i = first + k * c_blockThreads;
                                    const std::uint64_t code = plan.codeOf(keys[k], isOutside);
                                    if (i < plan.keys.size)
                                    {
                                        indices[i] = i;
                                        if (codes != nullptr)
                                        {
                                            codes[i] = static_cast<Code>(code);
                                        }
                                    }
                                }
                            });
    if (__syncthreads_or(isOutside) != 0 && threadIdx.x == 0)
    {
        plan.faults->raise(Fault::KeyRange);
    }
}

__global__ void __launch_bounds__(c_blockThreads)
        writeOrder(IntegerList order, const unsigned* sorted)
{
    awaitEarlierWork();
    if (const unsigned place = gridTeam().rank; place < order.size)
    {
        order.set(place, sorted[place]);
    }
}

__global__ void __launch_bounds__(c_blockThreads)
        findStarts(IntegerList starts, const unsigned* codes, unsigned size)
{
    awaitEarlierWork();
    if (const unsigned code = gridTeam().rank; code < starts.size)
    {
        // A key out of range must not keep the last start from the end.
        starts.set(code, code == starts.size - 1
                                 ? size
                                 : firstPlaceOf(code, 0, size,
                                                [codes](unsigned place) { return codes[place]; }));
    }
}

unsigned blocksOf(Index elements, Index perThread = 1)
{
    return static_cast<unsigned>((elements - 1) / (perThread * c_blockThreads) + 1);
}

template<typename Code>
void sortCodes(const GpuCall& call, const SortPlan& plan)
{
    const auto size = static_cast<int>(plan.keys.size);
    const Code* codes = plan.bias == 0 ? plan.keys.denseAs<Code>() : nullptr;
    unsigned* sorted = plan.order.denseAs<unsigned>();
    Code* sortedCodes = nullptr;
    unsigned* indices = nullptr;
    std::size_t cubBytes = 0;
    const auto runCub = [&](void* memory)
    {
        check(cub::DeviceRadixSort::SortPairs(memory, cubBytes, codes, sortedCodes, indices, sorted,
                                              size, 0, plan.bits(), call.stream().native()),
              "sorting");
    };
    runCub(nullptr);

    // Each array is a whole number of CUB's 256-byte units.
    const std::size_t padded = (static_cast<std::size_t>(size) + 63) / 64 * 64;
    const std::size_t codeElements = (codes == nullptr ? 2 : 1) * padded;
    const std::size_t indexElements = (sorted == nullptr ? 2 : 1) * padded;
    sortedCodes = static_cast<Code*>(call.temporary(codeElements * sizeof(Code)
                                                    + indexElements * sizeof(unsigned) + cubBytes));
    indices = reinterpret_cast<unsigned*>(sortedCodes + codeElements);
    Code* const ownCodes = codes == nullptr ? sortedCodes + padded : nullptr;
    unsigned* const ownOrder = sorted == nullptr ? indices + padded : nullptr;
    codes = codes == nullptr ? ownCodes : codes;
    sorted = sorted == nullptr ? ownOrder : sorted;

    call.launch(prepareKeys<Code>, blocksOf(size, c_keysPerThread), plan, ownCodes, indices);
    runCub(indices + indexElements);
    if (ownOrder != nullptr)
    {
        call.launch(writeOrder, blocksOf(size), plan.order, ownOrder);
    }
    if constexpr (sizeof(Code) == sizeof(unsigned))
    {
        if (plan.starts.size > 0)
        {
            call.launch(findStarts, blocksOf(plan.starts.size), plan.starts, sortedCodes, size);
        }
    }
}

} // namespace

void sortWithCub(const GpuCall& call, const SortPlan& plan)
{
    plan.bits() <= 32 ? sortCodes<std::uint32_t>(call, plan) : sortCodes<std::uint64_t>(call, plan);
}

} // namespace gmx::prim::detail
