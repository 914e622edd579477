#include "gromacs/gpu_utils/transfer/map_state.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>

#include "gromacs/gpu_utils/arrays/checks.h"
#include "gromacs/gpu_utils/cpu/threads.h"
#include "gromacs/gpu_utils/detail/back_end.h"
#include "gromacs/gpu_utils/detail/message.h"
#include "gromacs/gpu_utils/transfer/cpu/host_copy.h"
#include "gromacs/gpu_utils/transfer/cpu/simd_kernels.h"
#include "gromacs/gpu_utils/transfer/cuda/map_kernels.h"

namespace gmx::prim::detail
{
namespace
{

Index wordsFor(Index count, const MapIndices& indices)
{
    return indices.isWide ? 2 * count : count;
}

StridedBuffer sideOf(const std::int32_t* words, const MapIndices& indices)
{
    StridedBuffer side;
    side.data = reinterpret_cast<char*>(const_cast<std::int32_t*>(words));
    side.type = indices.isWide ? ScalarType::Int64 : ScalarType::Int32;
    side.strides[0] = sizeOf(side.type);
    return side;
}

CopyTask listCopy(const StridedBuffer& from, const StridedBuffer& to, Index count)
{
    CopyTask task;
    task.extents[0] = count;
    task.from = from;
    task.to = to;
    return task;
}

//! Copies indices across the bus, and leaves the stream's faults for its next wait.
void crossBus(const Stream& stream, Direction direction, const CopyTask& task)
{
    if (task.size() > 0)
    {
        stream.backend().finish(
                stream.backend().start(direction, CallMode::Blocking, { &task, 1 }));
    }
}

[[noreturn]] void failForFirstBadIndex(const StridedBuffer& source, Index bound)
{
    for (Index position = 0;; ++position)
    {
        visitType<IntegerTypes>(
                source.type,
                [&](auto index)
                {
                    __builtin_memcpy(&index, source.data + source.itemOffset(position),
                                     sizeof(index));
                    const WideInteger wide = index; // NOLINT(bugprone-signed-char-misuse)
                    if (wide < -1 || wide >= bound)
                    {
                        fail<std::out_of_range>(
                                "an index map's entries must be a signed -1 or below ", bound,
                                ", but position ", position, " holds ", +index);
                    }
                });
    }
}

//! Returns whether more than one entry in eight of a sample lies far from the one before it.
bool jumpsAbout(const MapIndices& indices, Index count)
{
    constexpr Index c_near = 512;
    constexpr Index c_samples = 64;
    const Index step = count / c_samples | 1;
    Index jumps = 0;
    for (Index i = 1; i < count; i += step)
    {
        jumps += std::abs(indices[i] - indices[i - 1]) > c_near ? 1 : 0;
    }
    return 8 * jumps * step > count;
}

//! Copies \p source to `onHost` unless it lies there, and checks it while it is in the cache.
void copyAndCheck(const StridedBuffer& source, Index count, MapIndices* indices)
{
    const CopyTask task = listCopy(source, sideOf(indices->onHost, *indices), count);
    const Index step = cacheSizes().piece() / 8;
    const bool isAlike =
            task.isCopy() && !source.isPacked() && source.strides[0] == task.to.strides[0];
    const bool isLarge = isAlike && task.bytesTouched() > availableThreads() * cacheSizes().second;
    const CacheUse cacheUse = { isLarge ? Stores::Streaming : Stores::Cached, isLarge };
    Faults faults;
    std::atomic<bool> hasHoles = false;
    onThreads(task.bytesTouched() >= c_copiedBytesWorthThreads,
              [&](int thread, int threads)
              {
                  const Share share = shareOf(count, thread, threads, c_lineBytes);
                  const Index end = share.first + share.count;
                  for (Index first = share.first; first < end; first += step)
                  {
                      const CopyTask piece = sliced(task, 0, first, std::min(step, end - first));
                      if (source.data != task.to.data)
                      {
                          copyOnHost(piece, cacheUse, &faults);
                      }
                      const IndexRange range =
                              rangeOfIndices((isAlike ? piece.from : piece.to).data, piece.size(),
                                             indices->isWide);
                      if (range.lowest < -1 || range.highest >= indices->bound)
                      {
                          faults.raise(Fault::ValueRange);
                      }
                      if (range.lowest < 0)
                      {
                          hasHoles = true;
                      }
                  }
              });
    if (faults.take(Fault::ValueRange))
    {
        failForFirstBadIndex(source, indices->bound);
    }
    indices->hasHoles = hasHoles;
    indices->isScattered = jumpsAbout(*indices, count);
}

} // namespace

MapState::MapState(const Stream& stream) :
    device_(stream.device()), onGpu_(stream), seenOnGpu_(stream), marked_(stream)
{}

void MapState::requireDeviceOf(const Stream& stream) const
{
    if (stream.device() != device_)
    {
        fail("the index map must be built for ", stream.device(), ", but it is for ", device_);
    }
}

void MapState::take(const Stream& stream, const AnyArray& indices, Index bound, bool borrows)
{
    requireDeviceOf(stream);
    const Layout& layout = *indices.layout;
    if (bound < 0)
    {
        fail("an index map's bound must not be negative, but it is ", bound);
    }
    if (layout.rank() != 1 || !indices.isNumeric || (borrows && !layout.isDense()))
    {
        fail("an index map is built from a 1-D array of integers, and borrows only a dense one, "
             "but got ",
             layout);
    }
    const bool isFromGpu = indices.device.isGpu();
    if (isFromGpu)
    {
        requireDevice("an index map's indices", indices.device, device_);
    }
    beginUse(stream, "an index map's indices", indices, Access::Read);

    borrows = borrows && isFromGpu == device_.isGpu();
    MapIndices taken;
    taken.bound = bound;
    // Indices take one word where they fit, which saves a gather a seventh of its traffic.
    taken.isWide = borrows ? sizeOf(indices.type) == 8 : bound > INT32_MAX;
    isFromGpu ? takeFromGpu(stream, indices, &taken, borrows)
              : takeFromHost(stream, indices, &taken, borrows);

    owner_ = borrows ? indices.owner : scalarsOf(asView(onGpu_)).owner;
    borrowed_.reset();
    if (borrows && layout.size() > 0)
    {
        borrowed_.emplace(indices.data);
    }
    indices_ = taken;
    size_ = layout.size();
    isOnHost_ = !isFromGpu;
    isSearched_ = isMarked_ = false;
    ++version_;
}

void MapState::takeFromHost(const Stream& stream, const AnyArray& source, MapIndices* indices,
                            bool borrows)
{
    if (stream.backend().isCapturing())
    {
        fail<std::logic_error>("a CUDA graph cannot capture the upload of a map's host indices");
    }
    const Index count = source.layout->size();
    const Index words = wordsFor(count, *indices);
    const auto copy = borrows ? nullptr : copies_.unused(stream, words, version_ > 0);
    indices->onHost = borrows ? static_cast<const std::int32_t*>(source.data) : copy->data();
    onBackEnd<c_libraryHasCuda>(
            stream, [] {}, [&](const auto& gpu) { awaitWritersOf(gpu, source.data); });
    copyAndCheck(regionOf(source).side, count, indices);
    const auto upload = [&](const auto& gpu)
    {
        onGpu_.resizeForOverwrite(gpu, words);
        indices->onDevice = std::as_const(onGpu_).data();
        const CopyTask task = listCopy(sideOf(indices->onHost, *indices),
                                       sideOf(indices->onDevice, *indices), count);
        try
        {
            copy->uploaded ? uploadPinnedIndices(gpu, task, &*copy->uploaded)
                           : crossBus(gpu, Direction::Upload, task);
        }
        catch (...) // The old indices may be gone.
        {
            size_ = 0;
            owner_ = nullptr;
            ++version_;
            throw;
        }
    };
    onBackEnd<c_libraryHasCuda>(stream, [] {}, upload);
    onHost_ = copy;
}

void MapState::takeFromGpu(const Stream& stream, const AnyArray& source, MapIndices* indices,
                           bool borrows)
{
    indices->hasHoles = indices->isUnchecked = true;
    indices->onDevice = static_cast<const std::int32_t*>(source.data);
    if (!borrows)
    {
        const Region region = regionOf(source);
        Faults* const faults = stream.backend().faults();
        onGpu_.resizeForOverwrite(stream, wordsFor(region.extents[0], *indices));
        indices->onDevice = std::as_const(onGpu_).data();
        onBackEnd<c_libraryHasCuda>(
                stream, [] {},
                [&](const auto& gpu)
                {
                    copyIndices(gpu,
                                listCopy(region.side, sideOf(indices->onDevice, *indices),
                                         region.extents[0]),
                                indices->bound, nullptr, faults);
                });
    }
}

void MapState::use(const Stream& stream) const
{
    if (hasEnded_)
    {
        fail<std::logic_error>(
                "a transfer's index map was destroyed or replaced; prepare it again");
    }
    if (borrowed_ && borrowed_->hasFired())
    {
        fail<std::logic_error>(
                "the array of a map's borrowed indices was resized or freed; borrow it again");
    }
    if (owner_ != nullptr)
    {
        owner_->use(stream, Access::Read);
    }
}

void MapState::fetch(const Stream& stream)
{
    MapIndices fetched = indices_;
    const auto copy = copies_.unused(stream, wordsFor(size_, fetched), version_ > 1);
    fetched.onHost = copy->data();
    const StridedBuffer side = sideOf(fetched.onHost, fetched);
    crossBus(stream, Direction::Download, listCopy(sideOf(fetched.onDevice, fetched), side, size_));
    copyAndCheck(side, size_, &fetched);
    onHost_ = copy;
    indices_ = fetched;
    isOnHost_ = true;
}

std::optional<Index> MapState::findDuplicate()
{
    if (isSearched_)
    {
        return duplicate_;
    }
    const MapIndices indices = indices_;
    std::vector<std::uint64_t>& seen = seenOnHost_;
    duplicate_.reset();
    if (indices.bound / 64 > size_) // A sorted copy is smaller than a bit for each item.
    {
        seen.clear();
        for (Index position = 0; position < size_; ++position)
        {
            seen.push_back(static_cast<std::uint64_t>(indices[position]));
        }
        std::sort(seen.begin(), seen.end());
        const auto twin = std::adjacent_find(seen.begin(), seen.end());
        if (twin != seen.end() && indices.isItem(static_cast<Index>(*twin)))
        {
            duplicate_ = *twin;
        }
    }
    else
    {
        seen.assign(static_cast<std::size_t>(indices.bound / 64 + 1), 0);
        for (Index position = 0; position < size_ && !duplicate_; ++position)
        {
            if (const Index index = indices[position]; indices.isItem(index))
            {
                std::uint64_t& word = seen[static_cast<std::size_t>(index) / 64];
                const std::uint64_t bit = std::uint64_t{ 1 } << (index & 63);
                duplicate_ = (word & bit) != 0 ? std::optional(index) : std::nullopt;
                word |= bit;
            }
        }
    }
    isSearched_ = true;
    return duplicate_;
}

const std::int32_t* MapState::markedOnGpu(const Stream& stream)
{
    // A graph has to look again at each replay, since the indices may be new.
    if (!isMarked_ || stream.backend().isCapturing())
    {
        Faults* const faults = stream.backend().faults();
        marked_.resizeForOverwrite(stream, wordsFor(size_, indices_));
        seenOnGpu_.resizeForOverwrite(stream, indices_.bound / 32 + 1);
        seenOnGpu_.clear(stream);
        const CopyTask task = listCopy(sideOf(indices_.onDevice, indices_),
                                       sideOf(std::as_const(marked_).data(), indices_), size_);
        onBackEnd<c_libraryHasCuda>(
                stream, [] {}, [&](const auto& gpu)
                { copyIndices(gpu, task, indices_.bound, seenOnGpu_.data(), faults); });
        isMarked_ = !stream.backend().isCapturing();
    }
    beginUse(stream, "an index map", scalarsOf(asView(std::as_const(marked_))), Access::Read);
    return std::as_const(marked_).data();
}

MapIndices MapState::indicesFor(const Stream& stream, MapNeeds needs)
{
    requireDeviceOf(stream);
    use(stream);
    const std::lock_guard lock(mutex_);
    if (needs.onHost && !isOnHost_)
    {
        fetch(stream);
    }
    MapIndices indices = indices_;
    if (needs.distinct && !isOnHost_)
    {
        indices.onDevice = markedOnGpu(stream);
    }
    else if (const auto twice = needs.distinct ? findDuplicate() : std::nullopt)
    {
        fail("the targets of a scatter, and the sources of a gather that clears them, must differ, "
             "but the map has ",
             *twice, " more than once");
    }
    return indices;
}

std::optional<Index> MapState::duplicate(const Stream& stream)
{
    indicesFor(stream, { true, false });
    const std::lock_guard lock(mutex_);
    return findDuplicate();
}

} // namespace gmx::prim::detail
