#include "gromacs/sorting/benchmarks/gpu_peers.h"

#include <memory>

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <cuda/std/functional>
#include <thrust/iterator/counting_iterator.h>

#include "gromacs/gpu_utils/cuda/runtime.h"
#include "gromacs/gpu_utils/device_array.h"

namespace gmx::prim::test
{
namespace
{

constexpr int c_threads = 256;
constexpr int c_keysPerThread = 8;

template<typename Call>
std::function<void()> withTemporary(const Stream& stream, const Call& call)
{
    std::size_t bytes = 0;
    detail::check(call(nullptr, bytes), "sizing CUB's memory");
    const auto memory = std::make_shared<DeviceArray<char>>(stream, static_cast<Index>(bytes));
    return [=]() mutable { detail::check(call(memory->data(), bytes), "calling CUB"); };
}

template<typename Code>
__global__ void checkAndNumber(const Code* codes, int size, Code keyCount, int* indices)
{
    const int first = blockIdx.x * c_threads * c_keysPerThread + threadIdx.x;
    bool isOutside = false;
#pragma unroll
    for (int k = 0; k < c_keysPerThread; ++k)
    {
        if (const int i = first + k * c_threads; i < size)
        {
            isOutside |= __ldg(codes + i) >= keyCount;
            indices[i] = i;
        }
    }
    if (isOutside)
    {
        __trap();
    }
}

template<typename Code>
__global__ void searchStarts(const Code* sorted, int size, int keyCount, int* starts)
{
    const int key = blockIdx.x * c_threads + threadIdx.x;
    if (key > keyCount)
    {
        return;
    }
    int low = 0;
    for (int high = size; low < high;)
    {
        const int middle = (low + high) / 2;
        const bool isBelow = sorted[middle] < static_cast<Code>(key);
        low = isBelow ? middle + 1 : low;
        high = isBelow ? high : middle;
    }
    starts[key] = low;
}

} // namespace

template<typename Offset>
std::function<void()> cubScan(const Stream& stream, View<const int> counts, Offset* offsets)
{
    return withTemporary(stream,
                         [=](void* memory, std::size_t& bytes)
                         {
                             return cub::DeviceScan::ExclusiveScan(
                                     memory, bytes, counts.data(), offsets, cuda::std::plus<>(),
                                     Offset{ 0 }, static_cast<int>(counts.size()), stream.native());
                         });
}

std::function<void()> cubSelect(const Stream& stream, View<const std::uint8_t> flags, int* indices,
                                int* count)
{
    return withTemporary(stream,
                         [=](void* memory, std::size_t& bytes)
                         {
                             return cub::DeviceSelect::Flagged(
                                     memory, bytes, thrust::counting_iterator<int>(0), flags.data(),
                                     indices, count, static_cast<int>(flags.size()),
                                     stream.native());
                         });
}

template<typename Key>
std::function<void()> cubSort(const Stream& stream, View<const Key> keys, Index keyCount,
                              int* order, int* starts)
{
    using Code = std::make_unsigned_t<Key>;
    const auto* const codes = reinterpret_cast<const Code*>(keys.data());
    const auto size = static_cast<int>(keys.size());
    const int bits = 64 - __builtin_clzll(keyCount - 1);
    const auto sorted = std::make_shared<DeviceArray<Code>>(stream, size);
    const auto indices = std::make_shared<DeviceArray<int>>(stream, size);
    const auto sort =
            withTemporary(stream,
                          [=](void* memory, std::size_t& bytes)
                          {
                              return cub::DeviceRadixSort::SortPairs(
                                      memory, bytes, codes, sorted->data(), indices->data(), order,
                                      size, 0, bits, stream.native());
                          });
    return [=]
    {
        checkAndNumber<<<size / (c_threads * c_keysPerThread) + 1, c_threads, 0, stream.native()>>>(
                codes, size, static_cast<Code>(keyCount), indices->data());
        sort();
        if (starts != nullptr)
        {
            searchStarts<<<keyCount / c_threads + 1, c_threads, 0, stream.native()>>>(
                    sorted->data(), size, static_cast<int>(keyCount), starts);
        }
    };
}

template std::function<void()> cubScan(const Stream&, View<const int>, int*);
template std::function<void()> cubScan(const Stream&, View<const int>, Index*);
template std::function<void()> cubSort(const Stream&, View<const int>, Index, int*, int*);
template std::function<void()> cubSort(const Stream&, View<const Index>, Index, int*, int*);

} // namespace gmx::prim::test
