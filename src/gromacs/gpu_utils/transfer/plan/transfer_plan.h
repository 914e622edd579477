/*! \internal \file
 * \brief Checks a transfer and cuts it into tasks. Plain host code that needs no device.
 */
#ifndef MDPRIM_GPU_UTILS_TRANSFER_PLAN_TRANSFER_PLAN_H
#define MDPRIM_GPU_UTILS_TRANSFER_PLAN_TRANSFER_PLAN_H

#include <cstddef>
#include <memory_resource>
#include <vector>

#include "gromacs/gpu_utils/arrays/overlap.h"
#include "gromacs/gpu_utils/transfer.h"
#include "gromacs/gpu_utils/transfer/plan/copy_task.h"

namespace gmx::prim::detail
{

//! Independent, simplified tasks, none of them empty. The constructors throw for misuse.
class TransferPlan
{
public:
    //! Plans \p batch for a stream of \p device.
    TransferPlan(const TransferBatch& batch, Direction direction, Device device);
    //! Plans to set each element of \p words to the bytes at \p value, or to zero for null.
    TransferPlan(const AnyArray& words, const void* value);

    CopyTasks tasks() const { return { tasks_.data(), tasks_.size() }; }

private:
    //! All that a task's map lets it reach.
    struct Footprint
    {
        Region read;
        Region written;
    };

    TransferPlan();

    void addTransfer(const Transfer& transfer);
    void addPadding(const Region& padded, const Region& written, const ComponentValues& fill,
                    int componentAxis);
    void add(const CopyTask& task);

    //! Batches of up to this many tasks are planned without the heap.
    static constexpr std::size_t c_inlineTasks = 48;

    alignas(CopyTask) std::byte buffer_[c_inlineTasks * (sizeof(CopyTask) + sizeof(Footprint))];
    std::pmr::monotonic_buffer_resource arena_;
    std::pmr::vector<CopyTask> tasks_;
    std::pmr::vector<Footprint> footprints_;
};

} // namespace gmx::prim::detail

#endif
