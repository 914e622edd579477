/*! \internal \file
 * \brief Checks a transfer and cuts it into moves. Plain host code that needs no device.
 */
#ifndef MDPRIM_GPU_UTILS_PLANNER_PLAN_H
#define MDPRIM_GPU_UTILS_PLANNER_PLAN_H

#include <cstddef>
#include <memory_resource>
#include <vector>

#include "gromacs/gpu_utils/planner/move.h"
#include "gromacs/gpu_utils/planner/overlap.h"
#include "gromacs/gpu_utils/transfer.h"

namespace gmx::prim::detail
{

//! Independent, simplified moves, none of them empty. The constructors throw for misuse.
class Plan
{
public:
    //! Plans \p batch for a stream of \p device.
    Plan(const TransferBatch& batch, Direction direction, Device device);
    //! Plans to set each element of \p words to the bytes at \p value, or to zero for null.
    Plan(const Operand& words, const void* value);

    Moves moves() const { return { moves_.data(), moves_.size() }; }

private:
    //! All that a move's map lets it reach.
    struct Footprint
    {
        Region read;
        Region written;
    };

    Plan();

    void addTransfer(const Transfer& transfer);
    void addPadding(const Region& padded, const Region& written, const ComponentValues& fill,
                    int componentAxis);
    void add(const Move& move);

    //! Batches of up to this many moves are planned without the heap.
    static constexpr std::size_t c_inlineMoves = 48;

    alignas(Move) std::byte buffer_[c_inlineMoves * (sizeof(Move) + sizeof(Footprint))];
    std::pmr::monotonic_buffer_resource arena_;
    std::pmr::vector<Move> moves_;
    std::pmr::vector<Footprint> footprints_;
};

} // namespace gmx::prim::detail

#endif
