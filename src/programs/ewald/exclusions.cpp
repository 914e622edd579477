#include "programs/ewald/exclusions.h"

#include <numeric>
#include <utility>

#include "programs/ewald/input_error.h"

namespace gmx::prim::ewald
{

Exclusions::Exclusions(const System& system, const std::vector<int>& atomOfSlot)
{
    constexpr int c_bondsApart = 3;
    const int count = system.size();
    std::vector<int> slotOfAtom(count);
    for (int slot = 0; slot < count; ++slot)
    {
        slotOfAtom[atomOfSlot[slot]] = slot;
    }

    // Each slot's bonded neighbours, in the same form as the result.
    std::vector<int> bondStarts(count + 1);
    for (const auto& [a, b] : system.bonds)
    {
        ++bondStarts[slotOfAtom[a]];
        ++bondStarts[slotOfAtom[b]];
    }
    std::partial_sum(bondStarts.begin(), bondStarts.end(), bondStarts.begin());
    std::vector<int> bonded(bondStarts.back());
    for (const auto& [a, b] : system.bonds)
    {
        bonded[--bondStarts[slotOfAtom[a]]] = slotOfAtom[b];
        bonded[--bondStarts[slotOfAtom[b]]] = slotOfAtom[a];
    }

    // A breadth-first search from each slot.
    std::vector<int> lastSeenFrom(count, -1);
    std::vector<int> found;
    starts.push_back(0);
    for (int slot = 0; slot < count; ++slot)
    {
        found = { slot };
        lastSeenFrom[slot] = slot;
        std::size_t next = 0;
        for (int distance = 0; distance < c_bondsApart; ++distance)
        {
            for (const std::size_t end = found.size(); next < end; ++next)
            {
                for (int bond = bondStarts[found[next]]; bond < bondStarts[found[next] + 1]; ++bond)
                {
                    if (std::exchange(lastSeenFrom[bonded[bond]], slot) != slot)
                    {
                        found.push_back(bonded[bond]);
                    }
                }
            }
        }
        if (found.size() - 1 > c_maxExclusionsPerAtom)
        {
            refuse("atom ", system.ids[atomOfSlot[slot]], " has ", found.size() - 1,
                   " others within three bonds; the limit is ", c_maxExclusionsPerAtom);
        }
        partners.insert(partners.end(), found.begin() + 1, found.end());
        starts.push_back(static_cast<int>(partners.size()));
    }
}

} // namespace gmx::prim::ewald
