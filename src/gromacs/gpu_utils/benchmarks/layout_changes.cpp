// Copies within one device, beside a plain copy of as many bytes.
#include <cmath>
#include <cstring>
#include <string>

#include "gromacs/gpu_utils/benchmarks/workload.h"
#include "gromacs/gpu_utils/transfer.h"

#ifdef MDPRIM_HAVE_CUDA
#    include <cublas_v2.h>

#    include "gromacs/gpu_utils/benchmarks/peers.h"
#endif

namespace gmx::prim::test
{
namespace
{

struct NamedLayout
{
    std::string name;
    Layout layout;
};

//! Copies with the GPU's own copy, or with memcpy on every thread.
void plainCopy([[maybe_unused]] const Stream& stream, char* to, const char* from, Index bytes)
{
#ifdef MDPRIM_HAVE_CUDA
    if (stream.device().isGpu())
    {
        cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream.native());
        return;
    }
#endif
    onShares(bytes,
             [&](Index begin, Index end) { std::memcpy(to + begin, from + begin, end - begin); });
}

template<typename From, typename To>
void compareLayouts(const Compare& compare, Device device, const Layout& fromLayout,
                    const Layout& toLayout)
{
    const Stream stream(device);
    DeviceArray<From> from(stream, fromLayout);
    DeviceArray<To> to(stream, toLayout);
    from.fill(stream, From{ 1 } / 3);

    // Memory moves in whole lines, so padding counts, and a lane that is kept has to be read too.
    const Index written = toLayout.storageSize() * Index{ sizeof(To) };
    const bool keepsLane = toLayout.paddedExtent(1) > toLayout.extent(1);
    const Index bytes =
            (fromLayout.storageSize() * Index{ sizeof(From) } + written * (keepsLane ? 2 : 1)) / 2;
    DeviceArray<char> plainFrom(stream, bytes);
    DeviceArray<char> plainTo(stream, bytes);
    plainFrom.fill(stream, 0x5A);
    const double goal = from.size() < 10000000 || !std::is_floating_point_v<To> ? 0
                        : device.isGpu()                                        ? 0.9
                                                                                : 0.8;
    compare(timerOn(stream, [&] { copy(stream, from.view(), to.view()); }),
            { { device.isGpu() ? "plain copy" : "memcpy", goal,
                timerOn(stream,
                        [&] { plainCopy(stream, plainTo.data(), plainFrom.data(), bytes); }) } });
}

void compareGather(const Compare& compare, Device device, Index atoms, bool isShuffled)
{
    const Stream stream(device);
    const std::vector<int> order = atomOrder(atoms, isShuffled);
    const IndexMap map(stream, order, atoms);
    DeviceArray<float> from(stream, Layout::rows(atoms, 3));
    DeviceArray<float> to(stream, Layout::rows(atoms, 3));
    DeviceArray<int> indices(stream, atoms);
    upload(stream, viewOf(order), indices.view());
    const auto byHand = [&, source = from.data(), target = to.data()]
    {
#ifdef MDPRIM_HAVE_CUDA
        if (device.isGpu())
        {
            gatherRows(stream.native(), source, indices.data(), target, atoms);
            return;
        }
#endif
        onShares(atoms,
                 [&](Index begin, Index end)
                 {
                     for (Index i = begin; i < end; ++i)
                     {
                         if (const Index atom = order[i]; atom >= 0)
                         {
                             std::memcpy(target + 3 * i, source + 3 * atom, 3 * sizeof(float));
                         }
                     }
                 });
    };
    compare(timerOn(stream,
                    [&] { copy(stream, from.view(), to.view(), TransferOptions().gather(map)); }),
            { { "hand-written loop", 0, timerOn(stream, byHand) } });
}

void compareFourthLane(const Compare& compare, Device device, Index atoms)
{
    const Stream stream(device);
    DeviceArray<float> x(stream, Layout::rows(atoms, 3));
    DeviceArray<float> q(stream, atoms);
    DeviceArray<float> xq(stream, Layout::rows(atoms, 4));
    DeviceArray<char> plainFrom(stream, 16 * atoms);
    DeviceArray<char> plainTo(stream, 16 * atoms);
    compare(timerOn(stream, [&]
                    { copy(stream, x.view(), xq.view(), TransferOptions().fourthLane(q.view())); }),
            { { "plain copy", 0,
                timerOn(stream, [&]
                        { plainCopy(stream, plainTo.data(), plainFrom.data(), 16 * atoms); }) } });
}

void compareFill(const Compare& compare, Device device, Index atoms)
{
    const Stream stream(device);
    DeviceArray<std::array<float, 3>> array(stream, atoms);
    const auto plainFill = [&, data = reinterpret_cast<char*>(array.data())]
    {
#ifdef MDPRIM_HAVE_CUDA
        if (device.isGpu())
        {
            cudaMemsetAsync(data, 1, 12 * atoms, stream.native());
            return;
        }
#endif
        onShares(12 * atoms,
                 [&](Index begin, Index end) { std::memset(data + begin, 1, end - begin); });
    };
    compare(timerOn(stream, [&] { array.fill(stream, { 1, 2, 3 }); }),
            { { "memset", 0, timerOn(stream, plainFill) },
              { "our clear", 0, timerOn(stream, [&] { array.clear(stream); }) } });
}

#ifdef MDPRIM_HAVE_CUDA
void compareWithGeam(const Compare& compare)
{
    const Stream stream(Device::gpu());
    const auto n = static_cast<int>(drawnSize(10000000));
    DeviceArray<float> from(stream, Layout::rows(n, 3));
    DeviceArray<float> to(stream, Layout::planes(n, 3));
    from.fill(stream, 0.3F);
    cublasHandle_t handle = nullptr;
    cublasCreate(&handle);
    cublasSetStream(handle, stream.native());
    const float one = 1;
    const float zero = 0;
    const auto geam = [&]
    {
        cublasSgeam(handle, CUBLAS_OP_T, CUBLAS_OP_N, n, 3, &one, from.data(), 3, &zero, to.data(),
                    n, to.data(), n);
    };
    compare(timerOn(stream, [&] { copy(stream, from.view(), to.view()); }),
            { { "cublasSgeam", 10, timerOn(stream, geam) } });
    cublasDestroy(handle);
}
#endif

std::vector<NamedLayout> atomLayouts(Index atoms)
{
    return { { "rows", Layout::rows(atoms, 3) },
             { "xyzq", Layout::rows(atoms, 3, 4) },
             { "planes", Layout::planes(atoms, 3) },
             { "packs4", Layout::packs(atoms, 3, 4) },
             { "packs8", Layout::packs(atoms, 3, 8) } };
}

void addComparisonsOn(Device device)
{
    const std::string prefix = device.isGpu() ? "gpu/copy/" : "cpu/copy/";
    const auto add =
            [&](const std::string& types, auto body, const NamedLayout& from, const NamedLayout& to)
    {
        addComparison(prefix + types + from.name + " to " + to.name + "/"
                              + std::to_string(from.layout.size()),
                      [=](const Compare& c) { body(c, device, from.layout, to.layout); });
    };
    const std::vector<NamedLayout> large = atomLayouts(drawnSize(10000000));
    for (const NamedLayout& from : large)
    {
        for (const NamedLayout& to : large)
        {
            add("", compareLayouts<float, float>, from, to);
        }
    }
    add("narrowing ", compareLayouts<double, float>, large[0], large[2]);
    add("widening ", compareLayouts<float, double>, large[2], large[0]);
    add("double-single ", compareLayouts<double, DoubleSingle>, large[0], large[2]);
    add("integer ", compareLayouts<std::int64_t, int>, large[0], large[2]);
    add("double ", compareLayouts<double, double>, large[0], large[2]);
    add("", compareLayouts<float, float>, { "rows of 6", Layout::rows(drawnSize(5000000), 6) },
        { "planes", Layout::planes(drawnSize(5000000), 6) });
    add("", compareLayouts<float, float>, { "matrix", Layout::rows(drawnSize(5000), 6000) },
        { "transpose", Layout::planes(drawnSize(5000), 6000) });

    const Index nx = drawnSize(300);
    const char* const orders[] = { "xyz", "xzy", "yxz", "yzx", "zxy", "zyx" };
    for (int order = 1; order < 6; ++order)
    {
        add("", compareLayouts<float, float>, { orders[0], Layout::grid(nx, 320, 312) },
            { orders[order], Layout::grid(nx, 320, 312, static_cast<AxisOrder>(order)) });
    }
    for (const Index atoms : { 1, 1000, 100000, 1000000 })
    {
        const std::vector<NamedLayout> small = atomLayouts(drawnSize(atoms));
        add("", compareLayouts<float, float>, small[0], small[2]);
    }
    for (const Index atoms : { 100000, 10000000 })
    {
        addComparison(prefix + "rows and charges to xyzq/" + std::to_string(atoms),
                      [=](const Compare& c) { compareFourthLane(c, device, drawnSize(atoms)); });
        addComparison(prefix + "fill vectors/" + std::to_string(atoms),
                      [=](const Compare& c) { compareFill(c, device, drawnSize(atoms)); });
        for (const bool isShuffled : { false, true })
        {
            addComparison(prefix + (isShuffled ? "shuffled" : "sorted") + " gather/"
                                  + std::to_string(atoms),
                          [=](const Compare& c)
                          { compareGather(c, device, drawnSize(atoms), isShuffled); });
        }
    }
}

void addComparisons()
{
    addComparisonsOn(Device::cpu());
#ifdef MDPRIM_HAVE_CUDA
    if (haveGpu())
    {
        addComparisonsOn(Device::gpu());
        addComparison("gpu/copy/rows to planes, beside cuBLAS", compareWithGeam);
    }
#endif
}

const BenchmarkSuite c_suite(addComparisons);

} // namespace
} // namespace gmx::prim::test
