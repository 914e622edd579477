/*! \internal \file
 * \brief Errors that only the running work can see, on their way to the caller.
 *
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_DETAIL_FAULTS_H
#define MDPRIM_GPU_UTILS_DETAIL_FAULTS_H

#include <optional>

#include "gromacs/gpu_utils/layout.h"
#include "gromacs/gpu_utils/stream.h"

namespace gmx::prim::detail
{

enum class Fault
{
    GroupIndex,    //!< An item's group has no factor.
    MapIndex,      //!< An index of a map is out of range.
    MapDuplicate,  //!< A map that has to be distinct has an index twice.
    ValueRange,    //!< A value does not fit its integer or fixed-point destination.
    IntegerSum,    //!< A sum does not fit its integer result.
    ScanTotal,     //!< A sum of counts does not fit its offset.
    KeyRange,      //!< A key of a sort is outside its stated range.
    NoRoom,        //!< A selection's indices do not fit. The detail is their number.
    RankSum,       //!< An allReduceAsync() failed while its handle was being destroyed.
    StrayTerm,     //!< An adder was given an index outside its sums.
    SegmentOffset, //!< An offset is out of order. The detail is its place.
    SegmentLength, //!< A length does not fit its row. The detail is its place.
    ScatterState,  //!< Saved words do not suit the ScatterSum that they were added to.
    ScatterTotal   //!< A ScatterSum's cell is too large. The detail is that cell.
};

//! Remembers one occurrence of each Fault. All zero is empty. Any thread or kernel may raise one.
class Faults
{
public:
    //! \p detail is not negative.
    MDPRIM_HOST_DEVICE void raise(Fault fault, Index detail = 0)
    {
        Index* const word = words_ + static_cast<int>(fault);
#ifdef __CUDA_ARCH__
        *const_cast<volatile Index*>(word) = detail + 1;
        __threadfence_system();
#else
        __atomic_store_n(word, detail + 1, __ATOMIC_RELAXED);
#endif
    }

    //! Returns the detail of \p fault if that was raised, and forgets it.
    std::optional<Index> take(Fault fault);

    //! Throws for one fault that was raised, and forgets it.
    void report();

private:
    static constexpr int c_kinds = static_cast<int>(Fault::ScatterTotal) + 1;

    Index words_[c_kinds] = {};
};

//! Where one call's work raises its faults: a GPU stream's mailbox, or on the CPU this object.
class CallFaults
{
public:
    explicit CallFaults(const Stream& stream);

    Faults* get() { return mailbox_ != nullptr ? mailbox_ : &own_; }

    //! Ends the call. The CPU throws here, and a GPU at the stream's next wait.
    void finish() { own_.report(); }

private:
    Faults* mailbox_;
    Faults own_;
};

} // namespace gmx::prim::detail

#endif
