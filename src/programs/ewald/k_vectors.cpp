#include "programs/ewald/k_vectors.h"

#include "programs/ewald/constants.h"
#include "programs/ewald/input_error.h"

namespace gmx::prim::ewald
{

KVectors::KVectors(const Box& box, double kcut)
{
    // The margin keeps a whole shell that lies on the sphere, whichever way its members round.
    const double radius = kcut / (2 * c_pi) * (1 + 1e-12);
    Vector most;
    double estimate = c_pi / 12;
    for (int axis = 0; axis < 3; ++axis)
    {
        most[axis] = std::floor(radius * norm(box.edge(axis)));
        estimate *= 2 * most[axis] + 1;
    }
    if (!(estimate <= c_maxKVectors))
    {
        refuse("a kcut of ", kcut, " 1/Å asks for about ", std::round(estimate),
               " k-vectors in this box; the limit is ", c_maxKVectors);
    }
    mostPeriods = most.toIVec();

    for (int chunk = 0; chunk <= mostPeriods[2] / c_lanes; ++chunk)
    {
        for (int h = 0; h <= mostPeriods[0]; ++h)
        {
            for (int k = h == 0 ? 0 : -mostPeriods[1]; k <= mostPeriods[1]; ++k)
            {
                Tile tile{ h, k, chunk, 0 };
                for (int member = 0; member < 2 * c_lanes; ++member)
                {
                    const Vector periods = tile.periods(member);
                    const bool isInHalfSpace =
                            h == 0 && k == 0 ? periods[2] > 0 : member < c_lanes || periods[2] < 0;
                    if (isInHalfSpace && norm2(box.reciprocal(periods)) <= radius * radius)
                    {
                        tile.members |= 1U << member;
                        ++count;
                    }
                }
                if (tile.members != 0)
                {
                    tiles.push_back(tile);
                }
            }
        }
    }
}

} // namespace gmx::prim::ewald
