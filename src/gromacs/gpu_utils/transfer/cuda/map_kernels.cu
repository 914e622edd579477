#include "gromacs/gpu_utils/transfer/cuda/map_kernels.h"

#include <algorithm>

#include "gromacs/gpu_utils/cuda/launch.h"
#include "gromacs/gpu_utils/cuda/launch_overlap.h"
#include "gromacs/gpu_utils/cuda/pointer_query.h"

namespace gmx::prim::detail
{
namespace
{

constexpr int c_threads = 256;
constexpr int c_perThread = 4;

template<typename Integer>
__global__ __launch_bounds__(c_threads) void copyIndicesKernel(StridedBuffer from, void* to,
                                                               bool isWide, Index count,
                                                               Index bound, std::uint32_t* seen,
                                                               Faults* faults)
{
    awaitEarlierWork();
    const Index first = Index{ blockIdx.x } * (c_threads * c_perThread) + threadIdx.x;
    Integer values[c_perThread] = {};
#pragma unroll
    for (int i = 0; i < c_perThread; ++i)
    {
        if (const Index position = first + i * c_threads; position < count)
        {
            values[i] = *reinterpret_cast<const Integer*>(from.data + from.itemOffset(position));
        }
    }
#pragma unroll
    for (int i = 0; i < c_perThread; ++i)
    {
        const Index position = first + i * c_threads;
        if (position >= count)
        {
            break;
        }
        auto index = static_cast<Index>(values[i]); // NOLINT(bugprone-signed-char-misuse)
        if (static_cast<std::uint64_t>(index) >= static_cast<std::uint64_t>(bound))
        {
            index = std::is_signed_v<Integer> && index == -1 ? -1 : MapIndices::c_outside;
        }
        else if (seen != nullptr)
        {
            const std::uint32_t bit = 1U << (index & 31);
            index = (atomicOr(seen + (index >> 5), bit) & bit) != 0 ? MapIndices::c_repeated
                                                                    : index;
        }
        if (index < -1)
        {
            faults->raise(index == MapIndices::c_repeated ? Fault::MapDuplicate : Fault::MapIndex);
        }
        if (isWide)
        {
            static_cast<Index*>(to)[position] = index;
        }
        else
        {
            static_cast<std::int32_t*>(to)[position] = static_cast<std::int32_t>(index);
        }
    }
}

} // namespace

void copyIndices(const Stream& stream, const CopyTask& task, Index bound, std::uint32_t* seen,
                 Faults* faults)
{
    constexpr Index c_perBlock = c_threads * c_perThread;
    if (const Index count = task.size(); count > 0)
    {
        launch(stream,
               visitType<IntegerTypes>(task.from.type, [](auto integer)
                                       { return &copyIndicesKernel<decltype(integer)>; }),
               { static_cast<unsigned>((count + c_perBlock - 1) / c_perBlock), c_threads, 0, true },
               task.from, static_cast<void*>(task.to.data), task.to.type == ScalarType::Int64,
               count, bound, seen, faults);
    }
}

void uploadPinnedIndices(const Stream& stream, const CopyTask& task, Event* end)
{
    const DeviceScope scope(stream.device());
    check(cudaMemcpyAsync(task.to.data, task.from.data, task.size() * sizeOf(task.to.type),
                          cudaMemcpyDefault, stream.native()),
          "copying");
    end->record(stream);
}

void awaitWritersOf(const Stream& stream, const void* indices)
{
    if (indices != nullptr && memoryTypeOf(indices) != cudaMemoryTypeUnregistered)
    {
        stream.backend().finishAll();
    }
}

} // namespace gmx::prim::detail
