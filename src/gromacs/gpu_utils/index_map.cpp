#include "gromacs/gpu_utils/index_map.h"

#include <algorithm>
#include <cstring>

#include "gromacs/gpu_utils/detail/message.h"
#include "gromacs/gpu_utils/transfer.h"
#include "gromacs/gpu_utils/transfer/plan/copy_task.h"

namespace gmx::prim
{
namespace
{

std::vector<Index> widened(const detail::AnyArray& indices)
{
    if (indices.layout->rank() != 1)
    {
        detail::fail("an index map is built from a 1-D array, but got ", *indices.layout);
    }
    std::vector<Index> wide(indices.layout->size());
    try
    {
        copy(Stream(Device::cpu()), EncodedView<const Index>{ indices }, viewOf(wide));
    }
    catch (const std::range_error&)
    {
        detail::fail<std::out_of_range>(
                "an index map's entries must be below 2^63; a hole is a signed -1");
    }
    return wide;
}

std::optional<Index> findDuplicate(const std::vector<Index>& indices, Index bound)
{
    if (bound / 64 > static_cast<Index>(indices.size()))
    {
        std::vector<Index> sorted = indices; // Smaller than a bit for each item would be.
        std::sort(sorted.begin(), sorted.end());
        const auto twin =
                std::adjacent_find(std::lower_bound(sorted.begin(), sorted.end(), 0), sorted.end());
        return twin == sorted.end() ? std::nullopt : std::optional(*twin);
    }
    std::vector<bool> seen(bound);
    for (const Index index : indices)
    {
        if (index != IndexMap::c_hole)
        {
            if (seen[index])
            {
                return index;
            }
            seen[index] = true;
        }
    }
    return std::nullopt;
}

//! Returns whether more than one entry in eight lies far from the one before it.
bool jumpsAbout(const std::vector<Index>& indices)
{
    constexpr Index c_near = 64;
    std::size_t jumps = 0;
    for (std::size_t i = 1; i < indices.size(); ++i)
    {
        jumps += std::abs(indices[i] - indices[i - 1]) > c_near ? 1 : 0;
    }
    return 8 * jumps > indices.size();
}

} // namespace

IndexMap::IndexMap(const Stream& stream, Index bound, const detail::AnyArray& indices) :
    bound_(bound), onDevice_(stream)
{
    if (bound < 0)
    {
        detail::fail("an index map's bound must not be negative, but it is ", bound);
    }
    const std::vector<Index> wide = widened(indices);
    std::vector<std::int32_t> words(wide.size() * wordsPerIndex());
    for (std::size_t position = 0; position < wide.size(); ++position)
    {
        const Index index = wide[position];
        if (index < c_hole || index >= bound)
        {
            detail::fail<std::out_of_range>("an index map's entries must be -1 or below ", bound,
                                            ", but position ", position, " holds ", index);
        }
        hasHoles_ |= index == c_hole;
        if (wordsPerIndex() == 1)
        {
            words[position] = static_cast<std::int32_t>(index);
        }
        else
        {
            std::memcpy(&words[2 * position], &index, sizeof(index));
        }
    }
    duplicate_ = findDuplicate(wide, bound);
    isScattered_ = jumpsAbout(wide);

    onDevice_.resizeForOverwrite(stream, Layout::flat(static_cast<Index>(words.size())));
    upload(stream, viewOf(words), onDevice_.view());
    stream.synchronize();
    if (stream.device().isGpu())
    {
        onHost_ = std::move(words);
    }
}

detail::MapIndices IndexMap::indices() const
{
    return { device().isGpu() ? onHost_.data() : onDevice_.data(),
             onDevice_.data(),
             0,
             bound_,
             wordsPerIndex() == 2,
             hasHoles_,
             isScattered_ };
}

} // namespace gmx::prim
