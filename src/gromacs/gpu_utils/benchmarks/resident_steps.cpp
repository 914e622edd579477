// The buffer operations of a step that stays on the GPU, and the maps that they need.
#include <memory>
#include <string>

#include <cuda_runtime_api.h>

#include "gromacs/gpu_utils/benchmarks/peers.h"
#include "gromacs/gpu_utils/benchmarks/workload.h"
#include "gromacs/gpu_utils/prepared_transfer.h"

namespace gmx::prim::test
{
namespace
{

constexpr int c_calls = 20;

struct ResidentEngine
{
    explicit ResidentEngine(Index nominalAtoms) : atoms(drawnSize(nominalAtoms))
    {
        x.fill(stream, 0.5F);
        gridF.fill(stream, 0.25F);
        meshF.fill(stream, 0.125F);
        toGrid.borrow(stream, atomOfSlot, atoms);
        toAtoms.borrow(stream, slotOfAtom, slots);
    }

    PreparedTransfer gather()
    {
        return prepareCopy(stream, x, xyzq.view().components(0, 3),
                           TransferOptions().gather(toGrid));
    }
    TransferOptions sumOptions() const { return TransferOptions().gather(toAtoms).plus(meshF); }

    void gatherByHand()
    {
        gatherToXyzq(stream.native(), x.data(), atomOfSlot.data(), xyzq.data(), slots);
    }
    void sumByHand()
    {
        sumForces(stream.native(), gridF.data(), slotOfAtom.data(), meshF.data(), f.data(), atoms);
    }

    //! Times \p work on the GPU alone, from a graph, since the host launches more slowly than it
    //! runs.
    Timer deviceTimer(const std::function<void()>& work) const
    {
        work();
        cudaGraph_t graph = nullptr;
        cudaGraphExec_t executable = nullptr;
        cudaStreamBeginCapture(stream.native(), cudaStreamCaptureModeGlobal);
        for (int call = 0; call < c_calls; ++call)
        {
            work();
        }
        cudaStreamEndCapture(stream.native(), &graph);
        cudaGraphInstantiate(&executable, graph, 0);
        cudaGraphDestroy(graph);
        const std::shared_ptr<CUgraphExec_st> owner(executable, cudaGraphExecDestroy);
        const Timer replay = streamTimer(stream.native(), [this, owner]
                                         { cudaGraphLaunch(owner.get(), stream.native()); });
        return [replay] { return replay() / c_calls; };
    }

    //! Times \p work on the host alone, behind an idle stream.
    Timer hostTimer(const std::function<void()>& work) const
    {
        const Timer calls = wallTimer([this] { cudaStreamSynchronize(stream.native()); },
                                      [work]
                                      {
                                          for (int call = 0; call < c_calls; ++call)
                                          {
                                              work();
                                          }
                                      });
        return [calls] { return calls() / c_calls; };
    }

    const Stream stream{ Device::gpu() };
    const Index atoms;
    const GridOrder order{ atoms };
    const Index slots = order.slots();
    DeviceArray<int> atomOfSlot = toDevice(stream, order.atomOfSlot);
    DeviceArray<int> slotOfAtom = toDevice(stream, order.slotOfAtom);
    DeviceArray<float> x{ stream, Layout::rows(atoms, 3) }, f{ stream, x.layout() },
            meshF{ stream, x.layout() };
    DeviceArray<float> xyzq{ stream, Layout::rows(slots, 4) },
            gridF{ stream, Layout::rows(slots, 3) };
    IndexMap toGrid{ stream }, toAtoms{ stream };
};

Timer plusMicroseconds(const Timer& timer, double microseconds)
{
    return [=] { return timer() + 1e-6 * microseconds; };
}

void compareGather(const Compare& compare, ResidentEngine& e)
{
    PreparedTransfer gather = e.gather();
    compare(e.deviceTimer([&] { gather.run(); }),
            { { "hand-written kernel", 1, e.deviceTimer([&] { e.gatherByHand(); }) } });
}

void compareSum(const Compare& compare, ResidentEngine& e)
{
    PreparedTransfer sum = prepareCopy(e.stream, e.gridF, e.f, e.sumOptions());
    compare(e.deviceTimer([&] { sum.run(); }),
            { { "hand-written kernel", 1, e.deviceTimer([&] { e.sumByHand(); }) } });
}

void compareAll(const Compare& compare, ResidentEngine& e)
{
    PreparedTransfer gather = e.gather();
    PreparedTransfer sum = prepareCopy(e.stream, e.gridF, e.f, e.sumOptions().clearSource());
    const auto byHand = [&]
    {
        e.gatherByHand();
        e.sumByHand();
        cudaMemsetAsync(e.gridF.data(), 0, 12 * e.slots, e.stream.native());
    };
    compare(e.deviceTimer([&] { gather.run(), sum.run(); }),
            { { "two kernels, memset", 1.3, e.deviceTimer(byHand) } });
}

void compareHostTime(const Compare& compare, ResidentEngine& e)
{
    PreparedTransfer sum = prepareCopy(e.stream, e.gridF, e.f, e.sumOptions());
    compare(e.hostTimer([&] { sum.run(); }),
            { { "bare launch + 0.3 us", 1,
                plusMicroseconds(e.hostTimer([&] { e.sumByHand(); }), 0.3) },
              { "our one-shot copy", 0,
                e.hostTimer([&] { copy(e.stream, e.gridF, e.f, e.sumOptions()); }) } });
}

void compareHostMap(const Compare& compare, ResidentEngine& e)
{
    const auto untilDone = [&](const std::function<void()>& work)
    { return wallTimer([&, work] { work(), cudaStreamSynchronize(e.stream.native()); }); };
    const std::vector<int>& indices = e.order.atomOfSlot;
    const auto plainUpload = [&]
    {
        cudaMemcpyAsync(e.atomOfSlot.data(), indices.data(), 4 * e.slots, cudaMemcpyHostToDevice,
                        e.stream.native());
    };
    compare(untilDone([&] { e.toGrid.assign(e.stream, indices, e.atoms); }),
            { { "plain upload", 1 / 1.5, untilDone(plainUpload) } });
}

void compareHostMapOnOneThread(const Compare& compare, ResidentEngine& e)
{
    const ThreadCount threads(1);
    compareHostMap(compare, e);
}

template<bool Borrows>
void compareDeviceMap(const Compare& compare, ResidentEngine& e)
{
    const auto take = [&]
    {
        Borrows ? e.toGrid.borrow(e.stream, e.atomOfSlot, e.atoms)
                : e.toGrid.assign(e.stream, e.atomOfSlot, e.atoms);
    };
    const Timer read = timerOn(e.stream, [&]
                               { readIndices(e.stream.native(), e.atomOfSlot.data(), e.slots); });
    compare(Borrows ? wallTimer(take) : timerOn(e.stream, take),
            { { "one read + 2 us", 1, plusMicroseconds(read, 2) } });
}

void addComparisons()
{
    const auto add =
            [](const std::string& name, Index atoms, void (*body)(const Compare&, ResidentEngine&))
    {
        addComparison("gpu/" + name + "/" + std::to_string(atoms),
                      [=](const Compare& compare)
                      {
                          ResidentEngine engine(atoms);
                          body(compare, engine);
                      });
    };
    if (!haveGpu())
    {
        return;
    }
    for (const Index atoms : { 3000, 24000, 190000, 1000000 })
    {
        add("resident/gather into xyzq", atoms, compareGather);
        add("resident/gathered plus mesh force", atoms, compareSum);
        add("resident/both, and clearing", atoms, compareAll);
        add("map/from the host", atoms, compareHostMap);
        add("map/from the host/1 thread", atoms, compareHostMapOnOneThread);
        add("map/from the device", atoms, compareDeviceMap<false>);
        add("map/borrowed", atoms, compareDeviceMap<true>);
    }
    add("resident/host's time", 3000, compareHostTime);
}

const BenchmarkSuite c_suite(addComparisons);

} // namespace
} // namespace gmx::prim::test
