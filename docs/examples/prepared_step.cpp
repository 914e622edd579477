// GROMACS's buffer operations: prepared at a neighbour search, and run at every step.
#include <vector>

#include "gromacs/gpu_utils/prepared_transfer.h"
#include "gromacs/math/vec3.h"

using namespace gmx::prim;

int main()
{
    const Stream stream(Device::best());
    const Index atoms = 2;
    const Index slots = 3;
    const auto x = toDevice(stream, std::vector<Vec3<float>>{ { 1, 2, 3 }, { 4, 5, 6 } });
    const auto atomOfSlot = toDevice(stream, std::vector<int>{ 1, -1, 0 });
    const auto slotOfAtom = toDevice(stream, std::vector<int>{ 2, 0 });
    DeviceArray<float> xq(stream, Layout::rows(slots, 4));
    DeviceArray<Vec3<float>> gridF(stream, slots), meshF(stream, atoms), f(stream, atoms);
    std::vector<Vec3<double>> hostF(atoms);
    const auto xyz = xq.view().components(0, 3);
    const auto computeForces = [&]
    {
        copy(stream, xyz, gridF, TransferOptions().add());
        meshF.fill(stream, { 10, 10, 10 });
    };
    IndexMap toGrid(stream);
    IndexMap toAtoms(stream);

    //! [prepare]
    // At a search. The engine's own indices are on the device already.
    toGrid.borrow(stream, atomOfSlot, atoms);
    toAtoms.borrow(stream, slotOfAtom, slots);
    auto gatherX = prepareCopy(stream, x, xyz, TransferOptions().gather(toGrid));
    auto sumForces = prepareCopy(stream, gridF, f,
                                 TransferOptions().gather(toAtoms).plus(meshF).clearSource());
    //! [prepare]

    for (int step = 0; step < 10; ++step)
    {
        //! [step]
        // At every step: two launches, and no memset.
        gatherX.run();
        computeForces();
        sumForces.run();
        //! [step]
    }

    //! [fetch]
    auto addForces = prepareDownload(stream, f, hostF, TransferOptions().add());
    addForces.fetch();
    hostF[1] = { 100, 100, 100 }; // The host computes its own forces meanwhile.
    addForces.deliver();
    //! [fetch]
    return hostF[1] == Vec3<double>(114, 115, 116) ? 0 : 1;
}
