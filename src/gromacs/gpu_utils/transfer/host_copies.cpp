#include "gromacs/gpu_utils/transfer/host_copies.h"

#include <algorithm>

#include "gromacs/gpu_utils/cpu/host_memory.h"
#include "gromacs/gpu_utils/cuda/scratch.h"
#include "gromacs/gpu_utils/detail/back_end.h"

namespace gmx::prim::detail
{

std::shared_ptr<HostCopy> HostCopies::unused(const Stream& stream, Index words, bool mayPin)
{
    // One holds the present indices while the other gets the next.
    constexpr int c_mostPinned = 2;
    const auto isPinned = [](const auto& copy) { return copy->uploaded.has_value(); };
    const auto isFree = [&](const auto& copy)
    { return copy.use_count() == 1 && (!isPinned(copy) || copy->uploaded->isReady()); };
    copies_.erase(std::remove_if(copies_.begin(), copies_.end(), [&](const auto& copy)
                                 { return copy->words < words && isFree(copy); }),
                  copies_.end());
    const bool pins = mayPin && stream.device().isGpu()
                      && std::count_if(copies_.begin(), copies_.end(), isPinned) < c_mostPinned;
    for (const auto& copy : copies_) // The pinned ones come first.
    {
        if ((isPinned(copy) || !pins) && copy->words >= words && isFree(copy))
        {
            return copy;
        }
    }

    const auto copy = std::make_shared<HostCopy>();
    copy->words = words + (mayPin ? words / 4 : 0) + 1;
    const std::size_t bytes = static_cast<std::size_t>(copy->words) * sizeof(std::int32_t);
    if (!pins)
    {
        copy->memory.reset(allocateHost(bytes, alignof(std::max_align_t)));
        return copies_.emplace_back(copy);
    }
    onBackEnd<c_libraryHasCuda>(
            stream, [] {},
            [&](const auto& gpu) { copy->memory = allocateMappedScratch(gpu.device(), bytes); });
    copy->uploaded.emplace(stream.device());
    return *copies_.insert(copies_.begin(), copy);
}

} // namespace gmx::prim::detail
