/*! \libinternal \file
 * \brief Transfers that are checked and planned once, and then run at every step.
 *
 * \inlibraryapi
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_PREPARED_TRANSFER_H
#define MDPRIM_GPU_UTILS_PREPARED_TRANSFER_H

#include <memory>
#include <utility>

#include "gromacs/gpu_utils/transfer.h"

namespace gmx::prim
{
namespace detail
{
class Preparation;
} // namespace detail

/*! \libinternal
 * \brief An upload, download or copy, or a batch of them, on one stream.
 *
 * It follows its index maps through assign() and borrow(). It throws std::logic_error, and writes
 * nothing, once one of these has been resized: a DeviceArray, whole or behind a view, or a host
 * container that it got whole. So it does once such a DeviceArray or a map is destroyed. Such a
 * container, and any other memory, must stay where it is for as long as the transfer is run.
 */
class PreparedTransfer
{
public:
    //! Is empty, so that an engine can prepare it later. Running it throws std::logic_error.
    PreparedTransfer() noexcept;
    //! Checks and plans \p batch. The prepare calls make these.
    PreparedTransfer(const Stream& stream, detail::Direction direction, const TransferBatch& batch);
    //! Leaves \p other empty.
    PreparedTransfer(PreparedTransfer&& other) noexcept;
    //! Leaves \p other empty.
    PreparedTransfer& operator=(PreparedTransfer&& other) noexcept;
    ~PreparedTransfer();

    /*! \brief Does what upload(), download() or copy() would.
     *
     * A CUDA graph can capture a copy, or a transfer whose host arrays are all pinned. The graph
     * keeps the addresses and sizes of that moment.
     */
    void run();
    //! Does what uploadAsync() or downloadAsync() would. A copy's handle has nothing to wait for.
    PendingTransfer runAsync();

protected:
    //! Returns the implementation, or throws if there is none.
    detail::Preparation& preparation();

private:
    std::unique_ptr<detail::Preparation> preparation_;
};

//! \libinternal \brief A download that can also run in two halves.
class PreparedDownload : public PreparedTransfer
{
public:
    using PreparedTransfer::PreparedTransfer;

    /*! \brief Queues the sources' way into a host buffer that holds all of them. It does not wait.
     *
     * Later work may overwrite the sources, and the host may use the destinations until deliver().
     *
     * \throws std::logic_error if the last fetch() has not been delivered.
     */
    void fetch();
    //! Waits for fetch(), and then stores or adds what it got. Without one it throws
    //! std::logic_error.
    void deliver();
};

//! Prepares an upload(), and throws for the same misuse.
inline PreparedTransfer prepareUpload(const Stream& stream, const TransferBatch& batch)
{
    return { stream, detail::Direction::Upload, batch };
}

//! Prepares a download(), and throws for the same misuse.
inline PreparedDownload prepareDownload(const Stream& stream, const TransferBatch& batch)
{
    return { stream, detail::Direction::Download, batch };
}

//! Prepares a copy(), and throws for the same misuse.
inline PreparedTransfer prepareCopy(const Stream& stream, const TransferBatch& batch)
{
    return { stream, detail::Direction::Copy, batch };
}

//! Prepares to upload one array.
template<typename From, typename To>
PreparedTransfer prepareUpload(const Stream& stream, From&& from, To&& to,
                               const TransferOptions& options = {})
{
    return prepareUpload(stream, { detail::transferOf(std::forward<From>(from),
                                                      std::forward<To>(to), options) });
}

//! Prepares to download one array.
template<typename From, typename To>
PreparedDownload prepareDownload(const Stream& stream, From&& from, To&& to,
                                 const TransferOptions& options = {})
{
    return prepareDownload(stream, { detail::transferOf(std::forward<From>(from),
                                                        std::forward<To>(to), options) });
}

//! Prepares to copy one array.
template<typename From, typename To>
PreparedTransfer prepareCopy(const Stream& stream, From&& from, To&& to,
                             const TransferOptions& options = {})
{
    return prepareCopy(stream, { detail::transferOf(std::forward<From>(from), std::forward<To>(to),
                                                    options) });
}

} // namespace gmx::prim

#endif
