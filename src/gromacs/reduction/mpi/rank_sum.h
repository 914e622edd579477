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
    void run(const Stream* stream, const RankValues& values);

    /*! \brief Starts every message of a sum.
     *
     * One that began in a wait could meet the engine's own, and could not end while another rank
     * is blocked elsewhere.
     */
    void start(const Stream* stream, const RankValues& values);
    //! Returns whether finish() would return at once.
    bool hasCome();
    //! Waits for the messages, and writes the sums.
    void finish();
    //! Does so, and leaves any error for a later call to throw.
    void finishQuietly() noexcept;

private:
    //! Seven whole sums of doubles fit, and MPI sends it with no handshake.
    static constexpr int c_asyncOpeningWords = c_firstSumWord + 7 * wholeWindow<double>().width();

    //! Sets numbers_, or returns why not. The other ranks wait for this one, so it cannot throw
    //! yet.
    std::exception_ptr read(const Stream* stream, const RankValues& values, CallMode mode) noexcept;
    const Stream& mover() const { return values_->device.isGpu() ? *stream_ : group_->cpu; }
    void post(std::int64_t* words, Index count, MPI_Request* request);
    //! Waits for the opening message, and for the sequel if the ranks agree. Returns whether they
    //! do.
    bool awaitAgreement();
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
    ValueMover move_ = nullptr;
    SummedNumbers numbers_ = {};
    MessageBuffer copy_, message_;

    std::int64_t opening_[c_asyncOpeningWords] = {};
    MPI_Request openingRequest_ = MPI_REQUEST_NULL, sequelRequest_ = MPI_REQUEST_NULL;
    //! Where the whole sums arrive, or null if start() has made them.
    const std::int64_t* arriving_ = nullptr;
    bool allFit_ = true;
    //! Keeps this object while MPI has a request on it, which after a failure is for good.
    std::shared_ptr<RankSum> self_;
};

} // namespace gmx::prim::detail

#endif
