// forEach on views as the manual writes it, beside the same work on pointers.
#include <string>

#include "gromacs/gpu_utils/benchmarks/workload.h"
#include "gromacs/gpu_utils/device_array.h"
#include "gromacs/gpu_utils/for_each.h"
#include "gromacs/gpu_utils/transfer.h"
#include "gromacs/math/vec3.h"

namespace gmx::prim::test
{
namespace
{

constexpr float c_step = 0.005F;

template<bool HasMass>
void kickVectors(const Stream& stream, View<Vec3<float>> v, View<const Vec3<float>> f,
                 View<const float> inverseMass)
{
    forEach(stream, v.size(), [=] MDPRIM_HOST_DEVICE(Index i)
            { v[i] += (HasMass ? c_step * inverseMass[i] : c_step) * f[i]; });
}

template<bool HasMass>
void kickRows(const Stream& stream, View<float> v, View<const float> f,
              View<const float> inverseMass)
{
    forEach(stream, v.extent(0),
            [=] MDPRIM_HOST_DEVICE(Index i)
            {
                const float factor = HasMass ? c_step * inverseMass[i] : c_step;
                for (int c = 0; c < 3; ++c)
                {
                    v(i, c) += factor * f(i, c);
                }
            });
}

void drift(const Stream& stream, View<Vec3<DoubleSingle>> x, View<const Vec3<float>> v)
{
    forEach(stream, x.size(), [=] MDPRIM_HOST_DEVICE(Index i) { x[i] += c_step * v[i]; });
}

//! Adds a multiple of \p x to \p y, three numbers for each atom.
template<typename Real, bool HasMass>
struct PlainUpdate
{
    Real* y;
    const Real* x;
    const Real* inverseMass;

    MDPRIM_HOST_DEVICE void operator()(Index i) const
    {
        const Real factor = HasMass ? c_step * inverseMass[i] : c_step;
        const Real sums[] = { y[3 * i] + factor * x[3 * i], y[3 * i + 1] + factor * x[3 * i + 1],
                              y[3 * i + 2] + factor * x[3 * i + 2] };
        for (int c = 0; c < 3; ++c)
        {
            y[3 * i + c] = sums[c];
        }
    }
};

template<typename Update>
[[gnu::noinline]] void plainLoop(const Update update, Index begin, Index end)
{
    for (Index i = begin; i < end; ++i)
    {
        update(i);
    }
}

//! The CPU's last peer has our threads and our vector width.
template<typename Update>
std::vector<Peer> peersOf(const Stream& stream, Index atoms, const Update& update, double goal)
{
    if (stream.device().isGpu())
    {
        return { { "pointers", goal, timerOn(stream, [=] { forEach(stream, atoms, update); }) } };
    }
    const auto wide = [=](Index begin, Index end)
    { detail::runLoop(update, begin, end, detail::CallEach()); };
    return { { "plain loop", goal, wallTimer([=] { plainLoop(update, 0, atoms); }) },
             { "OpenMP and AVX2", goal, wallTimer([=] { onShares(atoms, wide); }) } };
}

template<bool HasMass>
void compareKick(const Compare& compare, Device device, Index atoms, bool byRows)
{
    const Stream stream(device);
    DeviceArray<Vec3<float>> v(stream, atoms), f(stream, atoms);
    DeviceArray<float> inverseMass(stream, atoms);
    f.fill(stream, { 1, -2, 3 });
    inverseMass.fill(stream, 0.25F);
    const View<Vec3<float>> vVectors = v.view(), fVectors = f.view();
    const View<float> vRows = vVectors.scalars(), fRows = fVectors.scalars();
    const View<float> masses = HasMass ? inverseMass.view() : vRows;
    const auto ours = [&]
    {
        byRows ? kickRows<HasMass>(stream, vRows, fRows, masses)
               : kickVectors<HasMass>(stream, vVectors, fVectors, masses);
    };
    compare(timerOn(stream, ours),
            peersOf(stream, atoms,
                    PlainUpdate<float, HasMass>{ vRows.data(), fRows.data(), masses.data() },
                    0.95));
}

void compareDrift(const Compare& compare, Device device, Index atoms)
{
    const Stream stream(device);
    DeviceArray<Vec3<DoubleSingle>> x(stream, atoms);
    DeviceArray<Vec3<float>> v(stream, atoms);
    DeviceArray<double> plainX(stream, 3 * atoms), plainV(stream, 3 * atoms);
    x.fill(stream, Vec3<DoubleSingle>(Vec3<double>(1.1, 2.2, 3.3)));
    v.fill(stream, { 0.1F, 0.2F, 0.3F });
    plainV.fill(stream, 0.1);
    std::vector<Peer> peers =
            peersOf(stream, atoms,
                    PlainUpdate<double, false>{ plainX.data(), plainV.data(), nullptr }, 0.4);
    compare(timerOn(stream,
                    [&, xView = x.view(), vView = v.view()] { drift(stream, xView, vView); }),
            peers);
}

#ifdef __CUDACC__
constexpr int c_neighbours = 64;

//! Sums the distances to an atom's neighbours, through views or through pointers.
template<typename Output, typename Positions, typename List>
struct SumNeighbours
{
    Output sums;
    Positions x;
    List list;
    Index atoms;

    MDPRIM_HOST_DEVICE void operator()(Index i) const
    {
        Vec3<float> sum{};
        for (int k = 0; k < c_neighbours; ++k)
        {
            sum += x[list[k * atoms + i]] - x[i];
        }
        sums[i] = sum;
    }
};

template<typename Functor>
__global__ void ownKernel(const Functor functor)
{
    if (const Index i = Index{ blockIdx.x } * blockDim.x + threadIdx.x; i < functor.atoms)
    {
        functor(i);
    }
}

void compareNeighbours(const Compare& compare, Index atoms, bool isOwnKernel)
{
    using Vector = Vec3<float>;
    const Stream stream(Device::gpu());
    std::vector<int> neighbours(c_neighbours * atoms);
    for (Index n = 0; n < c_neighbours * atoms; ++n)
    {
        neighbours[n] = static_cast<int>((n + n / atoms) % atoms);
    }
    const auto list = toDevice(stream, neighbours);
    DeviceArray<Vector> x(stream, atoms), sums(stream, atoms);
    const auto timer = [&](const auto& functor)
    {
        return timerOn(stream,
                       [=]
                       {
                           if (isOwnKernel)
                           {
                               ownKernel<<<unsigned(atoms / 128 + 1), 128, 0, stream.native()>>>(
                                       functor);
                               return;
                           }
                           forEach(stream, atoms, functor);
                       });
    };
    compare(timer(SumNeighbours<View<Vector>, View<const Vector>, View<const int>>{
                    sums.view(), x.view(), list.view(), atoms }),
            { { "pointers", isOwnKernel ? 0 : 0.95,
                timer(SumNeighbours<Vector*, const Vector*, const int*>{ sums.data(), x.data(),
                                                                         list.data(), atoms }) } });
}
#endif

void addComparisons()
{
    for (const Index nominal : { 3000, 32000, 1000000 })
    {
        const Index atoms = drawnSize(nominal);
        const std::string size = "/" + std::to_string(atoms);
        for (const Device device : Device::all())
        {
            const std::string start = device.isGpu() ? "forEach/gpu/" : "forEach/cpu/";
            for (const bool byRows : { false, true })
            {
                const std::string name = start + (byRows ? "kick of rows" : "kick of vectors");
                addComparison(name + size, [=](const Compare& compare)
                              { compareKick<false>(compare, device, atoms, byRows); });
                addComparison(std::string(name).append(", masses").append(size),
                              [=](const Compare& compare)
                              { compareKick<true>(compare, device, atoms, byRows); });
            }
            addComparison(std::string(start).append("double-single drift").append(size),
                          [=](const Compare& compare) { compareDrift(compare, device, atoms); });
        }
#ifdef __CUDACC__
        if (haveGpu())
        {
            addComparison("forEach/gpu/neighbours" + size, [=](const Compare& compare)
                          { compareNeighbours(compare, atoms, false); });
            addComparison("forEach/gpu/neighbours, own kernel" + size,
                          [=](const Compare& compare) { compareNeighbours(compare, atoms, true); });
        }
#endif
    }
}

const BenchmarkSuite c_suite(addComparisons);

} // namespace
} // namespace gmx::prim::test
