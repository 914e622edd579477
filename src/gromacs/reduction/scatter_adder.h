/*! \libinternal \file
 * \brief What kernels and threads hold to add to a ScatterSum.
 *
 * \inlibraryapi
 * \ingroup module_reduction
 */
#ifndef MDPRIM_REDUCTION_SCATTER_ADDER_H
#define MDPRIM_REDUCTION_SCATTER_ADDER_H

#include <cstdint>

#include "gromacs/gpu_utils/arrays/scalar_type.h"
#include "gromacs/math/detail/components.h"
#include "gromacs/reduction/quantities.h"
#include "gromacs/reduction/scatter/term_records.h"

#ifdef __CUDACC__
#    include "gromacs/reduction/scatter/block_cache.h"
#    include "gromacs/reduction/scatter/lane_terms.h"
#endif

namespace gmx::prim
{

namespace detail
{

//! Where an adder sends its terms first.
enum class ScatterRoute
{
    Direct,     //!< To the wide words.
    BlockCache, //!< To a BlockScatterCache.
    Gathered    //!< To a GPU thread's LaneTerms, or a CPU thread's RecordWriter.
};

} // namespace detail

/*! \libinternal
 * \brief Adds to a ScatterSum from any number of threads on its device. Kernels take it by value.
 *
 * A term is a float or a double, or a vector or a complex number of them, whose components go to
 * neighbouring totals. One whose place does not exist is left out, and the next reading of the
 * totals reports it. The adder is valid until the ScatterSum is resized or destroyed.
 */
class ScatterAdder
{
public:
    //! For the library: see ScatterSum::adder().
    MDPRIM_INLINE explicit ScatterAdder(const detail::ScatterCells& cells,
                                        detail::ScatterRoute route = detail::ScatterRoute::Direct,
                                        void* via = nullptr) :
        cells_(cells), route_(route), via_(via)
    {}

    //! Adds \p term to \p item, from its first component on.
    template<typename T>
    MDPRIM_INLINE void add(Index item, const T& term) const
    {
        add(item, 0, term);
    }

    //! Adds \p term to \p item, from \p component on.
    template<typename T>
    MDPRIM_INLINE void add(Index item, Index component, const T& term) const
    {
        static_assert(detail::RealTypes::c_has<detail::ComponentOf<T>>,
                      "A term is made of float or double");
        constexpr int c_components = detail::c_componentsOf<T>;
        const auto terms = detail::readComponents<detail::QuantitiesOf<T>>(term);
        if constexpr (c_components <= detail::ScatterCells::c_lanes)
        {
            addTerms(item, component, terms.values);
        }
        else
        {
            const bool exist = cells_.holds(item, component, c_components);
            for (int c = 0; c < c_components; ++c)
            {
                add(exist ? item : -1, exist ? component + c : 0, terms[c]);
            }
        }
    }

    //! Adds \p term to a grid, from the point (\p x, \p y, \p z) on along z.
    template<typename T>
    MDPRIM_INLINE void add(Index x, Index y, Index z, const T& term) const
    {
        const auto row =
                static_cast<std::uint64_t>(x) * static_cast<std::uint64_t>(cells_.rowsPerPlane)
                + static_cast<std::uint64_t>(y);
        // An x below the items cannot wrap the row around into them.
        const bool exists =
                static_cast<std::uint64_t>(x) < static_cast<std::uint64_t>(cells_.items)
                && static_cast<std::uint64_t>(y) < static_cast<std::uint64_t>(cells_.rowsPerPlane);
        add(exists ? static_cast<Index>(row) : -1, z, term);
    }

    //! For the library: returns the totals.
    MDPRIM_INLINE const detail::ScatterCells& cells() const { return cells_; }

private:
    template<typename T, int N>
    MDPRIM_INLINE void addTerms(Index item, Index component, const T (&terms)[N]) const
    {
        if (route_ == detail::ScatterRoute::Gathered)
        {
#ifdef __CUDA_ARCH__
            static_cast<detail::LaneTerms*>(via_)->add(item, component, terms);
#else
            static_cast<detail::RecordWriter*>(via_)->add(item, component, terms);
#endif
            return;
        }
#ifdef __CUDA_ARCH__
        const bool isWholeWarp = __activemask() == c_allLanes;
#endif
        const bool exist = cells_.admitsWide(item, component, N);
        Index first = exist ? item * cells_.components + component : -1;
        std::int64_t units[N];
        for (int i = 0; i < N; ++i)
        {
            units[i] = exist ? cells_.wide.unitsOf(first + i, terms[i]) : 0;
        }
#ifdef __CUDA_ARCH__
        if (route_ == detail::ScatterRoute::BlockCache && exist
            && static_cast<detail::BlockScatterCache*>(via_)->add(cells_, item, first, units))
        {
            first = -1;
        }
        if (isWholeWarp)
        {
            detail::addFromWarp(cells_.wide, first, units);
            return;
        }
#endif
        if (first >= 0)
        {
            cells_.wide.add(first, units);
        }
    }

    detail::ScatterCells cells_;
    detail::ScatterRoute route_;
    void* via_;
};

#if defined(__CUDACC__) || defined(DOXYGEN)
/*! \libinternal
 * \brief Gathers a block's terms in 42 kB of shared memory, which pays where they hit the same
 * items.
 *
 * Declare it `__shared__`. All the block's threads call open(), add, and call close().
 */
class ScatterCache
{
public:
    //! Returns an adder that stands in for \p adder until close().
    __device__ ScatterAdder open(const ScatterAdder& adder)
    {
        cache_.open();
        return ScatterAdder(adder.cells(), detail::ScatterRoute::BlockCache, &cache_);
    }

    //! Passes the gathered terms on to the ScatterSum of \p adder.
    __device__ void close(const ScatterAdder& adder) { cache_.close(adder.cells().wide); }

private:
    detail::BlockScatterCache cache_;
};
#endif

} // namespace gmx::prim

#endif
