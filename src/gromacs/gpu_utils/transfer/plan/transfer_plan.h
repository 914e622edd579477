/*! \internal \file
 * \brief Checks a transfer and cuts it into tasks.
 */
#ifndef MDPRIM_GPU_UTILS_TRANSFER_PLAN_TRANSFER_PLAN_H
#define MDPRIM_GPU_UTILS_TRANSFER_PLAN_TRANSFER_PLAN_H

#include <cstddef>
#include <memory_resource>
#include <vector>

#include "gromacs/gpu_utils/arrays/allocation.h"
#include "gromacs/gpu_utils/transfer.h"
#include "gromacs/gpu_utils/transfer/plan/copy_task.h"
#include "gromacs/gpu_utils/transfer/plan/footprints.h"

namespace gmx::prim::detail
{

inline const IndexMap* mapOf(const Transfer& transfer)
{
    const TransferSettings& settings = transfer.options().settings();
    return settings.gather != nullptr ? settings.gather : settings.scatter;
}

//! Calls `visit(name, operand, access)` for each array of \p transfer.
template<typename Visit>
void forEachOperand(const Transfer& transfer, const Visit& visit)
{
    const TransferSettings& settings = transfer.options().settings();
    visit("the source", transfer.from(), settings.clearsSource ? Access::Write : Access::Read);
    visit("the destination", transfer.to(), Access::Write);
    if (settings.laneSource)
    {
        visit("the fourth lane's source", *settings.laneSource, Access::Read);
    }
    for (const std::optional<Addend>& addend : settings.addends)
    {
        if (addend)
        {
            visit("an added array", addend->operand,
                  addend->isCleared ? Access::Write : Access::Read);
        }
    }
}

//! Independent tasks or chains, none empty. The constructors throw for misuse.
class TransferPlan
{
public:
    /*! \brief Plans \p batch, and orders \p stream after other uses of its arrays and maps.
     *
     * \p maps, if given, stand in for those that the options name, one for each transfer.
     */
    TransferPlan(const TransferBatch& batch, Direction direction, const Stream& stream,
                 const std::shared_ptr<MapState>* maps = nullptr);
    //! Plans to set each element of \p words to the bytes at \p value, or to zero for null.
    TransferPlan(const AnyArray& words, const void* value);

    CopyTasks tasks() const { return { tasks_.data(), tasks_.size() }; }

private:
    TransferPlan();

    void addTransfer(const Transfer& transfer, const MapIndices& map, Index positions);
    void addChain(const CopyTask& first, const TransferSettings& settings);
    void addPadding(const Region& padded, const Region& written, const ComponentValues& fill,
                    int componentAxis);
    void add(const CopyTask& task);
    //! Notes what \p task reaches of \p side, which its map indexes in \p role.
    void note(const CopyTask& task, const StridedBuffer& side, MapRole role, bool isWritten);

    //! Batches of up to this many tasks are planned without the heap.
    static constexpr std::size_t c_inlineTasks = 48;

    alignas(CopyTask) std::byte buffer_[c_inlineTasks * (sizeof(CopyTask) + 3 * sizeof(Footprint))];
    std::pmr::monotonic_buffer_resource arena_;
    std::pmr::vector<CopyTask> tasks_;
    std::pmr::vector<Footprint> footprints_;
    //! The place in the batch of the transfer that is being added.
    std::size_t member_ = 0;
};

} // namespace gmx::prim::detail

#endif
