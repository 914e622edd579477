#include "programs/ewald/system.h"

namespace gmx::prim::ewald
{

System rockSalt(int ionsPerEdge)
{
    const double edge = ionsPerEdge * c_rockSaltSpacing;
    System crystal;
    crystal.box = Box({ edge, 0, 0 }, { 0, edge, 0 }, { 0, 0, edge });
    for (int ion = 0; ion < ionsPerEdge * ionsPerEdge * ionsPerEdge; ++ion)
    {
        const int x = ion / ionsPerEdge / ionsPerEdge;
        const int y = ion / ionsPerEdge % ionsPerEdge;
        const int z = ion % ionsPerEdge;
        const bool isSodium = (x + y + z) % 2 == 0;
        crystal.ids.push_back(ion + 1);
        crystal.positions.push_back(c_rockSaltSpacing * Vector(x, y, z));
        crystal.charges.push_back(isSodium ? 1 : -1);
        crystal.masses.push_back(isSodium ? 22.99 : 35.45);
    }
    return crystal;
}

} // namespace gmx::prim::ewald
