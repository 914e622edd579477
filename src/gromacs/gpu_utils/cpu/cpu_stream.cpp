#include "gromacs/gpu_utils/cpu/cpu_stream.h"

#include "gromacs/gpu_utils/arrays/checks.h"
#include "gromacs/gpu_utils/cpu/host_memory.h"
#include "gromacs/gpu_utils/transfer/cpu/host_copy.h"

namespace gmx::prim::detail
{
namespace
{

//! Does each operation within the call, and so has no state.
class CpuStream final : public StreamBackend
{
public:
    CUstream_st* native() const override { return nullptr; }
    bool isCapturing() const override { return false; }
    void finishAll() override {}
    void record(Event& /*event*/) override {}
    void wait(const Event& event) override { event.synchronize(); }
    void wait(const Stream& other) override
    {
        Event event(other.device());
        event.record(other);
        event.synchronize();
    }
    Allocation allocate(std::size_t bytes) override { return Allocation(allocateHost(bytes, 256)); }
    void freeSpareMemory() override {}
    void finish(Ticket /*ticket*/) override {}
    Faults* faults() override { return nullptr; }
    void reportFaults() override {}

    Ticket start(Direction /*direction*/, CallMode /*mode*/, CopyTasks tasks) override
    {
        for (const CopyTask& task : tasks)
        {
            requireHostAddress("the source", task.from.data);
            requireHostAddress("the destination", task.to.data);
        }
        copyOnCpu(tasks);
        return 0;
    }
};

} // namespace

std::shared_ptr<StreamBackend> createCpuStream()
{
    // All share one that is never destroyed, so a copy of a Stream counts no references.
    static StreamBackend* const s_stream = new CpuStream();
    return { std::shared_ptr<void>(), s_stream };
}

} // namespace gmx::prim::detail
