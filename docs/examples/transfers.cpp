// The transfers that the manual shows, each followed by a check of its result.
#include <cstdint>
#include <vector>

#include "gromacs/gpu_utils/transfer.h"
#include "gromacs/math/vec3.h"

using namespace gmx::prim;

namespace
{

//! Stands in for CUDA's float4, which works alike.
struct Float4
{
    float x, y, z, w;
};

bool roundTrip()
{
    //! [first]
    const Stream stream(Device::best());
    std::vector<Vec3<double>> hostX = { { 1, 2, 3 }, { 4, 5, 6 } };
    DeviceArray<float> x(stream, Layout::planes(2, 3));

    upload(stream, viewOf(hostX), x.view()); // Narrows and transposes.
    download(stream, x.view(), viewOf(hostX), TransferOptions().add());
    //! [first]
    return hostX[1][2] == 12;
}

bool likeGromacs(const Stream& stream)
{
    const std::vector<Vec3<float>> x = { { 1, 2, 3 }, { 4, 5, 6 } };
    const std::vector<float> charges = { -1, 1 };
    const std::vector<int> atomOfSlot = { 1, -1, 0 };
    const std::vector<int> slotOfAtom = { 2, 0 };
    std::vector<Vec3<float>> f = x;
    const Index atoms = 2;
    const Index slots = 3;
    //! [gromacs]
    const IndexMap toGrid(stream, atomOfSlot, atoms);
    const IndexMap toAtoms(stream, slotOfAtom, slots);
    DeviceArray<Float4> xq(stream, slots);
    const auto xyz = xq.view().components(0, 3);

    // A search step sends the charges; the other steps leave them alone.
    upload(stream, viewOf(x), xq.view(),
           TransferOptions()
                   .gather(toGrid)
                   .fourthLane(viewOf(charges))
                   .fill({ -1e6, -1e6, -1e6, 0 }));
    upload(stream, viewOf(x), xyz, TransferOptions().gather(toGrid));

    const auto gridForces = xyz; // A kernel would compute these.
    download(stream, gridForces, viewOf(f), TransferOptions().gather(toAtoms).add());
    //! [gromacs]
    return f[1][0] == 8;
}

bool likeLammps(const Stream& stream)
{
    double blocks[2][3] = { { 1, 2, 3 }, { 0, 0, 0 } };
    double* x[] = { blocks[0] };
    double* f[] = { blocks[1] };
    const int type[] = { 7 };
    const Index atoms = 1;
    //! [lammps]
    DeviceArray<Float4> positions(stream, atoms);
    upload(stream, viewOf(x, atoms, 3), positions.view(),
           TransferOptions().fourthLane(viewOf(type, atoms)));

    const auto forces = positions.view().components(0, 3); // A kernel would compute these.
    download(stream, forces, viewOf(f, atoms, 3), TransferOptions().times(0.5).add());
    //! [lammps]
    return f[0][2] == 1.5;
}

bool likeOpenMm(const Stream& stream)
{
    const std::vector<Vec3<double>> x = { { 1, 2, 3 } };
    const std::vector<double> charges = { -1 };
    std::vector<Vec3<double>> f = x;
    const Index atoms = 1;
    const IndexMap order(stream, { 0 }, atoms);
    //! [openmm]
    DeviceArray<Float4> posq(stream, Layout::flat(atoms).paddedTo(32));
    DeviceArray<Float4> correction(stream, posq.layout());
    upload(stream, viewOf(x), highAndLow(posq.view(), correction.view()),
           TransferOptions().gather(order).fourthLane(viewOf(charges)).fill(0));

    DeviceArray<std::int64_t> force(stream, Layout::planes(atoms, 3).paddedTo(32));
    force.fill(stream, std::int64_t{ 1 } << 31); // A kernel would compute these.
    download(stream, fixedPoint(force.view(), 0x1p32), viewOf(f), TransferOptions().scatter(order));
    //! [openmm]
    return f[0][1] == 0.5;
}

bool inBatches(const Stream& stream)
{
    std::vector<double> hostX = { 1, 2 };
    std::vector<double> hostV = { 3, 4 };
    DeviceArray<float> x(stream, 2);
    DeviceArray<float> v(stream, 2);
    //! [batch]
    upload(stream, { { viewOf(hostX), x.view() },
                     { viewOf(hostV), v.view(), TransferOptions().times(2) } });

    PendingTransfer pending = downloadAsync(stream, v.view(), viewOf(hostV));
    hostX[0] = 5; // The host is free, but must leave hostV alone.
    pending.wait();
    //! [batch]
    return hostV[1] == 8;
}

} // namespace

int main()
{
    const Stream stream(Device::best());
    return roundTrip() && likeGromacs(stream) && likeLammps(stream) && likeOpenMm(stream)
                           && inBatches(stream)
                   ? 0
                   : 1;
}
