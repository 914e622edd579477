#include <vector>

#include "gromacs/gpu_utils/transfer.h"
#include "gromacs/reduction/benchmarks/gpu_peers.h"
#include "gromacs/reduction/reduce.h"
#include "gromacs/reduction/sum.h"

namespace gmx::prim::test
{
namespace
{

__global__ void emptyKernel() {}

//! Registers a comparison whose \p body gets a stream, a size drawn near \p nominal, and Compare.
template<typename T>
void onGpu(const std::string& work, Index nominal,
           const std::function<void(const Stream&, Index, const Compare&)>& body)
{
    const Index count = drawnSize(nominal);
    addComparison(nameOf<T>("gpu/" + work, count),
                  [=](const Compare& compare) { body(Stream(Device::gpu()), count, compare); });
}

template<typename T>
Timer sumTimer(const Stream& stream, const View<T>& values, DeviceArray<T>& result)
{
    return streamTimer(stream.native(),
                       [stream, values, to = result.view()] { sum(stream, values, to); });
}

template<typename T>
void addPlainSum(Index nominal)
{
    onGpu<T>(
            "sum", nominal,
            [nominal](const Stream& stream, Index count, const Compare& compare)
            {
                auto array = drawnValues<T>(stream, count + 3);
                const View<T> values =
                        array.view().slice(static_cast<Index>(benchmarkSeed() % 4), count);
                DeviceArray<T> result(stream, 1);
                const double goal = nominal <= 300000 ? 1.3 : (nominal >= 30000000 ? 0.95 : 0);
                std::vector<Peer> peers = { { "CUB", goal, cubSum(stream, values.data(), count) } };
                if (const Timer timer = cubReproducibleSum(stream, values.data(), count);
                    timer && nominal >= 3000000)
                {
                    peers.push_back({ "CUB reproducible",
                                      nominal == 30000000
                                              ? 1.4
                                              : (nominal == 3000000 && sizeof(T) == 8 ? 3 : 0),
                                      timer });
                }
                if (nominal < 100)
                {
                    peers.push_back(
                            { "bare launch", 0,
                              streamTimer(stream.native(),
                                          [&] { emptyKernel<<<1, 32, 0, stream.native()>>>(); }) });
                }
                compare(sumTimer(stream, values, result), peers);
            });
}

template<typename T>
void addOtherSums(Index nominal)
{
    onGpu<T>("compensated", nominal,
             [nominal](const Stream& stream, Index count, const Compare& compare)
             {
                 const auto values = drawnValues<T>(stream, count);
                 DeviceArray<DoubleWord<T>> result(stream, 1);
                 compare(streamTimer(stream.native(),
                                     [&] { compensatedSum(stream, values.view(), result.view()); }),
                         { { "CUB", nominal <= 300000 ? 2.0 : 0,
                             cubSum(stream, values.data(), count) } });
             });
    onGpu<T>("sum-200-binades", nominal,
             [](const Stream& stream, Index count, const Compare& compare)
             {
                 auto wide = drawnValues<T>(stream, count, 200);
                 auto narrow = drawnValues<T>(stream, count);
                 DeviceArray<T> result(stream, 1);
                 compare(sumTimer(stream, wide.view(), result),
                         { { "narrow data", 1.0 / 3, sumTimer(stream, narrow.view(), result) } });
             });
    onGpu<T>("components", nominal,
             [](const Stream& stream, Index count, const Compare& compare)
             {
                 auto values = drawnValues<T>(stream, count);
                 const View<T> rows(values.data(), Layout::rows(count / 3, 3), stream.device());
                 DeviceArray<T> results(stream, 3);
                 compare(streamTimer(stream.native(),
                                     [&] { sumComponents(stream, rows, results.view()); }),
                         { { "CUB, total only", 0, cubSum(stream, values.data(), count) } });
             });
}

template<typename T>
void addMotion(Index nominal)
{
    onGpu<T>("kinetic-and-momentum", nominal,
             [](const Stream& stream, Index atoms, const Compare& compare)
             {
                 const auto values = drawnValues<T>(stream, 4 * atoms);
                 const MotionTerms<T> terms(values.data(), atoms);
                 DeviceArray<T> results(stream, 9);
                 compare(streamTimer(stream.native(),
                                     [&] { reduce(stream, atoms, terms, results.view()); }),
                         { { "CUB per quantity", 3, cubCallPerQuantity(stream, terms, atoms) },
                           { "CUB fused", 0.6, cubFusedSum(stream, terms, atoms) } });
             });
}

template<typename T>
void addSums()
{
    for (const Index count : { 10, 30000, 300000, 3000000, 30000000, 300000000 })
    {
        addPlainSum<T>(count);
    }
    for (const Index count : { 30000, 300000, 30000000 })
    {
        addOtherSums<T>(count);
    }
    for (const Index atoms : { 100000, 1000000, 10000000 })
    {
        addMotion<T>(atoms);
    }
}

template<typename T>
struct ValueAt
{
    const T* values;

    MDPRIM_HOST_DEVICE T operator()(Index i) const { return values[i]; }
    MDPRIM_HOST_DEVICE T operator()(Index /*segment*/, Index i) const { return values[i]; }
};

void addSegments(int length)
{
    onGpu<double>("segments-of-" + std::to_string(length), 10000000,
                  [length](const Stream& stream, Index count, const Compare& compare)
                  {
                      const auto values = drawnValues<double>(stream, count);
                      std::vector<int> offsets;
                      for (int offset = 0; offset <= count; offset += length)
                      {
                          offsets.push_back(offset);
                      }
                      const Segments segments = Segments::fromOffsets(stream, viewOf(offsets));
                      DeviceArray<int> cubOffsets(stream, segments.count() + 1);
                      upload(stream, viewOf(offsets), cubOffsets.view());
                      DeviceArray<double> results(stream, segments.count());
                      compare(streamTimer(stream.native(),
                                          [&]
                                          {
                                              reduce(stream, segments,
                                                     ValueAt<double>{ values.data() },
                                                     results.view());
                                          }),
                              { { "CUB", 0,
                                  cubSegmentedSum(stream, values.data(), cubOffsets.data(),
                                                  segments.count()) } });
                  });
}

void addMaximum(Index nominal)
{
    onGpu<float>("maximum", nominal,
                 [](const Stream& stream, Index count, const Compare& compare)
                 {
                     const auto values = drawnValues<float>(stream, count);
                     DeviceArray<Indexed<float>> result(stream, 1);
                     compare(streamTimer(stream.native(),
                                         [&]
                                         {
                                             reduce(stream, count, Maximum<float>(),
                                                    ValueAt<float>{ values.data() }, result.view());
                                         }),
                             { { "CUB", 0, cubArgMax(stream, values.data(), count) } });
                 });
}

void addComparisons()
{
    if (!haveGpu())
    {
        return;
    }
    addSums<float>();
    addSums<double>();
    for (const int length : { 3, 100, 400, 2000, 1000000 })
    {
        addSegments(length);
    }
    addMaximum(300000);
    addMaximum(30000000);
}

const BenchmarkSuite c_suite(addComparisons);

} // namespace
} // namespace gmx::prim::test
