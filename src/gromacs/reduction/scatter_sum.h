/*! \libinternal \file
 * \brief Accumulates forces from many threads, with a result that does not depend on their order.
 *
 * \inlibraryapi
 * \ingroup module_reduction
 */
#ifndef MDPRIM_REDUCTION_SCATTER_SUM_H
#define MDPRIM_REDUCTION_SCATTER_SUM_H

#include <memory>
#include <type_traits>

#include "gromacs/gpu_utils/arrays/adapter.h"
#include "gromacs/gpu_utils/device_array.h"
#include "gromacs/gpu_utils/for_each.h"
#include "gromacs/gpu_utils/index_map.h"
#include "gromacs/math/vec3.h"
#include "gromacs/reduction/detail/adapted.h"
#include "gromacs/reduction/scatter/cpu_scatter.h"
#include "gromacs/reduction/scatter_adder.h"
#include "gromacs/reduction/segments.h"

#ifdef __CUDACC__
#    include "gromacs/reduction/scatter/gpu_scatter.h"
#endif

namespace gmx::prim
{

/*! \libinternal
 * \brief Items x components totals in fixed point, or a grid of them, on a stream's device.
 *
 * Each term is rounded to the nearest multiple of the resolution, ties to even, and these add
 * exactly. A term may be as large as 2^96 times the resolution, and a total 2^123 times. Infinities
 * and NaN give what IEEE addition would.
 *
 * Each way of reading throws std::out_of_range if a term was added to a place that does not exist.
 * On a GPU, one that does not wait leaves that to the stream's next wait.
 */
class ScatterSum
{
public:
    /*! \brief Creates totals of zero. The resolution is rounded down to a power of two.
     *
     * \throws std::invalid_argument unless \p resolution is from 2^-100 to 2^100.
     */
    ScatterSum(const Stream& stream, Index items, Index components, double resolution);

    //! Creates a grid, whose totals() have the 3-D layout \p grid. Its rows along z count as the
    //! items.
    ScatterSum(const Stream& stream, const Layout& grid, double resolution);

    //! No resolution suits every system of units, so there is no default.
    template<typename Count, typename Third = int,
             typename = std::enable_if_t<std::is_arithmetic_v<Count>>>
    ScatterSum(const Stream& stream, Count /*items*/, Third /*third*/ = {}) :
        ScatterSum(stream, 0, 0, 1)
    {
        static_assert(
                sizeof(Count) == 0,
                "Name the components and the resolution: ScatterSum(stream, items, 3, 0x1p-32)");
    }

    //! Returns the number of items.
    Index items() const { return cells_.items; }
    //! Returns the number of totals for each item.
    Index components() const { return cells_.components; }
    //! Returns the spacing of the values that a total can take.
    double resolution() const { return cells_.resolution; }
    //! Returns where the totals live.
    Device device() const { return words_.device(); }

    //! Sets all totals to zero.
    void clear(const Stream& stream) { words_.clear(stream); }
    //! Changes the number of items, which a grid cannot, and sets all totals to zero.
    void reset(const Stream& stream, Index items);

    //! Returns what a kernel or thread needs to add terms, each with an atomic operation.
    ScatterAdder adder() { return ScatterAdder(cells_); }
    //! Makes \p stream wait for the last one that was given, and returns adder() for use there.
    ScatterAdder adder(const Stream& stream);

    /*! \brief Returns the totals as items x components doubles, or as the grid, for download() or
     * copy().
     *
     * It waits for the stream. The view is valid until the next reading or reset().
     *
     * \throws std::range_error, naming an item, if a term or a total was too large.
     */
    View<const double> totals(const Stream& stream);
    //! Like totals(), but only queues work. A total that was too large reads as NaN, and throws
    //! nothing.
    View<const double> totalsAsync(const Stream& stream);

    /*! \brief Queues writing the totals to \p array, each rounded once, and sets them to zero in
     * the same pass.
     *
     * The array has floats or doubles on the stream's device, in any layout with the totals'
     * extents. A total that was too large becomes NaN, and is a std::range_error.
     */
    template<typename X>
    void takeTotals(const Stream& stream, X&& array)
    {
        using Element = detail::ElementOf<X>;
        static_assert(!std::is_const_v<Element>
                              && detail::RealTypes::c_has<detail::InnermostScalar<Element>>,
                      "Totals go to a writable array of float or double");
        takeInto(stream, detail::scalarsOf(detail::asView(array)));
    }

    //! Returns how many 64-bit words the exact state of \p count items takes.
    Index stateSize(Index count) const;

    /*! \brief Writes the exact state to \p words, for a checkpoint or another rank. The totals
     * stay.
     *
     * \p words holds stateSize() of `std::int64_t`, on the host or on the stream's device.
     */
    template<typename X>
    void saveState(const Stream& stream, X&& words)
    {
        saveWords(stream, writtenWordsIn(detail::asView(words)), nullptr);
    }
    //! Saves item `map[i]` at position i, or zero for a hole.
    template<typename X>
    void saveState(const Stream& stream, X&& words, const IndexMap& map)
    {
        saveWords(stream, writtenWordsIn(detail::asView(words)), &map);
    }

    /*! \brief Adds a saved state exactly.
     *
     * \throws std::invalid_argument, having added nothing, unless the words were saved for as many
     * items with the same components and resolution. On a GPU the stream's next wait throws.
     */
    template<typename X>
    void addState(const Stream& stream, const X& words)
    {
        addWords(stream, wordsIn(detail::asView(words)), nullptr);
    }
    //! Adds position i to item `map[i]`, which may repeat, or to none for a hole.
    template<typename X>
    void addState(const Stream& stream, const X& words, const IndexMap& map)
    {
        addWords(stream, wordsIn(detail::asView(words)), &map);
    }

    //! For the library: returns what the sum keeps in host memory.
    detail::ScatterHost* host() const { return host_.get(); }

private:
    template<typename T>
    static detail::AnyArray wordsIn(const View<T>& view)
    {
        static_assert(std::is_integral_v<T> && std::is_signed_v<T> && sizeof(T) == 8,
                      "A ScatterSum's state is made of std::int64_t");
        return detail::scalarsOf(view);
    }

    template<typename T>
    static detail::AnyArray writtenWordsIn(const View<T>& view)
    {
        static_assert(!std::is_const_v<T>, "A state is saved to a writable array");
        return wordsIn(view);
    }

    void allocate(const Stream& stream, const Layout& layout);
    //! Queues the reading for totals(). \p tooLarge learns of a total that is, unless it is null.
    View<const double> read(const Stream& stream, detail::Faults* faults, detail::Faults* tooLarge);
    void takeInto(const Stream& stream, const detail::AnyArray& array);
    void saveWords(const Stream& stream, const detail::AnyArray& words, const IndexMap* map);
    void addWords(const Stream& stream, const detail::AnyArray& words, const IndexMap* map);
    //! Returns \p words if kernels can use them in place, and otherwise room for them on the
    //! device.
    View<std::int64_t> stateOnDevice(const Stream& stream, const detail::AnyArray& words,
                                     const IndexMap* map);

    //! The marks, the quick words, the low words and the excesses.
    DeviceArray<std::int64_t> words_;
    DeviceArray<double> totals_;
    DeviceArray<std::int64_t> stagedState_;
    detail::ScatterCells cells_ = {};
    std::shared_ptr<detail::ScatterHost> host_;
};

namespace detail
{

// Defined only for nvcc.
template<typename Functor>
void scatterIndicesOnGpu(const Stream& stream, const ScatterCells& cells, Index count,
                         const Functor& functor);
template<typename Terms, typename Functor>
void scatterSegmentsOnGpu(const Stream& stream, const ScatterCells& cells,
                          const SegmentTable& segments, const Functor& functor,
                          const Results& results);
template<typename Functor>
void readCellsOnGpu(const Stream& stream, Index count, const Functor& functor);

//! Lets a functor of one index serve as one of a segment of that one index.
struct OfOwnSegment
{
    template<typename Functor>
    MDPRIM_HOST_DEVICE auto operator()(const Functor& functor, Index segment, Index /*index*/,
                                       const ScatterAdder& adder) const
    {
        return functor(segment, adder);
    }
};

template<typename Real>
struct TakeVector
{
    ScatterCells cells;
    Faults* faults;

    template<typename Functor>
    MDPRIM_HOST_DEVICE void operator()(const Functor& functor, Index item) const
    {
        if (item == 0)
        {
            cells.takeMarks(faults);
        }
        if (item < cells.items)
        {
            functor(item, cells.takeVector<Real>(item, faults));
        }
    }
};

void requireVectors(const ScatterSum& sums);

inline namespace MDPRIM_COMPILER_NAMESPACE
{

//! Calls `functor(i)` for each i in [0, \p count), and for 0 in any case, where it sees to the
//! marks.
template<typename Functor>
void readCells(const Stream& stream, Index count, const Functor& functor)
{
    const auto run = [&functor](Index begin, Index end)
    { runLoop(functor, begin, end, CallEach()); };
    count = count > 0 ? count : 1;
    onBackEnd<c_callerHasCuda>(
            stream, [&] { forEachRangeInDefaultMode(count, run); },
            [&](const auto& gpu) { readCellsOnGpu(gpu, count, functor); });
}

template<typename Terms, typename Functor>
void scatterSegments(const Stream& stream, ScatterSum& sums, const SegmentTable& segments,
                     const Functor& functor, const Results& results)
{
    const TraceRange range("mdprim::scatter");
    const ScatterCells cells = sums.adder(stream).cells();
    onBackEnd<c_callerHasCuda>(
            stream,
            [&] { scatterSegmentsOnCpu<Terms>(cells, sums.host(), segments, functor, results); },
            [&](const auto& gpu)
            { scatterSegmentsOnGpu<Terms>(gpu, cells, segments, functor, results); });
}

template<typename Functor, typename R>
void scatterAndSum(const Stream& stream, ScatterSum& sums, const SegmentTable& segments,
                   const Functor& functor, const View<R>& results)
{
    using Returned = ReturnedBy<Functor, Index, Index, const ScatterAdder&>;
    using Terms = QuantitiesOf<std::conditional_t<std::is_void_v<Returned>, char, Returned>>;
    constexpr bool c_areSummed =
            RealTypes::c_has<ComponentOf<Terms>> && c_componentsOf<Terms> <= c_maxQuantities;
    static_assert(c_areSummed,
                  "To give scatter() results, the functor returns a float or a double, or a "
                  "complex number, a vector or up to 32 Quantities of them");
    if constexpr (c_areSummed)
    {
        scatterSegments<Terms>(
                stream, sums, segments, functor,
                sumResults<ComponentOf<Terms>>(stream, results, 1, c_componentsOf<Terms>));
    }
}

} // namespace MDPRIM_COMPILER_NAMESPACE

} // namespace detail

inline namespace MDPRIM_COMPILER_NAMESPACE
{

/*! \brief Queues `functor(s, k, adder)` for each index k of each of \p segments, such as a
 * neighbour list.
 *
 * The library chooses how many threads or vector lanes share a segment. What a call adds to item s
 * stays in registers. A call is fastest if it adds to that item, and to one other at most.
 */
template<typename Functor>
void scatter(const Stream& stream, ScatterSum& sums, const Segments& segments,
             const Functor& functor)
{
    if constexpr (detail::requireFunctor<Functor, Index, Index, const ScatterAdder&>())
    {
        detail::scatterSegments<void>(stream, sums, segments.tableOn(stream), functor,
                                      { nullptr, 0, 0, 0, 0, 0, {}, stream.device() });
    }
}

//! Also writes the exact sum of all that the functor returns to \p results, as reduce() would.
template<typename Functor, typename R>
void scatter(const Stream& stream, ScatterSum& sums, const Segments& segments,
             const Functor& functor, R&& results)
{
    if constexpr (detail::requireFunctor<Functor, Index, Index, const ScatterAdder&>())
    {
        detail::scatterAndSum(stream, sums, segments.tableOn(stream), functor,
                              detail::asView(results));
    }
}

/*! \brief Queues `functor(i, adder)` for each i in [0, \p count), as forEach() does.
 *
 * Terms gather in a cache for each thread or block. That is several times faster than
 * ScatterSum::adder() where neighbouring indices add to the same items.
 */
template<typename Functor>
void scatter(const Stream& stream, ScatterSum& sums, Index count, const Functor& functor)
{
    if constexpr (detail::requireFunctor<Functor, Index, const ScatterAdder&>())
    {
        const detail::TraceRange range("mdprim::scatter");
        detail::requireCount(count);
        const detail::ScatterCells cells = sums.adder(stream).cells();
        detail::onBackEnd<detail::c_callerHasCuda>(
                stream, [&] { detail::scatterIndicesOnCpu(cells, sums.host(), count, functor); },
                [&](const auto& gpu) { detail::scatterIndicesOnGpu(gpu, cells, count, functor); });
    }
}

//! Also writes the exact sum of all that the functor returns to \p results, as reduce() would.
template<typename Functor, typename R>
void scatter(const Stream& stream, ScatterSum& sums, Index count, const Functor& functor,
             R&& results)
{
    if constexpr (detail::requireFunctor<Functor, Index, const ScatterAdder&>())
    {
        detail::scatterAndSum(stream, sums, Segments::uniform(count, 1).tableOn(stream),
                              detail::adapted<detail::OfOwnSegment>(functor),
                              detail::asView(results));
    }
}

/*! \brief Queues `functor(i, total)` with each item's `Vec3<Real>`, and sets the totals to zero in
 * the same pass.
 *
 * So a kick needs no array of forces. Totals are rounded and reported as by
 * ScatterSum::takeTotals().
 *
 * \throws std::invalid_argument unless the items have three components.
 */
template<typename Real = double, typename Functor>
void forEachTotal(const Stream& stream, ScatterSum& sums, const Functor& functor)
{
    static_assert(detail::RealTypes::c_has<Real>, "Totals are read as float or double");
    if constexpr (detail::requireFunctor<Functor, Index, const Vec3<Real>&>())
    {
        const detail::TraceRange range("mdprim::forEachTotal");
        detail::requireVectors(sums);
        detail::CallFaults faults(stream);
        detail::readCells(
                stream, sums.items(),
                detail::adapted(functor, detail::TakeVector<Real>{ sums.adder(stream).cells(),
                                                                   faults.get() }));
        faults.finish();
    }
}

} // namespace MDPRIM_COMPILER_NAMESPACE

} // namespace gmx::prim

#endif
