#include "gromacs/gpu_utils/cpu/cpu_stream.h"

#include <algorithm>

#include "gromacs/gpu_utils/cpu/host_memory.h"
#include "gromacs/gpu_utils/detail/faults.h"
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
    void finishAll() override {}
    void record(Event& /*event*/) override {}
    void wait(const Event& event) override { event.synchronize(); }
    void* allocate(std::size_t bytes) override { return allocateHost(bytes, 256); }
    void deallocate(void* memory) noexcept override { std::free(memory); }
    void finish(Ticket /*ticket*/) override {}
    Faults* faults() override { return nullptr; }
    void reportFaults() override {}

    Ticket start(Direction /*direction*/, CallMode /*mode*/, CopyTasks tasks) override
    {
        if (!copyOnThreads(tasks))
        {
            Faults own;
            own.raise(Fault::ValueRange);
            own.report();
        }
        return 0;
    }
};

} // namespace

std::shared_ptr<StreamBackend> createCpuStream()
{
    return std::make_shared<CpuStream>();
}

} // namespace gmx::prim::detail
