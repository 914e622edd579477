#include "gromacs/gpu_utils/cuda/staged_results.h"

#include <algorithm>
#include <cstring>

#include "gromacs/gpu_utils/cuda/gpu_stream.h"
#include "gromacs/gpu_utils/detail/message.h"

namespace gmx::prim::detail
{

namespace
{

//! A stream's pinned memory for results.
class ResultBuffer
{
public:
    explicit ResultBuffer(const GpuStream& stream) : gpu_(stream.device()) {}

    char* withRoomFor(Index bytes)
    {
        if (bytes > capacity_)
        {
            const Index grown = std::max({ bytes, 2 * capacity_, Index{ 1 } << 15 });
            memory_ = allocateMappedScratch(gpu_, static_cast<std::size_t>(grown));
            capacity_ = grown;
        }
        return static_cast<char*>(memory_.get());
    }

private:
    Device gpu_;
    ScratchMemory memory_;
    Index capacity_ = 0;
};

} // namespace

StagedResults::StagedResults(const Stream& stream, const Results& wanted) :
    stream_(GpuStream::of(stream)), turn_(stream_.lock()), wanted_(wanted), staged_(wanted)
{
    if (wanted.device.isGpu())
    {
        return;
    }
    if (stream_.isCapturing())
    {
        fail<std::logic_error>(
                "a CUDA graph cannot capture a result for the host; give a view of device memory");
    }
    staged_.partStride = wanted.partBytes;
    staged_.itemStride = wanted.parts * wanted.partBytes;
    staged_.data = stream_.resource<ResultBuffer>().withRoomFor(wanted.items * staged_.itemStride);
}

void StagedResults::deliver() const
{
    if (wanted_.device.isGpu())
    {
        return;
    }
    stream_.finishAll();
    for (Index item = 0; item < wanted_.items; ++item)
    {
        for (Index part = 0; part < wanted_.parts; ++part)
        {
            std::memcpy(&wanted_.at<char>(item, part), &staged_.at<char>(item, part),
                        static_cast<std::size_t>(wanted_.partBytes));
        }
    }
    stream_.reportFaults();
}

} // namespace gmx::prim::detail
