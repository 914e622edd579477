#include "gromacs/reduction/segments.h"

#include <algorithm>

#include "gromacs/gpu_utils/detail/faults.h"
#include "gromacs/gpu_utils/detail/message.h"
#include "gromacs/gpu_utils/device_array.h"
#include "gromacs/gpu_utils/for_each.h"
#include "gromacs/gpu_utils/transfer.h"

namespace gmx::prim
{

namespace
{

using detail::SegmentTable;

//! Reads a list of any integers. One that no Index holds is negative.
struct ListReader
{
    const void* data;
    Layout layout;
    detail::ScalarType type;

    MDPRIM_HOST_DEVICE Index operator[](Index place) const
    {
        return detail::visitType<detail::IntegerTypes>(
                type,
                [&](auto integer)
                {
                    using Stored __attribute__((may_alias)) = decltype(integer);
                    return static_cast<Index>(static_cast<const Stored*>(
                            data)[layout.offset(place)]); // NOLINT(bugprone-signed-char-misuse)
                });
    }
};

ListReader readerOf(const Stream& stream, const char* what, const detail::AnyArray& list)
{
    if (list.layout->rank() != 1)
    {
        detail::fail(what, " must have one axis, but their view is ", *list.layout);
    }
    if (list.device.isGpu() || !stream.device().isGpu())
    {
        detail::requireReadable(stream, what, list);
    }
    return { list.data, *list.layout, list.type };
}

//! Returns the table of offsets in host memory, without its pointer, or throws for a bad one.
SegmentTable measuredOnHost(const ListReader& offsets, Index count)
{
    Index longest = 0;
    Index last = 0;
    for (Index place = 0; place <= count; ++place)
    {
        const Index offset = offsets[place];
        if (offset < last)
        {
            detail::fail("segment offset ", place, " must be at least ", last, ", but it is ",
                         offset);
        }
        longest = std::max(longest, place > 0 ? offset - last : 0);
        last = offset;
    }
    return { count, longest, last - offsets[0], nullptr };
}

//! Copies offsets on a GPU, checks them, and leaves the longest length after them, which starts at
//! 0.
struct MeasureOnDevice
{
    ListReader from;
    Index* to;
    Index count;
    detail::Faults* faults;

    MDPRIM_HOST_DEVICE void operator()([[maybe_unused]] Index place) const
    {
#ifdef __CUDA_ARCH__
        const Index offset = from[place];
        const Index last = place > 0 ? max(from[place - 1], Index{ 0 }) : 0;
        to[place] = max(offset, Index{ 0 });
        if (offset < last)
        {
            faults->raise(detail::Fault::SegmentOffset, place);
        }
        const Index length = offset < last ? SegmentTable::c_disordered
                             : place > 0   ? offset - last
                                           : 0;
        if (length > __ldcg(to + count + 1))
        {
            ::atomicMax(reinterpret_cast<long long*>(to + count + 1), length);
        }
#endif
    }
};

//! Copies lengths on a GPU. One that does not fit its row is cut.
struct CopyLength
{
    ListReader from;
    Index* to;
    Index pitch;
    detail::Faults* faults;

    MDPRIM_HOST_DEVICE void operator()(Index place) const
    {
        const Index length = from[place];
        to[place] = length < 0 ? 0 : (length < pitch ? length : pitch);
        if (length < 0 || length > pitch)
        {
            faults->raise(detail::Fault::SegmentLength, place);
        }
    }
};

} // namespace

Segments Segments::uniform(Index count, Index length)
{
    detail::requireCount(count);
    detail::requireCount(length);
    if (length > 0 && count > (Index{ 1 } << 62) / length)
    {
        detail::fail<std::length_error>("segments have at most 2^62 indices in all, but got ",
                                        count, " of ", length);
    }
    Segments segments;
    segments.table_ = { count, length, count * length, nullptr };
    return segments;
}

View<Index> Segments::takeStorage(const Stream& stream, Index count)
{
    if (offsets_ != nullptr && offsets_.use_count() == 1 && offsets_->device() == stream.device())
    {
        offsets_->resizeForOverwrite(stream, count);
    }
    else
    {
        offsets_ = std::make_shared<DeviceArray<Index>>(stream, count);
    }
    table_ = {};
    return offsets_->view();
}

void Segments::assignOffsets(const Stream& stream, const detail::AnyArray& offsets)
{
    const ListReader reader = readerOf(stream, "segment offsets", offsets);
    const Index count = offsets.layout->size() - 1;
    if (count < 0)
    {
        table_ = {};
        return;
    }
    SegmentTable table = offsets.device.isGpu() ? SegmentTable{ count, 0, 0, nullptr, false }
                                                : measuredOnHost(reader, count);
    const View<Index> copy = takeStorage(stream, count + 2);
    if (offsets.device.isGpu())
    {
        fill(stream, copy.slice(count + 1, 1), 0);
        forEach(stream, count + 1,
                MeasureOnDevice{ reader, copy.data(), count, detail::CallFaults(stream).get() });
    }
    else
    {
        upload(stream, EncodedView<const Index>{ offsets }, copy.slice(0, count + 1));
    }
    table.offsets = copy.data();
    table_ = table;
}

void Segments::assignLengths(const Stream& stream, const detail::AnyArray& lengths, Index pitch)
{
    const ListReader reader = readerOf(stream, "segment lengths", lengths);
    SegmentTable table = uniform(lengths.layout->size(), pitch).table_;
    for (Index place = 0; !lengths.device.isGpu() && place < table.count; ++place)
    {
        if (const Index length = reader[place]; length < 0 || length > pitch)
        {
            detail::fail("the length of segment ", place, " must be from 0 to the pitch, ", pitch,
                         ", but it is ", length);
        }
    }
    const View<Index> copy = takeStorage(stream, table.count);
    if (lengths.device.isGpu())
    {
        forEach(stream, table.count,
                CopyLength{ reader, copy.data(), pitch, detail::CallFaults(stream).get() });
    }
    else
    {
        upload(stream, EncodedView<const Index>{ lengths }, copy);
    }
    table.offsets = copy.data();
    table.isInRows = true;
    table_ = table;
}

detail::SegmentTable Segments::tableOn(const Stream& stream) const
{
    if (table_.offsets != nullptr)
    {
        detail::requireReadable(stream, "segments", detail::wordsOf(detail::asView(*offsets_)));
    }
    return table_;
}

} // namespace gmx::prim
