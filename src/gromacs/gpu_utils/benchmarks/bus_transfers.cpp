// Uploads and downloads, in wall time until complete, with the host array rewritten before each.
#include <memory>
#include <string>

#include <cuda_runtime_api.h>

#include "gromacs/gpu_utils/benchmarks/peers.h"
#include "gromacs/gpu_utils/benchmarks/workload.h"
#include "gromacs/gpu_utils/pinned_vector.h"
#include "gromacs/gpu_utils/transfer.h"

namespace gmx::prim::test
{
namespace
{

MDPRIM_PEER_LOOP void nudge(double* x, Index begin, Index end)
{
    for (Index i = begin; i < end; ++i)
    {
        x[i] += 1e-3;
    }
}

MDPRIM_PEER_LOOP void castToPitch(const double* rows, float* to, Index atomStep,
                                  Index componentStep, Index begin, Index end)
{
    if (atomStep == 1)
    {
#pragma omp simd
        for (Index i = begin; i < end; ++i)
        {
            to[i] = static_cast<float>(rows[3 * i]);
            to[componentStep + i] = static_cast<float>(rows[3 * i + 1]);
            to[2 * componentStep + i] = static_cast<float>(rows[3 * i + 2]);
        }
        return;
    }
    for (Index i = begin; i < end; ++i)
    {
        to[4 * i] = static_cast<float>(rows[3 * i]);
        to[4 * i + 1] = static_cast<float>(rows[3 * i + 1]);
        to[4 * i + 2] = static_cast<float>(rows[3 * i + 2]);
    }
}

MDPRIM_PEER_LOOP void addRows(const float* from, double* to, Index begin, Index end)
{
    for (Index i = begin; i < end; ++i)
    {
        to[i] += from[i];
    }
}

MDPRIM_PEER_LOOP void readAll(const double* x, Index begin, Index end)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum) simdlen(32)
    for (Index i = begin; i < end; ++i)
    {
        sum += x[i];
    }
    [[maybe_unused]] const volatile double kept = sum;
}

//! An engine's double xyz rows, and what its hand-written transfers need.
class Engine
{
public:
    Engine(Index atomCount, bool isPinned, bool isThreaded) :
        atoms(atomCount), threads_(isThreaded ? 0 : 1), ordinary_(isPinned ? 0 : 3 * atoms, 1.0)
    {
        x = isPinned ? pinned<double>(3 * atoms) : ordinary_.data();
        staging = pinned<float>(4 * atoms);
    }

    View<double> rows() const { return viewOf(x, Layout::rows(atoms, 3)); }

    //! Times \p work until the stream is idle, after the engine's threads have moved the atoms.
    Timer timer(const std::function<void()>& work) const
    {
        return hostTimer(
                [this, work]
                {
                    work();
                    cudaStreamSynchronize(stream.native());
                });
    }

    //! Times \p work, which itself waits until its data is there.
    Timer hostTimer(const std::function<void()>& work) const
    {
        return wallTimer(
                [this]
                { onShares(3 * atoms, [&](Index begin, Index end) { nudge(x, begin, end); }); },
                work);
    }

    template<typename T>
    void rawCopy(T* to, const T* from, Index count) const
    {
        cudaMemcpyAsync(to, from, count * sizeof(T), cudaMemcpyDefault, stream.native());
    }

    const Stream stream{ Device::gpu() };
    const Index atoms;
    double* x;
    float* staging;

private:
    template<typename T>
    T* pinned(Index count)
    {
        void* memory = nullptr;
        cudaMallocHost(&memory, count * sizeof(T));
        allocations_.emplace_back(memory, cudaFreeHost);
        return std::fill_n(static_cast<T*>(memory), count, T{ 1 }) - count;
    }

    ThreadCount threads_;
    std::vector<double> ordinary_;
    std::vector<std::shared_ptr<void>> allocations_;
};

struct Setting
{
    Index atoms;
    bool isPinned;
    bool isThreaded;

    std::string name(const std::string& work) const
    {
        return "gpu/" + work + (isPinned ? "/pinned" : "") + (isThreaded ? "/" : "/1 thread/")
               + std::to_string(atoms);
    }
    //! Small arrays, and any on one thread, must not lose to any peer.
    double goal(double threadedGoal) const
    {
        return isThreaded && atoms > 30000 ? threadedGoal : 1;
    }
};

void compareUpload(const Compare& compare, const Setting& setting, bool toPlanes)
{
    const Engine engine(drawnSize(setting.atoms), setting.isPinned, setting.isThreaded);
    const Index n = engine.atoms;
    DeviceArray<float> array(engine.stream,
                             toPlanes ? Layout::planes(n, 3) : Layout::rows(n, 3, 4));
    DeviceArray<double> raw(engine.stream, 3 * n);

    const Timer ours = engine.timer([&] { upload(engine.stream, engine.rows(), array.view()); });
    const Timer rawThenKernel = engine.timer(
            [&]
            {
                engine.rawCopy(raw.data(), engine.x, 3 * n);
                (toPlanes ? narrowToPlanes : narrowToXyzq)(engine.stream.native(), raw.data(),
                                                           array.data(), n);
            });
    if (setting.isPinned)
    {
        compare(ours, { { "raw copy, kernel", setting.atoms == 1000000 ? setting.goal(1.4) : 1,
                          rawThenKernel } });
        return;
    }
    const Timer castThenCopy = engine.timer(
            [&]
            {
                onShares(n,
                         [&](Index begin, Index end)
                         {
                             castToPitch(engine.x, engine.staging, toPlanes ? 1 : 4, n, begin, end);
                         });
                engine.rawCopy(array.data(), engine.staging, array.layout().storageSize());
            });
    const Timer wire = engine.timer([&] { engine.rawCopy(array.data(), engine.staging, 3 * n); });
    const Timer read = engine.hostTimer(
            [&]
            { onShares(3 * n, [&](Index begin, Index end) { readAll(engine.x, begin, end); }); });
    compare(ours,
            { { "raw copy, kernel", setting.goal(setting.atoms >= 1000000 ? 5 : 1), rawThenKernel },
              { "cast, copy", setting.goal(2), castThenCopy },
              { "limit: wire or read", setting.isThreaded && setting.atoms > 30000 ? 1 / 1.3 : 0,
                [&] { return std::max(wire(), read()); } } });
}

void compareDownload(const Compare& compare, const Setting& setting)
{
    const Engine engine(drawnSize(setting.atoms), setting.isPinned, setting.isThreaded);
    const Index n = engine.atoms;
    DeviceArray<float> forces(engine.stream, Layout::rows(n, 3));
    forces.fill(engine.stream, 0.25F);
    const auto add = [&]
    {
        onShares(3 * n,
                 [&](Index begin, Index end) { addRows(engine.staging, engine.x, begin, end); });
    };
    const auto copyThenAdd = [&]
    {
        engine.rawCopy(engine.staging, forces.data(), 3 * n);
        cudaStreamSynchronize(engine.stream.native());
        add();
    };
    compare(engine.hostTimer(
                    [&]
                    {
                        download(engine.stream, forces.view(), engine.rows(),
                                 TransferOptions().add());
                    }),
            { { "copy, add", setting.goal(setting.atoms >= 1000000 ? 2 : 1),
                engine.hostTimer(copyThenAdd) },
              { "limit: add alone", 0, engine.hostTimer(add) },
              { "limit: wire", 0,
                engine.timer([&] { engine.rawCopy(engine.staging, forces.data(), 3 * n); }) } });
}

void comparePlain(const Compare& compare, const Setting& setting, bool isUp)
{
    const Engine engine(drawnSize(setting.atoms), setting.isPinned, setting.isThreaded);
    DeviceArray<double> array(engine.stream, engine.rows().layout());
    array.fill(engine.stream, 0.25);
    compare(engine.timer(
                    [&]
                    {
                        isUp ? upload(engine.stream, engine.rows(), array.view())
                             : download(engine.stream, array.view(), engine.rows());
                    }),
            { { "cudaMemcpy", setting.isPinned ? 0 : 3.0,
                engine.timer(
                        [&]
                        {
                            engine.rawCopy(isUp ? array.data() : engine.x,
                                           isUp ? engine.x : array.data(), array.size());
                        }) } });
}

void compareGather(const Compare& compare, const Setting& setting, bool isShuffled)
{
    const Engine engine(drawnSize(setting.atoms), false, true);
    const Index n = engine.atoms;
    const std::vector<int> order = atomOrder(n, isShuffled);
    const IndexMap map(engine.stream, order, n);
    DeviceArray<float> array(engine.stream, Layout::rows(n, 3));
    const auto gather = [&](Index begin, Index end)
    {
        for (Index i = begin; i < end; ++i)
        {
            const double* const row = engine.x + Index{ 3 } * order[i];
            std::transform(row, row + 3, engine.staging + 3 * i,
                           [](double value) { return static_cast<float>(value); });
        }
    };
    compare(engine.timer(
                    [&]
                    {
                        upload(engine.stream, engine.rows(), array.view(),
                               TransferOptions().gather(map));
                    }),
            { { "gather loop, copy", 0,
                engine.timer(
                        [&]
                        {
                            onShares(n, gather),
                                    engine.rawCopy(array.data(), engine.staging, 3 * n);
                        }) } });
}

void compareBatch(const Compare& compare)
{
    const Engine engine(drawnSize(4000), false, true);
    const Index part = engine.atoms / 4;
    DeviceArray<float> array(engine.stream, Layout::planes(engine.atoms, 3));
    std::vector<Transfer> batch;
    batch.reserve(4);
    for (Index i = 0; i < 4; ++i)
    {
        batch.emplace_back(array.view().slice(i * part, part), engine.rows().slice(i * part, part));
    }
    const auto oneByOne = [&]
    {
        for (const Transfer& transfer : batch)
        {
            download(engine.stream, { transfer });
        }
    };
    compare(engine.hostTimer([&] { download(engine.stream, batch); }),
            { { "our four calls", 0, engine.hostTimer(oneByOne) } });
}

//! Conversions that have no loop of their own, beside ones that have.
void compareUncommonPair(const Compare& compare, bool isUp)
{
    const Engine engine(drawnSize(1000000), false, true);
    const Layout layout = engine.rows().layout();
    DeviceArray<int> integers(engine.stream, layout);
    DeviceArray<float> floats(engine.stream, layout);
    DeviceArray<std::int64_t> units(engine.stream, layout);
    DeviceArray<double> doubles(engine.stream, layout);
    std::vector<float> sums(layout.size());
    const auto addDown = [&](const auto& from)
    { download(engine.stream, from, viewOf(sums.data(), layout), TransferOptions().add()); };
    compare(engine.timer(
                    [&]
                    {
                        isUp ? upload(engine.stream, engine.rows(), integers)
                             : addDown(fixedPoint(units, 0x1p32));
                    }),
            { { "our double to float", 0.5,
                engine.timer(
                        [&]
                        {
                            isUp ? upload(engine.stream, engine.rows(), floats) : addDown(doubles);
                        }) } });
}

void addComparisons()
{
    if (!haveGpu())
    {
        return;
    }
    for (const Index atoms : { 1000, 10000, 30000, 100000, 1000000, 10000000 })
    {
        for (const bool isThreaded : { true, false })
        {
            const Setting ordinary = { atoms, false, isThreaded };
            for (const Setting& setting : { ordinary, Setting{ atoms, true, isThreaded } })
            {
                addComparison(setting.name("upload to planes"),
                              [=](const Compare& c) { compareUpload(c, setting, true); });
            }
            addComparison(ordinary.name("download and add"),
                          [=](const Compare& c) { compareDownload(c, ordinary); });
        }
        const Setting setting = { atoms, false, true };
        if (atoms >= 100000)
        {
            addComparison(setting.name("upload to xyzq"),
                          [=](const Compare& c) { compareUpload(c, setting, false); });
        }
    }
    for (const bool choice : { false, true })
    {
        for (const Setting& setting :
             { Setting{ 420000, false, true }, Setting{ 5000000, false, true },
               Setting{ 420000, true, true } })
        {
            addComparison(setting.name(choice ? "upload unchanged" : "download unchanged"),
                          [=](const Compare& c) { comparePlain(c, setting, choice); });
        }
        for (const Setting& setting :
             { Setting{ 30000, false, true }, Setting{ 1000000, false, true } })
        {
            addComparison(
                    setting.name(choice ? "upload, shuffled gather" : "upload, sorted gather"),
                    [=](const Compare& c) { compareGather(c, setting, choice); });
        }
    }
    addComparison("gpu/upload double to int/1000000",
                  [](const Compare& c) { compareUncommonPair(c, true); });
    addComparison("gpu/download and add fixed point to float/1000000",
                  [](const Compare& c) { compareUncommonPair(c, false); });
    addComparison("gpu/download a batch of four/1000", compareBatch);
}

const BenchmarkSuite c_suite(addComparisons);

} // namespace
} // namespace gmx::prim::test
