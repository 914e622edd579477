/*! \libinternal \file
 * \brief upload(), download() and copy(): transfers that change layout and precision.
 *
 * \inlibraryapi
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_TRANSFER_H
#define MDPRIM_GPU_UTILS_TRANSFER_H

#include <array>
#include <cstddef>
#include <initializer_list>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include "gromacs/gpu_utils/detail/stream_backend.h"
#include "gromacs/gpu_utils/device_array.h"
#include "gromacs/gpu_utils/encoded_view.h"
#include "gromacs/gpu_utils/index_map.h"
#include "gromacs/gpu_utils/stream.h"
#include "gromacs/gpu_utils/transfer_options.h"
#include "gromacs/gpu_utils/view.h"

namespace gmx::prim
{
namespace detail
{

struct AnySides
{};

//! Returns the dense layout in which elements of \p To hold the numbers of \p from.
template<typename To, typename From>
Layout denseLayoutFor(const View<From>& from)
{
    constexpr int c_from = ElementTraits<From>::c_components;
    constexpr int c_to = ElementTraits<To>::c_components;
    const Layout layout = from.layout().dense();
    return c_from > 1 && c_to == 1                        ? layout.unfolded(c_from)
           : c_from == 1 && c_to > 1 && layout.rank() > 1 ? layout.withoutLastAxis().dense()
                                                          : layout;
}

} // namespace detail

/*! \libinternal
 * \brief One source, one destination and their options: a member of a batch.
 *
 * Each side is a View, an EncodedView, or a DeviceArray or host container that is not a temporary.
 * Element (i, j, k) goes to element (i, j, k), where the components of a vector count as a last
 * axis, so both sides need the same extents.
 */
class Transfer
{
public:
    //! Describes a transfer. It is checked when it is run.
    template<typename From, typename To,
             typename = std::enable_if_t<detail::c_isSide<From> && detail::c_isSide<To>>>
    Transfer(From&& from, To&& to, const TransferOptions& options = {}) :
        Transfer(detail::AnySides(), std::forward<From>(from), std::forward<To>(to), options)
    {}

    //! Does the same for any arguments, so that a wrong one gets a message.
    template<typename From, typename To>
    Transfer(detail::AnySides /*tag*/, From&& from, To&& to, const TransferOptions& options) :
        from_(detail::sideOf(std::forward<From>(from))), to_(detail::sideOf(std::forward<To>(to))),
        options_(options), isSourceWritable_(!std::is_const_v<detail::SideElement<From>>)
    {
        using D = detail::SideElement<To>;
        using Source = detail::InnermostScalar<detail::SideElement<From>>;
        using Destination = detail::InnermostScalar<D>;
        static_assert(!std::is_const_v<D>, "A transfer's destination must be writable");
        static_assert(std::is_same_v<Source, Destination>
                              || (detail::c_isConvertible<Source>
                                  && detail::c_isConvertible<Destination>),
                      "A transfer converts only integers, float, double and DoubleSingle; any "
                      "other type must be the same on both sides");
    }

    //! Returns the source, for the planner.
    const detail::Operand& from() const { return from_; }
    //! Returns the destination, for the planner.
    const detail::Operand& to() const { return to_; }
    //! Returns the options.
    const TransferOptions& options() const { return options_; }
    //! Returns whether TransferOptions::clearSource() is allowed.
    bool isSourceWritable() const { return isSourceWritable_; }

private:
    detail::Operand from_;
    detail::Operand to_;
    TransferOptions options_;
    bool isSourceWritable_;
};

namespace detail
{

template<typename From, typename To>
Transfer transferOf(From&& from, To&& to, const TransferOptions& options)
{
    return { AnySides(), std::forward<From>(from), std::forward<To>(to), options };
}

} // namespace detail

/*! \libinternal
 * \brief The argument that lists a batch: `{ { x, deviceX }, { v, deviceV, options } }` or a
 * vector.
 *
 * A batch pays a transfer's latency once. Its members run in no order, so none may write what
 * another reads or writes.
 */
class TransferBatch
{
public:
    //! Refers to a braced list for the length of the call.
    TransferBatch(std::initializer_list<Transfer> transfers) :
        TransferBatch(transfers.begin(), transfers.size())
    {}
    //! Refers to a vector for the length of the call.
    TransferBatch(const std::vector<Transfer>& transfers) :
        TransferBatch(transfers.data(), transfers.size())
    {}
    TransferBatch(const TransferBatch&) = delete;
    TransferBatch& operator=(const TransferBatch&) = delete;
    ~TransferBatch() = default;

    //! Returns the first transfer.
    const Transfer* begin() const { return begin_; }
    //! Returns the end of the transfers.
    const Transfer* end() const { return end_; }

private:
    TransferBatch(const Transfer* first, std::size_t count) : begin_(first), end_(first + count) {}

    const Transfer* begin_;
    const Transfer* end_;
};

/*! \libinternal
 * \brief An asynchronous transfer, which may use its host memory until wait() or its destruction.
 */
class [[nodiscard]] PendingTransfer
{
public:
    //! Watches \p ticket on \p stream. The transfer calls make these.
    PendingTransfer(const Stream& stream, detail::Ticket ticket) : stream_(stream), ticket_(ticket)
    {}
    //! Takes over the duty to wait.
    PendingTransfer(PendingTransfer&& other) noexcept;
    //! Waits for its own transfer, then takes over that of \p other.
    PendingTransfer& operator=(PendingTransfer&& other) noexcept;
    //! Waits. An error is left for the stream's next wait to throw.
    ~PendingTransfer();

    /*! \brief Returns once an upload's source may change, or a download's data is there.
     *
     * \throws std::range_error if a value did not fit an integer or fixed-point destination.
     */
    void wait();

    //! Keeps a map's host \p indices until it has waited. The transfer calls use this.
    void keep(const std::shared_ptr<const void>& indices);

private:
    void waitQuietly() noexcept;

    Stream stream_;
    detail::Ticket ticket_;
    //! A download through more maps than this ends within its call.
    std::array<std::shared_ptr<const void>, 8> kept_;
};

/*! \brief Moves host arrays to the stream's device, and returns once the sources may change.
 *
 * Misuse throws std::invalid_argument before anything is written: extents that differ, a
 * destination that overlaps itself or a source, a map that does not fit, memory on the wrong
 * device. A value that an integer or fixed-point destination cannot hold is stored as the nearest
 * one that it can, or 0 for NaN, and throws std::range_error when the rest has been written.
 */
void upload(const Stream& stream, const TransferBatch& batch);
//! Moves arrays from the stream's device to the host, and returns once they are there. See
//! upload().
void download(const Stream& stream, const TransferBatch& batch);
/*! \brief Queues a transfer within the stream's device. See upload().
 *
 * On a GPU it does not wait, so std::range_error comes from the stream's next wait: synchronize(),
 * upload() or download().
 */
void copy(const Stream& stream, const TransferBatch& batch);
//! Starts an upload(). The sources must stay unchanged until the handle has waited.
PendingTransfer uploadAsync(const Stream& stream, const TransferBatch& batch);
//! Starts a download(). The data is there once the handle or the stream has waited.
PendingTransfer downloadAsync(const Stream& stream, const TransferBatch& batch);

//! Uploads one array.
template<typename From, typename To>
void upload(const Stream& stream, From&& from, To&& to, const TransferOptions& options = {})
{
    upload(stream, { detail::transferOf(std::forward<From>(from), std::forward<To>(to), options) });
}

/*! \brief Returns a new 1-D array with the items of \p host, a container or a view.
 *
 * \p T, if given, is the type that they are converted to.
 */
template<typename T = void, typename Range>
auto toDevice(const Stream& stream, const Range& host)
{
    const auto& from = detail::asView(host);
    using Element = std::conditional_t<std::is_void_v<T>,
                                       std::remove_const_t<detail::ElementOf<const Range>>, T>;
    DeviceArray<Element> array(stream);
    array.resizeForOverwrite(stream, from.extent(0));
    upload(stream, from, array);
    return array;
}

//! Downloads one array.
template<typename From, typename To>
void download(const Stream& stream, From&& from, To&& to, const TransferOptions& options = {})
{
    download(stream,
             { detail::transferOf(std::forward<From>(from), std::forward<To>(to), options) });
}

/*! \brief Returns the elements of \p array, on the stream's device, in the order of their indices.
 *
 * \p T, if given, is the type that they are converted to.
 */
template<typename T = void, typename X>
auto toHost(const Stream& stream, const X& array)
{
    const auto& from = detail::asView(array);
    using Element = std::conditional_t<std::is_void_v<T>,
                                       std::remove_const_t<detail::ElementOf<const X>>, T>;
    const Layout layout = detail::denseLayoutFor<Element>(from);
    std::vector<Element> values(static_cast<std::size_t>(layout.size()));
    download(stream, from, viewOf(values.data(), layout));
    return values;
}

//! Copies one array.
template<typename From, typename To>
void copy(const Stream& stream, From&& from, To&& to, const TransferOptions& options = {})
{
    copy(stream, { detail::transferOf(std::forward<From>(from), std::forward<To>(to), options) });
}

//! Starts to upload one array.
template<typename From, typename To>
PendingTransfer uploadAsync(const Stream& stream, From&& from, To&& to,
                            const TransferOptions& options = {})
{
    return uploadAsync(stream, { detail::transferOf(std::forward<From>(from), std::forward<To>(to),
                                                    options) });
}

//! Starts to download one array.
template<typename From, typename To>
PendingTransfer downloadAsync(const Stream& stream, From&& from, To&& to,
                              const TransferOptions& options = {})
{
    return downloadAsync(stream, { detail::transferOf(std::forward<From>(from),
                                                      std::forward<To>(to), options) });
}

} // namespace gmx::prim

#endif
