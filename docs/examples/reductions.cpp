// Sums, users' reductions and force accumulation, on the best device.
#include <vector>

#include "gromacs/gpu_utils/device_array.h"
#include "gromacs/gpu_utils/transfer.h"
#include "gromacs/math/vec3.h"
#include "gromacs/reduction/reduce.h"
#include "gromacs/reduction/scatter_sum.h"
#include "gromacs/reduction/sum.h"

using namespace gmx::prim;
using Vectors = View<const Vec3<float>>;

bool sumViews(const Stream& stream, Vectors v)
{
    //! [sum]
    const Vec3<float> perComponent = sum(stream, v);
    const float total = sum(stream, v.scalars());

    DeviceArray<double> onDevice(stream, 3); // Floats in, doubles out, and no waiting.
    sumComponents(stream, v.scalars(), onDevice.view());
    //! [sum]
    return perComponent == Vec3<float>(1, 12, 15) && total == 28
           && sum(stream, onDevice.view()) == 28;
}

bool sumTerms(const Stream& stream, Vectors v)
{
    //! [reduce]
    const auto terms = [v] MDPRIM_HOST_DEVICE(Index i)
    { return Quantities<double, 2>{ v(i)[1] * v(i)[1], v(i)[1] * v(i)[2] }; };
    const Quantities<double, 2> tensor = reduce(stream, v.size(), terms);
    //! [reduce]

    //! [reducer]
    const auto speedSquared = [v] MDPRIM_HOST_DEVICE(Index i) { return norm2(v(i)); };
    const Indexed<float> slowest = reduce(stream, v.size(), Minimum<float>(), speedSquared);
    //! [reducer]

    //! [segments]
    const std::vector<int> firstAtoms = { 0, 2, 3 }; // Two molecules, and the end of the last.
    const Segments molecules = Segments::fromOffsets(stream, viewOf(firstAtoms));
    const auto velocity = [v] MDPRIM_HOST_DEVICE(Index /*molecule*/, Index i) { return v(i); };
    std::vector<Vec3<float>> perMolecule(molecules.count());
    reduce(stream, molecules, velocity, viewOf(perMolecule));
    //! [segments]
    return tensor[0] == 56 && tensor[1] == 68 && slowest.index == 1 && perMolecule[0][1] == 6;
}

bool scatterForces(const Stream& stream, Index atoms)
{
    std::vector<Vec3<double>> hostForces(atoms);
    //! [scatter]
    ScatterSum forces(stream, atoms, 3, 0x1p-32);
    const auto bond = [] MDPRIM_HOST_DEVICE(Index i, const ScatterAdder& adder)
    {
        const Vec3<float> pull(0.25F, 0, 0);
        adder.add(i, pull);
        adder.add(i + 1, -pull);
    };
    scatter(stream, forces, atoms - 1, bond);
    download(stream, forces.totals(stream), viewOf(hostForces));
    //! [scatter]
    return hostForces[0][0] == 0.25 && hostForces[1][0] == 0 && hostForces[2][0] == -0.25;
}

double stretchSprings(const Stream& stream, View<const Vec3<float>> x, ScatterSum& forces)
{
    const auto storedPartners = toDevice(stream, std::vector<int>{ 1, 2, 2 });
    const auto offsets = toDevice(stream, std::vector<int>{ 0, 2, 3, 3 });
    const View<const int> partners = storedPartners.view();
    //! [list]
    const Segments list = Segments::fromOffsets(stream, offsets);
    const auto spring =
            [x, partners] MDPRIM_HOST_DEVICE(Index i, Index k, const ScatterAdder& adder)
    {
        const Vec3<float> d = x[partners[k]] - x[i];
        adder.add(i, d);
        adder.add(partners[k], -d);
        return norm2(d) / 2;
    };
    double energy = 0;
    scatter(stream, forces, list, spring, viewOf(&energy, 1));
    //! [list]
    return energy;
}

bool returnHaloForces(const Stream& stream)
{
    const auto x =
            toDevice(stream, std::vector<Vec3<float>>{ { 0, 0, 0 }, { 1, 0, 0 }, { 3, 0, 0 } });
    ScatterSum forces(stream, 3, 3, 0x1p-32), ownersForces(stream, 1, 3, 0x1p-32);
    const double energy = stretchSprings(stream, x.view(), forces);
    const IndexMap ghosts(stream, { 2 }, 3), owners(stream, { 0 }, 1);
    //! [state]
    std::vector<std::int64_t> message(forces.stateSize(ghosts.size()));
    forces.saveState(stream, message, ghosts);
    ownersForces.addState(stream, message, owners); // On the rank that receives it.
    //! [state]
    std::vector<Vec3<double>> returned(1);
    download(stream, ownersForces.totals(stream), returned);
    return energy == 7 && returned[0][0] == -5;
}

int main()
{
    const Stream stream(Device::best());
    const std::vector<Vec3<float>> host = { { 1e8F, 2, 3 }, { 1, 4, 5 }, { -1e8F, 6, 7 } };
    const DeviceArray<Vec3<float>> v = toDevice(stream, host);
    return sumViews(stream, v.view()) && sumTerms(stream, v.view()) && scatterForces(stream, 3)
                           && returnHaloForces(stream)
                   ? 0
                   : 1;
}
