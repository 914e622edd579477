/*! \libinternal \file
 * \brief What kernels and threads hold to add to a ScatterSum.
 *
 * \inlibraryapi
 * \ingroup module_reduction
 */
#ifndef MDPRIM_REDUCTION_SCATTER_ADDER_H
#define MDPRIM_REDUCTION_SCATTER_ADDER_H

#include <cstdint>

#include "gromacs/math/detail/components.h"
#include "gromacs/reduction/quantities.h"
#include "gromacs/reduction/scatter/fixed_point_cells.h"
#include "gromacs/reduction/scatter/thread_cache.h"

#ifdef __CUDACC__
#    include "gromacs/reduction/scatter/block_cache.h"
#endif

namespace gmx::prim
{

/*! \libinternal
 * \brief Adds to a ScatterSum from any number of threads on its device. Kernels take it by value.
 *
 * Indices are unchecked. It is valid until the ScatterSum is resized or destroyed.
 */
class ScatterAdder
{
public:
    //! For the library: see ScatterSum::adder().
    MDPRIM_HOST_DEVICE ScatterAdder(const detail::FixedPointCells& cells, Index components,
                                    void* cache = nullptr) :
        cells_(cells), components_(components), cache_(cache)
    {}

    //! Adds a float or a double to one component of \p item.
    template<typename T>
    MDPRIM_INLINE void add(Index item, Index component, T term) const
    {
        const auto cell = static_cast<std::uint64_t>(item * components_ + component);
        const T terms[1] = { term };
        addToGroup(cell / detail::c_cellsPerGroup, static_cast<int>(cell % detail::c_cellsPerGroup),
                   terms);
    }

    //! Adds a vector or a complex number to the first components of \p item, or a scalar to the
    //! first.
    template<typename T>
    MDPRIM_INLINE void add(Index item, const T& term) const
    {
        constexpr int c_components = detail::c_componentsOf<T>;
        const auto terms = detail::readComponents<detail::QuantitiesOf<T>>(term);
        if constexpr (c_components == detail::c_cellsPerGroup)
        {
            if (MDPRIM_LIKELY(components_ == c_components))
            {
                addToGroup(static_cast<std::uint64_t>(item), 0, terms.values);
                return;
            }
        }
        for (int component = 0; component < c_components; ++component)
        {
            add(item, component, terms[component]);
        }
    }

    //! For the library: returns an adder that goes through a cache of the calling back end's type.
    MDPRIM_HOST_DEVICE ScatterAdder through(void* cache) const
    {
        return { cells_, components_, cache };
    }
    //! For the library: returns the totals.
    MDPRIM_HOST_DEVICE const detail::FixedPointCells& cells() const { return cells_; }

private:
    template<typename T, int N>
    MDPRIM_INLINE void addToGroup(std::uint64_t group, int firstLane, const T (&terms)[N]) const
    {
        static_assert(std::is_same_v<T, float> || std::is_same_v<T, double>,
                      "A term is made of float or double");
        const Index first = static_cast<Index>(group) * detail::c_cellsPerGroup + firstLane;

#ifdef __CUDA_ARCH__
        const bool isWholeWarp = __activemask() == c_allLanes;
#else
        if (cache_ != nullptr
            && static_cast<detail::ThreadScatterCache*>(cache_)->add(group, firstLane, terms))
        {
            return;
        }
#endif
        std::int64_t units[N];
        for (int i = 0; i < N; ++i)
        {
            units[i] = cells_.unitsOf(first + i, terms[i]);
        }
#ifdef __CUDA_ARCH__
        const bool isCached = cache_ != nullptr
                              && static_cast<detail::BlockScatterCache*>(cache_)->add(
                                      cells_, group, firstLane, units);
        if (isWholeWarp)
        {
            detail::addFromWarp(cells_, isCached ? -1 : first, units);
        }
        else if (!isCached)
        {
            cells_.add(first, units);
        }
#else
        cells_.add(first, units);
#endif
    }

    detail::FixedPointCells cells_;
    Index components_;
    void* cache_;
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
        return adder.through(&cache_);
    }

    //! Passes the gathered terms on to the ScatterSum of \p adder.
    __device__ void close(const ScatterAdder& adder) { cache_.close(adder.cells()); }

private:
    detail::BlockScatterCache cache_;
};
#endif

} // namespace gmx::prim

#endif
