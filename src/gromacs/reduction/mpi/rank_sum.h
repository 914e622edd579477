/*! \internal \file
 * \brief One sum over ranks at a time, from the caller's values and back to them.
 *
 * \ingroup module_reduction
 */
#ifndef MDPRIM_REDUCTION_MPI_RANK_SUM_H
#define MDPRIM_REDUCTION_MPI_RANK_SUM_H

#include <cstdint>
#include <exception>
#include <memory>
#include <optional>

#include <mpi.h>

#include "gromacs/gpu_utils/detail/stream_backend.h"
#include "gromacs/reduction/mpi/exchange.h"
#include "gromacs/reduction/mpi/rank_group.h"
#include "gromacs/reduction/mpi/rank_values.h"

namespace gmx::prim::detail
{

class RankSum : public std::enable_shared_from_this<RankSum>
{
public:
    RankSum(MPI_Comm communicator, std::shared_ptr<RankGroup> group) :
        communicator_(communicator), group_(std::move(group))
    {}

    //! Does a whole sum.
    void run(const Stream* stream, const AnyArray& values);

    /*! \brief Starts a sum that fits its opening message, and does any other within the call.
     *
     * A second message that began now might differ in length between ranks. One that began in a
     * wait could meet the engine's own, and could not end while another rank is blocked elsewhere.
     */
    void start(const Stream* stream, const AnyArray& values);
    //! Returns whether finish() would return at once.
    bool hasCome();
    //! Waits for the message, and writes the sums.
    void finish();
    //! Does so, and leaves any error for a later call to throw.
    void finishQuietly() noexcept;

private:
    //! Seven whole sums of doubles fit, and MPI sends that with no handshake.
    static constexpr Index c_usualRoom = 7 * wholeWindow<double>().width();
    //! A call of up to so many words makes room for its like in the next c_grownCalls.
    static constexpr Index c_mostRoom = 128 * wholeWindow<double>().width();
    static constexpr int c_grownCalls = 64;

    /*! \brief Sets numbers_, to a copy if their whole sums exceed \p room, or returns why not.
     *
     * The other ranks wait for this one, so it cannot throw yet.
     */
    std::exception_ptr read(const Stream* stream, const AnyArray& array, Index room) noexcept;
    //! Downloads the values to their copy, or uploads that.
    void move(Direction direction) const;
    //! Waits for the opening message, and throws unless it shows that the ranks agree.
    void awaitAgreement(const std::exception_ptr& ownError = nullptr);
    //! Waits for what start() began, and puts the sums in numbers_.
    void collect();
    //! Takes numbers_ to the caller's values.
    void deliver(Faults& faults);

    MPI_Comm communicator_;
    std::shared_ptr<RankGroup> group_;

    //! Only a GPU's, and only while the sum lasts.
    std::optional<Stream> stream_;
    Faults* mailbox_ = nullptr;
    //! Empty unless numbers_ is a copy.
    std::optional<KeptArray> values_;
    SummedNumbers numbers_ = {};
    MessageBuffer copy_, message_;

    std::int64_t opening_[c_firstSumWord + c_mostRoom] = {};
    MPI_Request request_ = MPI_REQUEST_NULL;
    bool travelsInOpening_ = false;
    bool allFit_ = true;
    //! Keeps this object while MPI has a request on it, which is for good if MPI fails.
    std::shared_ptr<RankSum> self_;
};

} // namespace gmx::prim::detail

#endif
