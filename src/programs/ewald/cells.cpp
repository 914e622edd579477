#include "programs/ewald/cells.h"

#include <numeric>

#include "programs/ewald/lanes.h"

namespace gmx::prim::ewald
{

Cells::Cells(const Box& box, const std::vector<Vector>& positions, double cutoff)
{
    const int atoms = static_cast<int>(positions.size());
    const double columnWidth = std::max(std::cbrt(c_lanes * box.volume() / atoms), cutoff / 4);
    for (int axis = 0; axis < 2; ++axis)
    {
        counts[axis] =
                static_cast<int>(std::clamp(box.width(axis) / columnWidth, 1.0, std::sqrt(atoms)));
    }
    counts[2] = std::max(1, atoms / (counts[0] * counts[1]));
    for (int axis = 0; axis < 3; ++axis)
    {
        reach[axis] = static_cast<int>(std::ceil(cutoff / box.width(axis) * counts[axis]));
    }

    // A counting sort.
    std::vector<int> cellOfAtom(atoms);
    starts.resize(counts[0] * counts[1] * counts[2] + 1);
    for (int atom = 0; atom < atoms; ++atom)
    {
        const Vector fractions = box.fractional(positions[atom]);
        int& cell = cellOfAtom[atom];
        for (int axis = 0; axis < 3; ++axis)
        {
            const double index =
                    std::clamp((fractions[axis] + 0.5) * counts[axis], 0.0, counts[axis] - 1.0);
            cell = cell * counts[axis] + static_cast<int>(index);
        }
        ++starts[cell];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    atomOfSlot.resize(atoms);
    for (int atom = atoms - 1; atom >= 0; --atom)
    {
        atomOfSlot[--starts[cellOfAtom[atom]]] = atom;
    }

    const auto heightOf = [&](int slot) { return cellOfAtom[atomOfSlot[slot]] % counts[2]; };
    for (int column = 0; column < counts[0] * counts[1]; ++column)
    {
        const int end = starts[(column + 1) * counts[2]];
        for (int first = starts[column * counts[2]]; first < end; first += c_lanes)
        {
            const int count = std::min(c_lanes, end - first);
            clusters.push_back({ first, count, column / counts[1], column % counts[1],
                                 heightOf(first), heightOf(first + count - 1) });
        }
    }
}

} // namespace gmx::prim::ewald
