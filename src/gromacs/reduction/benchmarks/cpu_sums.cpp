#include "gromacs/gpu_utils/cpu/threads.h"
#include "gromacs/reduction/benchmarks/cpu_peers.h"
#include "gromacs/reduction/benchmarks/workloads.h"
#include "gromacs/reduction/reduce.h"
#include "gromacs/reduction/sum.h"

namespace gmx::prim::test
{
namespace
{

template<typename T>
void keep(const T& value)
{
    asm volatile("" : : "r"(&value) : "memory");
}

enum class Threads
{
    One,
    All
};

//! Registers a comparison whose \p body gets a stream, a size drawn near \p nominal, and Compare.
template<typename T>
void onCpu(const std::string& work, Threads threads, Index nominal,
           const std::function<void(const Stream&, Index, const Compare&)>& body)
{
    const Index count = drawnSize(nominal);
    addComparison(nameOf<T>((threads == Threads::One ? "cpu1/" : "cpu/") + work, count),
                  [=](const Compare& compare)
                  {
                      const int all = omp_get_max_threads();
                      omp_set_num_threads(threads == Threads::One ? 1 : all);
                      body(Stream(Device::cpu()), count, compare);
                      omp_set_num_threads(all);
                  });
}

//! Times `work(first, count)` on an even share for each thread.
Timer sharedTimer(Index count, const std::function<void(Index, Index)>& work)
{
    return wallTimer(
            [=]
            {
                detail::onThreads(true,
                                  [&](int thread, int threads)
                                  {
                                      const detail::Share share =
                                              detail::shareOf(count, thread, threads, 64);
                                      work(share.first, share.count);
                                  });
            });
}

template<typename T>
Timer vectorisedTimer(const DeviceArray<T>& values)
{
    return sharedTimer(values.size(), [data = values.data()](Index first, Index count)
                       { keep(vectorisedSum(data + first, count)); });
}

template<typename T>
void addPlainSum(Threads threads, Index nominal)
{
    onCpu<T>("sum", threads, nominal,
             [=](const Stream& stream, Index count, const Compare& compare)
             {
                 const auto values = drawnValues<T>(stream, count);
                 std::vector<Peer> peers = { { "vectorised sum", nominal >= 30000000 ? 0.8 : 0,
                                               vectorisedTimer(values) } };
                 if (threads == Threads::One && nominal <= 100000)
                 {
                     peers.push_back(
                             { "ordered loop", nominal >= 1000 ? 2.0 : 0,
                               wallTimer([&] { keep(orderedSum(values.data(), count)); }) });
                 }
                 compare(wallTimer([&] { keep(sum(stream, values.view())); }), peers);
             });
}

template<typename T>
void addOtherSums(Threads threads, Index nominal)
{
    onCpu<T>("sum-200-binades", threads, nominal,
             [](const Stream& stream, Index count, const Compare& compare)
             {
                 const auto wide = drawnValues<T>(stream, count, 200);
                 const auto narrow = drawnValues<T>(stream, count);
                 compare(wallTimer([&] { keep(sum(stream, wide.view())); }),
                         { { "narrow data", 1.0 / 3,
                             wallTimer([&] { keep(sum(stream, narrow.view())); }) } });
             });
    onCpu<T>("components", threads, nominal,
             [](const Stream& stream, Index count, const Compare& compare)
             {
                 const auto values = drawnValues<T>(stream, count);
                 const auto vectors =
                         viewOf(reinterpret_cast<const Vec3<T>*>(values.data()), count / 3);
                 compare(wallTimer([&] { keep(sum(stream, vectors)); }),
                         { { "vectorised, total only", 0, vectorisedTimer(values) } });
             });
}

template<typename T>
void addMotion(Threads threads, Index nominal)
{
    onCpu<T>("kinetic-and-momentum", threads, nominal,
             [](const Stream& stream, Index atoms, const Compare& compare)
             {
                 const auto values = drawnValues<T>(stream, 4 * atoms);
                 const MotionTerms<T> terms(values.data(), atoms);
                 const auto plainLoop = [terms](Index first, Index count)
                 {
                     Quantities<T, 9> sums = {};
                     for (Index atom = first; atom < first + count; ++atom)
                     {
                         const Quantities<T, 9> own = terms(atom);
                         std::transform(own.values, own.values + 9, sums.values, sums.values,
                                        std::plus<>());
                     }
                     keep(Quantities<T, 9>(sums));
                 };
                 compare(wallTimer([&] { keep(reduce(stream, atoms, terms)); }),
                         { { "inexact loop", 0, sharedTimer(atoms, plainLoop) } });
             });
}

template<typename T>
void addSums()
{
    for (const Index count : { 10, 1000, 10000, 100000, 60000000 })
    {
        addPlainSum<T>(Threads::One, count);
    }
    for (const Index count : { 30000, 100000, 1000000, 100000000 })
    {
        addPlainSum<T>(Threads::All, count);
    }
    addOtherSums<T>(Threads::One, 30000);
    addOtherSums<T>(Threads::All, 30000000);
    addMotion<T>(Threads::All, 4);
    addMotion<T>(Threads::One, 10000);
    addMotion<T>(Threads::All, 1000000);
}

void addComparisons()
{
    addSums<float>();
    addSums<double>();
    onCpu<float>(
            "maximum", Threads::One, 100000,
            [](const Stream& stream, Index count, const Compare& compare)
            {
                const auto values = drawnValues<float>(stream, count);
                const float* const data = values.data();
                compare(wallTimer(
                                [&]
                                {
                                    keep(reduce(stream, count, Maximum<float>(),
                                                [data](Index i) { return data[i]; }));
                                }),
                        { { "std::max_element", 0,
                            wallTimer([&] { keep(std::max_element(data, data + count)); }) } });
            });
}

const BenchmarkSuite c_suite(addComparisons);

} // namespace
} // namespace gmx::prim::test
