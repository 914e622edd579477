#include "gromacs/gpu_utils/arrays/device_storage.h"

#include <algorithm>
#include <utility>

#include "gromacs/gpu_utils/arrays/memory_watch.h"
#include "gromacs/gpu_utils/cpu/poisoned_memory.h"
#include "gromacs/gpu_utils/detail/message.h"
#include "gromacs/gpu_utils/fill.h"
#include "gromacs/gpu_utils/transfer.h"

namespace gmx::prim::detail
{
namespace
{

//! Returns the part of \p layout whose indices \p other has too.
Layout commonPart(Layout layout, const Layout& other)
{
    for (int axis = 0; axis < layout.rank(); ++axis)
    {
        layout = layout.slice(axis, 0, std::min(layout.extent(axis), other.extent(axis)));
    }
    return layout;
}

//! Whether the layouts differ only in their number of items.
bool keepsAddresses(const Layout& a, const Layout& b)
{
    bool same = a.packWidth() == b.packWidth() && a.packStride() == b.packStride()
                && a.packPhase() == 0 && b.packPhase() == 0 && a.stride(0) == b.stride(0);
    for (int axis = 1; axis < Layout::c_maxRank; ++axis)
    {
        same = same && a.extent(axis) == b.extent(axis) && a.stride(axis) == b.stride(axis);
    }
    return same;
}

} // namespace

DeviceStorage::DeviceStorage(DeviceStorage&& other) noexcept :
    DeviceStorage(other.stream_, other.elementBytes_)
{
    *this = std::move(other);
}

DeviceStorage& DeviceStorage::operator=(DeviceStorage&& other) noexcept
{
    if (this != &other)
    {
        endViews();
        other.data() == nullptr ? other.endViews() : void();
        memory_ = std::move(other.memory_);
        stream_ = other.stream_;
        device_ = other.device_;
        capacity_ = std::exchange(other.capacity_, 0);
        layout_ = std::exchange(other.layout_, {});
    }
    return *this;
}

void DeviceStorage::endViews() const noexcept
{
    data() != nullptr
            ? MemoryWatch::fire(data(), static_cast<std::size_t>(capacity_) * elementBytes_)
            : MemoryWatch::fire(this, sizeof(*this));
}

void DeviceStorage::setLayout(const Layout& layout)
{
    if (layout != layout_)
    {
        endViews();
    }
    layout_ = layout;
}

void DeviceStorage::setStream(const Stream& stream)
{
    if (stream.device() != device_)
    {
        fail("an array on ", device_, " needs a stream of that device, but got one of ",
             stream.device());
    }
    if (device_.isGpu()) // The CPU's streams are all alike.
    {
        const std::lock_guard lock(streamMutex_);
        if (record() != nullptr)
        {
            record()->use(stream, Access::TakeOver);
        }
        else
        {
            stream.wait(stream_);
        }
        stream_ = stream;
    }
}

const Stream& DeviceStorage::streamToRead() const
{
    if (record() != nullptr)
    {
        record()->use(stream_, Access::Read);
    }
    return stream_;
}

void DeviceStorage::requireMovable() const
{
    if (layout_.storageSize() > 0 && stream_.backend().isCapturing())
    {
        fail<std::logic_error>(
                "a CUDA graph cannot capture the move of an array's values to new memory, since "
                "each replay would repeat it; resize before the capture, or use "
                "resizeForOverwrite");
    }
}

DeviceStorage DeviceStorage::allocated(Index elements) const
{
    if (elements < 0 || elements >= (Index{ 1 } << 59) / static_cast<Index>(elementBytes_))
    {
        fail<std::length_error>("an array holds from 0 to 2^59 bytes, but got ", elements,
                                " elements of ", elementBytes_);
    }
    DeviceStorage storage(stream_, elementBytes_);
    if (elements > 0)
    {
        storage.memory_ =
                stream_.backend().allocate(static_cast<std::size_t>(elements) * elementBytes_);
        storage.capacity_ = elements;
    }
    return storage;
}

Index DeviceStorage::capacityFor(const Layout& layout) const
{
    const Index needed = layout.storageSize();
    return needed <= capacity_ ? capacity_ : std::max(needed, capacity_ + capacity_ / 4);
}

KeptArray DeviceStorage::words(const Layout& layout, Index first) const
{
    const std::size_t wordBytes = std::min<std::size_t>(elementBytes_ & (~elementBytes_ + 1), 8);
    char* const start = static_cast<char*>(data()) + first * static_cast<Index>(elementBytes_);
    return AnyArray{ start,
                     &layout,
                     device_,
                     integerType(wordBytes, false),
                     false,
                     1,
                     static_cast<int>(elementBytes_ / wordBytes) };
}

void DeviceStorage::zero(const Layout& layout, Index first)
{
    fillWords(stream_, words(layout, first), nullptr);
}

void DeviceStorage::copyTo(const DeviceStorage& other, const Layout& from, const Layout& to) const
{
    copy(stream_, EncodedView<char>{ words(from) }, EncodedView<char>{ other.words(to) });
}

void DeviceStorage::reallocate(Index elements)
{
    requireMovable();
    DeviceStorage other = allocated(elements);
    const Layout whole = layout_.storageSize();
    copyTo(other, whole, whole);
    other.layout_ = layout_;
    *this = std::move(other);
}

void DeviceStorage::reserve(Index elements)
{
    if (elements < 0 || elements > capacity_)
    {
        reallocate(elements);
    }
}

void DeviceStorage::shrinkToFit()
{
    if (layout_.storageSize() < capacity_)
    {
        reallocate(layout_.storageSize());
    }
}

void DeviceStorage::reshape(const Layout& layout)
{
    requireReshapable(layout_, layout);
    setLayout(layout);
}

void DeviceStorage::resize(const Layout& layout)
{
    if (layout_.size() > 0 && layout.size() > 0 && layout.rank() != layout_.rank())
    {
        fail("resize keeps values by index, so it needs ", layout_.rank(), " axes, but got ",
             layout);
    }
    if (layout_.size() == 0 || layout.size() == 0)
    {
        resizeForOverwrite(layout);
        clear();
    }
    else if (layout.storageSize() <= capacity_ && keepsAddresses(layout_, layout))
    {
        const Index slots = layout.paddedExtent(0);
        const Index first = std::min(layout_.extent(0), layout.extent(0));
        poisonSpareCapacity(*this, layout, elementBytes_);
        zero(layout.withPadding().slice(0, first, slots - first), layout.offset(first));
        setLayout(layout);
    }
    else
    {
        requireMovable();
        DeviceStorage other = allocated(capacityFor(layout));
        other.layout_ = layout;
        other.clear();
        copyTo(other, commonPart(layout_, layout), commonPart(layout, layout_));
        *this = std::move(other);
    }
}

void DeviceStorage::resizeForOverwrite(const Layout& layout)
{
    if (layout.storageSize() > capacity_)
    {
        *this = allocated(capacityFor(layout));
    }
    poisonSpareCapacity(*this, layout, elementBytes_);
    setLayout(layout);
}

void DeviceStorage::clear()
{
    zero(Layout::flat(layout_.storageSize()), 0);
}

} // namespace gmx::prim::detail
