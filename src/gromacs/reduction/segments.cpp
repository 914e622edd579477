#include "gromacs/reduction/segments.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "gromacs/gpu_utils/arrays/checks.h"
#include "gromacs/gpu_utils/detail/message.h"
#include "gromacs/gpu_utils/device_array.h"
#include "gromacs/gpu_utils/transfer.h"

namespace gmx::prim
{

Segments Segments::uniform(Index count, Index length)
{
    detail::requireCount(count);
    detail::requireCount(length);
    Segments segments;
    segments.table_ = { count, length, length, nullptr };
    return segments;
}

Segments Segments::fromArray(const Stream& stream, const detail::AnyArray& list)
{
    if (list.layout->rank() != 1)
    {
        detail::fail("segment offsets must have one axis, but their view is ", *list.layout);
    }
    std::vector<Index> offsets(static_cast<std::size_t>(list.layout->size()));
    download(list.device.isGpu() ? stream : Stream(Device::cpu()), EncodedView<const Index>{ list },
             offsets);
    if (offsets.empty())
    {
        return {};
    }
    Index longest = 0;
    for (std::size_t i = 0; i < offsets.size(); ++i)
    {
        const Index least = i > 0 ? offsets[i - 1] : 0;
        if (offsets[i] < least)
        {
            detail::fail("segment offset ", i, " must be at least ", least, ", but it is ",
                         offsets[i]);
        }
        longest = std::max(longest, i > 0 ? offsets[i] - least : 0);
    }
    const Index count = static_cast<Index>(offsets.size()) - 1;
    const auto array = std::make_shared<DeviceArray<Index>>(stream, count + 1);
    upload(stream, viewOf(offsets), *array);
    Segments segments;
    segments.table_ = { count, longest,
                        (offsets.back() - offsets.front()) / std::max<Index>(count, 1),
                        std::as_const(*array).data() };
    segments.offsets_ = array;
    return segments;
}

detail::SegmentTable Segments::tableOn(const Stream& stream) const
{
    if (offsets_ != nullptr)
    {
        detail::requireReadable(stream, "segments", detail::wordsOf(detail::asView(*offsets_)));
    }
    return table_;
}

} // namespace gmx::prim
