#include "programs/lj/benchmarks/gpu_peers.h"

#include <algorithm>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <memory>

#include "gromacs/gpu_utils/transfer.h"
#include "gromacs/math/collectives.h"

namespace gmx::prim::lj
{

namespace
{

constexpr int c_threads = 256;

struct Constants
{
    float cutoffSquare, sigmaSquare, lengthPerUnit, unitsPerVelocity;

    explicit Constants(const Box& box) :
        cutoffSquare(box.squareOf(c_cutoff)), sigmaSquare(box.squareOf(1)),
        lengthPerUnit(static_cast<float>(1 / box.unitsPerLength())),
        unitsPerVelocity(static_cast<float>(c_timeStep * box.unitsPerLength()))
    {}
};

//! Launches so that the kernel may start while the one before it ends, as the library's do.
template<typename... Parameters, typename... Arguments>
void launchThreads(const Stream& stream, Index threads, void (*kernel)(Parameters...),
                   const Arguments&... arguments)
{
    cudaLaunchAttribute overlap{};
    overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    overlap.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t configuration = { dim3(static_cast<unsigned>((threads + c_threads - 1)
                                                                          / c_threads)),
                                               dim3(c_threads),
                                               0,
                                               stream.native(),
                                               &overlap,
                                               1 };
    cudaLaunchKernelEx(&configuration, kernel, arguments...);
}

__device__ int threadAfterEarlierWork()
{
#if __CUDA_ARCH__ >= 900
    cudaGridDependencySynchronize();
    cudaTriggerProgrammaticLaunchCompletion();
#endif
    return static_cast<int>(blockIdx.x * c_threads + threadIdx.x);
}

//! Returns the force on atom \p i in all its lanes, and calls `use(j, force, inverse6)` for each
//! pair in range.
template<int Lanes, typename Use>
__device__ Vec3<float> forceOn(const PairList& list, const Constants& constants, int i, Use use)
{
    Vec3<float> total{};
    const Site own = list.sites[min(i, list.atoms - 1)];
    const int length = i < list.atoms ? list.lengths[i] : 0;
    const int* const row = list.partners + Index{ i } * Search::c_pitch;
    for (int k = static_cast<int>(threadIdx.x % Lanes); k < length; k += Lanes)
    {
        const int j = __ldg(row + k);
        const Vec3<float> d = separation(own, list.sites[j]);
        if (const float square = norm2(d); square < constants.cutoffSquare)
        {
            const float inverse2 = constants.sigmaSquare / square;
            const float inverse6 = inverse2 * inverse2 * inverse2;
            const Vec3<float> force =
                    inverse6 * (inverse6 - 0.5F) * inverse2 * (48 * constants.lengthPerUnit) * d;
            total += force;
            use(j, force, inverse6);
        }
    }
    if constexpr (Lanes > 1)
    {
        for (int step = 1; step != Lanes; step *= 2)
        {
            total += shuffleXor(total, step);
        }
    }
    return total;
}

template<Atomics Kind>
__device__ void addAtomically(float* forces, int atom, Vec3<float> force)
{
    if constexpr (Kind == Atomics::Float4)
    {
#if __CUDA_ARCH__ >= 900
        ::atomicAdd(reinterpret_cast<float4*>(forces) + atom,
                    float4{ force[0], force[1], force[2], 0 });
#else
        atomicAdd(reinterpret_cast<Vec3<float>*>(forces + 4 * atom), force);
#endif
    }
    else
    {
        atomicAdd(reinterpret_cast<Vec3<float>*>(forces) + atom, force);
    }
}

template<int Lanes, ListKind List, Atomics Kind>
__global__ void forceKernel(const PairList list, const Constants constants, float* forces)
{
    const int i = threadAfterEarlierWork() / Lanes;
    const Vec3<float> total = forceOn<Lanes>(list, constants, i,
                                             [&](int j, Vec3<float> force, float /*inverse6*/)
                                             {
                                                 if (List == ListKind::Half)
                                                 {
                                                     addAtomically<Kind>(forces, j, -force);
                                                 }
                                             });
    if (i < list.atoms && threadIdx.x % Lanes == 0)
    {
        if (List == ListKind::Half)
        {
            addAtomically<Kind>(forces, i, total);
        }
        else
        {
            reinterpret_cast<Vec3<float>*>(forces)[i] = total;
        }
    }
}

__device__ Site drifted(Site site, const Constants& constants, float4 v)
{
    return { site.x + __float2int_rn(constants.unitsPerVelocity * v.x),
             site.y + __float2int_rn(constants.unitsPerVelocity * v.y),
             site.z + __float2int_rn(constants.unitsPerVelocity * v.z), site.index };
}

__device__ float4 kicked(float4 v, Vec3<float> force, float time)
{
    return { v.x + time * force[0], v.y + time * force[1], v.z + time * force[2], 0 };
}

__device__ float squareOf(float4 v)
{
    return v.x * v.x + v.y * v.y + v.z * v.z;
}

//! It writes the new sites elsewhere, so that each repetition meets the same list.
__global__ void integrateKernel(const PairList list, const Constants constants, Vec3<float>* forces,
                                float4* velocities, float* squares, Site* moved)
{
    if (const int i = threadAfterEarlierWork(); i < list.atoms)
    {
        const float4 v = kicked(velocities[i], forces[i], c_timeStep / 2);
        squares[i] = squareOf(v);
        velocities[i] = kicked(v, forces[i], c_timeStep / 2);
        moved[i] = drifted(list.sites[i], constants, velocities[i]);
        forces[i] = {};
    }
}

template<int Lanes, bool Measures>
__global__ void fusedStepKernel(const PairList list, const Constants constants, float kickTime,
                                float4* velocities, Site* moved, float4* measures)
{
    const int i = threadAfterEarlierWork() / Lanes;
    Vec3<float> sums{};
    const Vec3<float> total =
            forceOn<Lanes>(list, constants, i,
                           [&](int /*j*/, Vec3<float> /*force*/, float inverse6)
                           {
                               if (Measures)
                               {
                                   sums += Vec3<float>(2 * inverse6 * (inverse6 - 1),
                                                       24 * inverse6 * (inverse6 - 0.5F), 0);
                               }
                           });
    if (i < list.atoms && threadIdx.x % Lanes == 0)
    {
        sums[2] = squareOf(kicked(velocities[i], total, kickTime - c_timeStep / 2));
        velocities[i] = kicked(velocities[i], total, kickTime);
        moved[i] = drifted(list.sites[i], constants, velocities[i]);
    }
    if (Measures)
    {
        sums = plainWarpSum(sums);
        if (threadIdx.x % 32 == 0)
        {
            addAtomically<Atomics::Float4>(reinterpret_cast<float*>(measures),
                                           static_cast<int>(blockIdx.x % 32), sums);
        }
    }
}

__global__ void startKernel(int count, const Atom* atoms, Box box, Site* sites, float4* velocities)
{
    if (const int i = threadAfterEarlierWork(); i < count)
    {
        sites[i] = box.siteOf(atoms[i].x, i);
        velocities[i] = { atoms[i].v[0], atoms[i].v[1], atoms[i].v[2], 0 };
    }
}

//! Counts each cell's atoms, and gives each atom its place among them.
__global__ void binKernel(int count, CellGrid grid, const Site* sites, int* counts, int* places)
{
    if (const int i = threadAfterEarlierWork(); i < count)
    {
        places[i] = ::atomicAdd(counts + grid.cellOf(sites[i]), 1);
    }
}

__global__ void sortKernel(int count, CellGrid grid, const int* starts, const int* places,
                           const Site* sites, const float4* velocities, Site* sortedSites,
                           float4* sortedVelocities)
{
    if (const int i = threadAfterEarlierWork(); i < count)
    {
        const int place = starts[grid.cellOf(sites[i])] + places[i];
        sortedSites[place] = { sites[i].x, sites[i].y, sites[i].z, place };
        sortedVelocities[place] = velocities[i];
    }
}

__global__ void searchKernel(const Search search)
{
    if (const int i = threadAfterEarlierWork(); i < search.ownAtoms)
    {
        search(i);
    }
}

//! Returns the fastest of `timerFor(lanes)` for 1 to 32 lanes.
template<typename TimerFor>
test::Timer withBestLanes(const TimerFor& timerFor)
{
    const test::Timer timers[] = { timerFor(std::integral_constant<int, 1>()),
                                   timerFor(std::integral_constant<int, 4>()),
                                   timerFor(std::integral_constant<int, 8>()),
                                   timerFor(std::integral_constant<int, 16>()),
                                   timerFor(std::integral_constant<int, 32>()) };
    std::vector<double> seconds;
    for (const test::Timer& timer : timers)
    {
        seconds.push_back(std::min({ timer(), timer(), timer() }));
    }
    return timers[std::min_element(seconds.begin(), seconds.end()) - seconds.begin()];
}

class FusedEngine
{
public:
    FusedEngine(const Stream& stream, const DeviceArray<Atom>& atoms, double edge) :
        stream_(stream), atoms_(atoms), edge_(edge), grid_(edge),
        count_(static_cast<int>(atoms.size())), sites_(stream, count_), otherSites_(stream, count_),
        velocities_(stream, count_), otherVelocities_(stream, count_), measures_(stream, 32),
        starts_(stream, grid_.cells() + 1), places_(stream, count_),
        partners_(stream, Index{ count_ } * Search::c_pitch), lengths_(stream, count_),
        scratch_(stream, 1 << 20)
    {}

    template<int Lanes>
    void run(int steps)
    {
        launchThreads(stream_, count_, startKernel, count_, atoms_.data(), Box(edge_),
                      sites_.data(), velocities_.data());
        for (int step = 0; step <= steps; ++step)
        {
            if (step % c_stepsPerSearch == 0)
            {
                search();
            }
            const bool measures = step % (steps / 2) == 0;
            const PairList list = { ListKind::Full,   edge_,          count_, sites_.data(),
                                    partners_.data(), lengths_.data() };
            if (measures)
            {
                cudaMemsetAsync(measures_.data(), 0, 32 * sizeof(float4), stream_.native());
            }
            launchThreads(stream_, Index{ count_ } * Lanes,
                          measures ? fusedStepKernel<Lanes, true> : fusedStepKernel<Lanes, false>,
                          list, Constants(Box(edge_)), step == 0 ? c_timeStep / 2 : c_timeStep,
                          velocities_.data(), otherSites_.data(), measures_.data());
            std::swap(sites_, otherSites_);
            if (measures)
            {
                toHost(stream_, measures_);
            }
        }
    }

private:
    void search()
    {
        cudaMemsetAsync(starts_.data(), 0, starts_.size() * sizeof(int), stream_.native());
        launchThreads(stream_, count_, binKernel, count_, grid_, sites_.data(), starts_.data(),
                      places_.data());
        auto bytes = static_cast<std::size_t>(scratch_.size());
        cub::DeviceScan::ExclusiveSum(scratch_.data(), bytes, starts_.data(),
                                      static_cast<int>(starts_.size()), stream_.native());
        launchThreads(stream_, count_, sortKernel, count_, grid_, starts_.data(), places_.data(),
                      sites_.data(), velocities_.data(), otherSites_.data(),
                      otherVelocities_.data());
        std::swap(sites_, otherSites_);
        std::swap(velocities_, otherVelocities_);
        launchThreads(stream_, count_, searchKernel,
                      Search{ grid_, Box(edge_).squareOf(c_listCutoff), ListKind::Full, count_, 0,
                              0, sites_.data(), sites_.data(), starts_.data(), partners_.data(),
                              lengths_.data() });
    }

    Stream stream_;
    const DeviceArray<Atom>& atoms_;
    double edge_;
    CellGrid grid_;
    int count_;
    DeviceArray<Site> sites_, otherSites_;
    DeviceArray<float4> velocities_, otherVelocities_, measures_;
    DeviceArray<int> starts_, places_, partners_, lengths_;
    DeviceArray<char> scratch_;
};

} // namespace

test::Timer plainForces(const Stream& stream, const PairList& list, Atomics atomics)
{
    const auto forces = std::make_shared<DeviceArray<float>>(stream, 4 * list.atoms);
    return withBestLanes(
            [&](auto lanes)
            {
                constexpr int c_lanes = decltype(lanes)::value;
                const auto kernel = list.kind == ListKind::Full
                                            ? forceKernel<c_lanes, ListKind::Full, Atomics::Floats>
                                    : atomics == Atomics::Floats
                                            ? forceKernel<c_lanes, ListKind::Half, Atomics::Floats>
                                            : forceKernel<c_lanes, ListKind::Half, Atomics::Float4>;
                return test::timerOn(
                        stream,
                        [=]
                        {
                            if (list.kind == ListKind::Half)
                            {
                                cudaMemsetAsync(forces->data(), 0,
                                                list.atoms * sizeof(float)
                                                        * (atomics == Atomics::Floats ? 3 : 4),
                                                stream.native());
                            }
                            launchThreads(stream, Index{ list.atoms } * c_lanes, kernel, list,
                                          Constants(Box(list.edge)), forces->data());
                        });
            });
}

test::Timer plainStep(const Stream& stream, const PairList& halfList)
{
    struct Arrays
    {
        DeviceArray<Vec3<float>> forces;
        DeviceArray<float4> velocities;
        DeviceArray<float> squares;
        DeviceArray<Site> moved;
        DeviceArray<char> scratch;
    };
    const int count = halfList.atoms;
    const auto arrays = std::make_shared<Arrays>(
            Arrays{ DeviceArray<Vec3<float>>(stream, count), DeviceArray<float4>(stream, count),
                    DeviceArray<float>(stream, count + 1), DeviceArray<Site>(stream, count),
                    DeviceArray<char>(stream, 1 << 20) });
    return test::timerOn(
            stream,
            [=]
            {
                const Constants constants{ Box(halfList.edge) };
                launchThreads(stream, count, forceKernel<1, ListKind::Half, Atomics::Floats>,
                              halfList, constants, reinterpret_cast<float*>(arrays->forces.data()));
                launchThreads(stream, count, integrateKernel, halfList, constants,
                              arrays->forces.data(), arrays->velocities.data(),
                              arrays->squares.data(), arrays->moved.data());
                auto bytes = static_cast<std::size_t>(arrays->scratch.size());
                cub::DeviceReduce::Sum(arrays->scratch.data(), bytes, arrays->squares.data(),
                                       arrays->squares.data() + count, count, stream.native());
            });
}

test::Timer fusedRun(const Stream& stream, const DeviceArray<Atom>& atoms, double edge, int steps)
{
    const auto engine = std::make_shared<FusedEngine>(stream, atoms, edge);
    return withBestLanes(
            [&](auto lanes)
            {
                return test::wallTimer([] {}, [=] { engine->run<decltype(lanes)::value>(steps); });
            });
}

} // namespace gmx::prim::lj
