// Coordinates up, a short kernel, forces down and added, with the host's arrays rewritten before.
#include <chrono>
#include <ctime>
#include <string>
#include <thread>

#include <cuda_runtime_api.h>

#include "gromacs/gpu_utils/benchmarks/peers.h"
#include "gromacs/gpu_utils/benchmarks/workload.h"
#include "gromacs/gpu_utils/pinned_vector.h"
#include "gromacs/gpu_utils/prepared_transfer.h"

namespace gmx::prim::test
{
namespace
{

MDPRIM_PEER_LOOP void packTypes(const double* __restrict x, const int* __restrict types,
                                float* __restrict xyzq, Index begin, Index end)
{
    for (Index i = begin; i < end; ++i)
    {
        xyzq[4 * i] = static_cast<float>(x[3 * i]);
        xyzq[4 * i + 1] = static_cast<float>(x[3 * i + 1]);
        xyzq[4 * i + 2] = static_cast<float>(x[3 * i + 2]);
        xyzq[4 * i + 3] = static_cast<float>(types[i]);
    }
}

MDPRIM_PEER_LOOP void addWidened(const float* __restrict from, double* __restrict to, Index begin,
                                 Index end)
{
    for (Index i = 3 * begin; i < 3 * end; ++i)
    {
        to[i] += from[i];
    }
}

MDPRIM_PEER_LOOP void packSlots(const float* __restrict x, const int* __restrict map,
                                float* __restrict xyzq, Index begin, Index end)
{
    for (Index i = begin; i < end; ++i)
    {
        if (const Index atom = map[i]; atom >= 0)
        {
            __builtin_memcpy(xyzq + 4 * i, x + 3 * atom, 3 * sizeof(float));
        }
    }
}

MDPRIM_PEER_LOOP void addGathered(const float* __restrict from, const int* __restrict map,
                                  float* __restrict to, Index begin, Index end)
{
    for (Index i = begin; i < end; ++i)
    {
        const float* const force = from + Index{ 3 } * map[i];
        to[3 * i] += force[0];
        to[3 * i + 1] += force[1];
        to[3 * i + 2] += force[2];
    }
}

struct Setting
{
    Index atoms;
    //! 0 for all.
    int threads;
    int stepsPerSearch;

    double goal() const { return threads == 1 ? 1.5 : atoms <= 30000 ? 1.6 : 2; }
};

template<typename Real>
struct OffloadingEngine
{
    OffloadingEngine(const Setting& setting, Index atomCount, Index slotCount) :
        threads(setting.threads), atoms(atomCount), slots(slotCount), x(3 * atoms, 1), f(3 * atoms),
        stagedX(4 * slots, 1), stagedF(3 * slots), xyzq(stream, Layout::rows(slots, 4)),
        forces(stream, Layout::rows(slots, 3))
    {
        xyzq.fill(stream, 0.5F);
    }

    View<Real> rows(std::vector<Real>& values) const
    {
        return viewOf(values.data(), Layout::rows(atoms, 3));
    }
    void computeForces() { shortKernel(stream.native(), xyzq.data(), forces.data(), slots); }

    Timer timer(const std::function<void()>& step)
    {
        const auto integrate = [this](Index begin, Index end)
        {
            std::for_each(&x[3 * begin], &x[3 * begin] + 3 * (end - begin),
                          [](Real& value) { value += Real(1e-3); });
            std::fill_n(&f[3 * begin], 3 * (end - begin), 0);
        };
        return wallTimer([=] { onShares(atoms, integrate); }, step);
    }

    /*! \brief Compares with \p pack and \p add around plain copies.
     *
     * \p prepare is our extra work at a search, of which the peer has none.
     */
    template<typename Pack, typename Add>
    void compareSteps(const Compare& compare, const Setting& setting,
                      const std::function<void()>& prepare, const Pack& pack, const Add& add)
    {
        const auto step = [&]
        {
            up.run();
            computeForces();
            down.run();
        };
        const auto byHand = [&]
        {
            onShares(slots, pack);
            cudaMemcpyAsync(xyzq.data(), stagedX.data(), 16 * slots, cudaMemcpyHostToDevice,
                            stream.native());
            computeForces();
            cudaMemcpyAsync(stagedF.data(), forces.data(), 12 * slots, cudaMemcpyDeviceToHost,
                            stream.native());
            cudaStreamSynchronize(stream.native());
            onShares(atoms, add);
        };
        const Timer search = timer([&] { prepare(), step(); });
        const Timer plain = timer(step);
        const double period = setting.stepsPerSearch;
        compare(
                [&]
                {
                    const double first = search();
                    return (first + (period - 1) * plain()) / period;
                },
                { { "convert, copy, add", setting.goal(), timer(byHand) } });
    }

    const ThreadCount threads;
    const Stream stream{ Device::gpu() };
    const Index atoms, slots;
    std::vector<Real> x, f;
    PinnedVector<float> stagedX, stagedF;
    DeviceArray<float> xyzq, forces;
    PreparedTransfer up;
    PreparedDownload down;
};

void compareLammps(const Compare& compare, const Setting& setting)
{
    const Index atoms = drawnSize(setting.atoms);
    OffloadingEngine<double> e(setting, atoms, atoms);
    const std::vector<int> types(atoms, 2);
    e.compareSteps(
            compare, setting,
            [&]
            {
                e.up = prepareUpload(e.stream, e.rows(e.x), e.xyzq,
                                     TransferOptions().fourthLane(types));
                e.down = prepareDownload(e.stream, e.forces, e.rows(e.f), TransferOptions().add());
            },
            [&](Index begin, Index end)
            { packTypes(e.x.data(), types.data(), e.stagedX.data(), begin, end); },
            [&](Index begin, Index end) { addWidened(e.stagedF.data(), e.f.data(), begin, end); });
}

void compareGromacs(const Compare& compare, const Setting& setting)
{
    const Index atoms = drawnSize(setting.atoms);
    const GridOrder order(atoms);
    OffloadingEngine<float> e(setting, atoms, order.slots());
    IndexMap toGrid(e.stream);
    IndexMap toAtoms(e.stream);
    e.compareSteps(
            compare, setting,
            [&]
            {
                toGrid.assign(e.stream, order.atomOfSlot, atoms);
                toAtoms.assign(e.stream, order.slotOfAtom, e.slots);
                e.up = prepareUpload(e.stream, e.rows(e.x), e.xyzq.view().components(0, 3),
                                     TransferOptions().gather(toGrid));
                e.down = prepareDownload(e.stream, e.forces, e.rows(e.f),
                                         TransferOptions().gather(toAtoms).add());
            },
            [&](Index begin, Index end)
            { packSlots(e.x.data(), order.atomOfSlot.data(), e.stagedX.data(), begin, end); },
            [&](Index begin, Index end)
            { addGathered(e.stagedF.data(), order.slotOfAtom.data(), e.f.data(), begin, end); });
}

//! Compares the time of all cores while a download lies behind long work, and while CUDA spins.
void compareBusyCores(const Compare& compare)
{
    OffloadingEngine<double> e({ 24000, 0, 1 }, 24000, 24000);
    const auto coreTime = [&](const std::function<void()>& wait) -> Timer
    {
        return [&e, wait]
        {
            using std::chrono::milliseconds;
            std::this_thread::sleep_for(milliseconds(20)); // OpenMP's threads fall asleep.
            const auto stall = [](void* /*data*/)
            { std::this_thread::sleep_for(milliseconds(100)); };
            cudaLaunchHostFunc(e.stream.native(), stall, nullptr);
            const std::clock_t start = std::clock();
            wait();
            return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
        };
    };
    compare(coreTime([&] { download(e.stream, e.forces, e.rows(e.f), TransferOptions().add()); }),
            { { "cudaStreamSynchronize", 0.8,
                coreTime([&] { cudaStreamSynchronize(e.stream.native()); }) } });
}

void addComparisons()
{
    if (!haveGpu())
    {
        return;
    }
    addComparison("gpu/core time of a waiting download", compareBusyCores);
    for (const int threads : { 1, 4, 8, 0 })
    {
        for (const Index atoms : { 3000, 24000, 100000, 400000, 1000000 })
        {
            for (const int period : { 10, 100 })
            {
                const Setting setting = { atoms, threads, period };
                const std::string name = "/every " + std::to_string(period) + "/"
                                         + (threads > 0 ? std::to_string(threads) : "all")
                                         + (threads == 1 ? " thread/" : " threads/")
                                         + std::to_string(atoms);
                addComparison("gpu/step/LAMMPS" + name,
                              [=](const Compare& c) { compareLammps(c, setting); });
                addComparison("gpu/step/GROMACS" + name,
                              [=](const Compare& c) { compareGromacs(c, setting); });
            }
        }
    }
}

const BenchmarkSuite c_suite(addComparisons);

} // namespace
} // namespace gmx::prim::test
