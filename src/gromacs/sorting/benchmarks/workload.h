/*! \internal \file
 * \brief The inputs of the benchmarks, as an engine has them.
 */
#ifndef MDPRIM_SORTING_BENCHMARKS_WORKLOAD_H
#define MDPRIM_SORTING_BENCHMARKS_WORKLOAD_H

#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "gromacs/gpu_utils/layout.h"
#include "testutils/comparison.h"

namespace gmx::prim::test
{

struct Workload
{
    Index atoms = 0;
    std::uint64_t seed = benchmarkSeed();

    Index cellCount() const { return atoms / 15; }
    Index wideKeyCount() const { return cellCount() * atoms; }

    //! Returns each atom's number of neighbours.
    std::vector<int> counts() const
    {
        return draw<int>([](std::uint64_t bits) { return 30 + bits % 30; });
    }

    //! Flags about a quarter of the atoms.
    std::vector<std::uint8_t> flags() const
    {
        return draw<std::uint8_t>([](std::uint64_t bits) { return bits % 4 == 0; });
    }

    //! Returns each atom's cell, in no order.
    std::vector<int> cells() const
    {
        return draw<int>([this](std::uint64_t bits) { return bits % cellCount(); });
    }

    //! Returns keys that sort by cell, and then by identity.
    std::vector<Index> wideKeys() const
    {
        return draw<Index>([this](std::uint64_t bits) { return bits % wideKeyCount(); });
    }

private:
    template<typename T, typename Make>
    std::vector<T> draw(const Make& make) const
    {
        std::mt19937_64 random(seed);
        std::vector<T> values(atoms);
        for (T& value : values)
        {
            value = static_cast<T>(make(random()));
        }
        return values;
    }
};

//! Registers \p body at each size.
inline void addAtEachSize(const std::string& name,
                          const std::function<void(const Compare&, const Workload&)>& body)
{
    for (const Index atoms : { 3000, 10000, 30000, 100000, 300000, 1000000, 10000000 })
    {
        addComparison(name + "/" + std::to_string(atoms),
                      [=](const Compare& compare) { body(compare, { drawnSize(atoms) }); });
    }
}

} // namespace gmx::prim::test

#endif
