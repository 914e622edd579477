/*! \internal \file
 * \brief Turns tasks into launches, which can be kept and made again.
 */
#ifndef MDPRIM_GPU_UTILS_TRANSFER_CUDA_LAUNCH_PLAN_H
#define MDPRIM_GPU_UTILS_TRANSFER_CUDA_LAUNCH_PLAN_H

#include <variant>

#include "gromacs/gpu_utils/detail/function_ref.h"
#include "gromacs/gpu_utils/transfer/cuda/copy_kernel.h"

namespace gmx::prim::detail
{

struct CopyLaunch
{
    struct Items
    {
        ItemJob jobs[c_tasksPerLaunch];
        int count;
        unsigned repeats;
    };

    //! The stream's device must be current.
    void operator()(const GpuStream& stream, const Signal& signal) const;
    //! Launches it outside a transfer across the bus, so that a graph may capture it.
    void operator()(GpuStream& stream) const
    {
        (*this)(stream, { mayFault ? stream.mailbox() : nullptr });
    }

    std::variant<std::monostate, Items, RowJob, TileJob> work;
    unsigned blocks = 0;
    //! Whether its signal needs a mailbox.
    bool mayFault = false;
};

//! Takes tasks in order, and gives as few launches as it can.
class LaunchPlanner
{
public:
    //! \p receiver gets each launch but the last, and must outlive the planner.
    LaunchPlanner(const GpuStream& stream, Direction direction,
                  FunctionRef<void(const CopyLaunch&)> receiver) :
        multiprocessors_(stream.multiprocessors()), direction_(direction), receiver_(receiver)
    {}

    //! Adds the \p ranges of \p task, which is independent of the others since the last flush().
    void add(const CopyTask& task, const AxisRanges& ranges);
    //! Adds the whole of each task, and gives out all launches.
    void addAll(CopyTasks tasks);
    //! Completes the launch that has not been given out. There must be one.
    const CopyLaunch& last();

private:
    void flush();
    void addTiles(const CopyTask& task, const AxisRanges& ranges);
    //! Adds \p chain, a task with any followers, after all that was added before.
    void addAlone(const CopyTask* chain);
    //! Spreads each of \p count jobs over the same blocks.
    void spread(ItemJob* jobs, int count, unsigned repeats);

    int multiprocessors_;
    Direction direction_;
    FunctionRef<void(const CopyLaunch&)> receiver_;
    CopyLaunch pending_;
};

} // namespace gmx::prim::detail

#endif
