/*! \internal \file
 * \brief The processes that share the box. Without MPI there is one.
 */
#ifndef MDPRIM_PROGRAMS_LJ_RANKS_H
#define MDPRIM_PROGRAMS_LJ_RANKS_H

#include <cstddef>
#include <cstdint>
#include <vector>

#include "gromacs/math/exact_sum.h"
#include "gromacs/reduction/quantities.h"

namespace gmx::prim::lj
{

//! The potential energy, the virial, and the sum of the squared velocities.
struct Sums
{
    ExactSum<Quantities<float, 2>> pairs;
    ExactSum<float> squares;
};

//! Starts MPI, and ends it.
class Ranks
{
public:
    Ranks();
    Ranks(const Ranks&) = delete;
    Ranks& operator=(const Ranks&) = delete;
    ~Ranks(); // NOLINT(performance-trivially-destructible): it is only so without MPI.

    int index() const { return index_; }
    int count() const { return count_; }

    void sum(Sums* sums) const;
    //! Returns the sum modulo 2^64.
    std::uint64_t sum(std::uint64_t value) const;

    //! Returns where each rank's items will start, if those for each rank start at \p sentStarts.
    //! Both end with the total.
    std::vector<int> receivedStarts(const std::vector<int>& sentStarts) const;

    template<typename T>
    void exchange(const T* sent, const std::vector<int>& sentStarts, T* received,
                  const std::vector<int>& starts) const
    {
        exchangeBytes(sent, sentStarts, received, starts, sizeof(T));
    }

    //! Ends all ranks, if there are others that may be waiting for this one.
    void abort(int status) const;

private:
    void exchangeBytes(const void* sent, const std::vector<int>& sentStarts, void* received,
                       const std::vector<int>& starts, std::size_t itemBytes) const;

    int index_ = 0;
    int count_ = 1;
};

} // namespace gmx::prim::lj

#endif
