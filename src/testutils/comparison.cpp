#include "testutils/comparison.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <limits>
#include <memory>
#include <random>
#include <stdexcept>
#include <string_view>

#include <benchmark/benchmark.h>

#ifdef MDPRIM_HAVE_CUDA
#    include <cuda_runtime_api.h>
#endif

namespace gmx::prim::test
{
namespace
{

//! A sample of back-to-back calls lasts this long, which hides the clock's own cost.
constexpr double c_sampleSeconds = 5e-4;
//! Each contender gets turns of this length, so that it runs warm and drift hits all alike.
constexpr double c_turnSeconds = 4e-3;
constexpr int c_turns = 5;

struct Row
{
    std::string name, peer;
    double ourSeconds, peerSeconds, goal;

    double ratio() const { return peerSeconds / ourSeconds; }
    double margin() const { return goal > 0 ? ratio() / goal : std::numeric_limits<double>::max(); }
};

struct Run
{
    std::vector<void (*)()> suites;
    std::vector<Row> rows;
    std::uint64_t seed = 0;
};

Run& run()
{
    static Run instance;
    return instance;
}

double now()
{
    const auto time = std::chrono::steady_clock::now().time_since_epoch();
    return std::chrono::duration<double>(time).count();
}

//! Makes a timer that asks \p timeCalls for as many calls as fill a sample.
Timer repeating(std::function<double(int)> timeCalls)
{
    return [timeCalls = std::move(timeCalls), calls = 1]() mutable
    {
        const double seconds = timeCalls(calls) / calls;
        calls = static_cast<int>(std::clamp(c_sampleSeconds / seconds, 2.0, 1e5));
        return seconds;
    };
}

std::vector<double> medianSeconds(const std::vector<Timer>& timers)
{
    std::vector<std::vector<double>> samples(timers.size());
    for (int turn = 0; turn < c_turns; ++turn)
    {
        for (std::size_t i = 0; i < timers.size(); ++i)
        {
            timers[i](); // The caches hold the previous contender's data.
            const double end = now() + c_turnSeconds;
            do
            {
                samples[i].push_back(timers[i]());
            } while (now() < end);
        }
    }
    std::vector<double> medians;
    for (std::vector<double>& times : samples)
    {
        std::sort(times.begin(), times.end());
        medians.push_back(times[times.size() / 2]);
    }
    return medians;
}

void measure(benchmark::State& state, const std::string& name, const Timer& ours,
             const std::vector<Peer>& peers)
{
    std::vector<Timer> timers = { ours };
    for (const Peer& peer : peers)
    {
        timers.push_back(peer.timer);
    }
    std::vector<double> seconds;
    while (state.KeepRunning())
    {
        seconds = medianSeconds(timers);
        state.SetIterationTime(seconds[0]);
    }
    for (std::size_t i = 0; i < peers.size(); ++i)
    {
        run().rows.push_back({ name, peers[i].name, seconds[0], seconds[i + 1], peers[i].goal });
        state.counters["peer:" + peers[i].name] = 1e6 * seconds[i + 1];
        state.counters["goal:" + peers[i].name] = peers[i].goal;
    }
}

//! Prints the rows as one table when the run ends.
class TableReporter : public benchmark::BenchmarkReporter
{
public:
    bool ReportContext(const Context& /*context*/) override { return true; }
    void ReportRuns(const std::vector<Run>& /*runs*/) override {}
    void Finalize() override
    {
        std::vector<Row>& rows = run().rows;
        std::stable_sort(rows.begin(), rows.end(),
                         [](const Row& a, const Row& b) { return a.margin() < b.margin(); });
        std::printf("%-52s %10s  %-24s %10s %6s %5s\n", "work", "us", "peer", "us", "ratio",
                    "goal");
        for (const Row& row : rows)
        {
            std::printf("%-52s %10.3f  %-24s %10.3f %6.2f", row.name.c_str(), 1e6 * row.ourSeconds,
                        row.peer.c_str(), 1e6 * row.peerSeconds, row.ratio());
            if (row.goal > 0)
            {
                std::printf(" %5.2f%s", row.goal, row.margin() < 1 ? " MISSED" : "");
            }
            std::printf("\n");
        }
    }
};

} // namespace

Timer wallTimer(std::function<void()> work)
{
    return repeating(
            [work = std::move(work)](int calls)
            {
                const double start = now();
                for (int call = 0; call < calls; ++call)
                {
                    work();
                }
                return now() - start;
            });
}

Timer wallTimer(std::function<void()> prepare, std::function<void()> work)
{
    return [prepare = std::move(prepare), work = std::move(work)]
    {
        prepare();
        const double start = now();
        work();
        return now() - start;
    };
}

#ifdef MDPRIM_HAVE_CUDA
Timer streamTimer(CUstream_st* stream, std::function<void()> work)
{
    const auto makeEvent = []
    {
        cudaEvent_t event = nullptr;
        cudaEventCreate(&event);
        return std::shared_ptr<CUevent_st>(event, cudaEventDestroy);
    };
    return repeating(
            [stream, work = std::move(work), start = makeEvent(), stop = makeEvent()](int calls)
            {
                work(); // Keeps the stream busy while the first timed call is issued.
                cudaEventRecord(start.get(), stream);
                for (int call = 0; call < calls; ++call)
                {
                    work();
                }
                cudaEventRecord(stop.get(), stream);
                cudaEventSynchronize(stop.get());
                float milliseconds = 0;
                cudaEventElapsedTime(&milliseconds, start.get(), stop.get());
                if (const cudaError_t error = cudaGetLastError(); error != cudaSuccess)
                {
                    throw std::runtime_error(cudaGetErrorString(error));
                }
                return 1e-3 * milliseconds;
            });
}
#endif

Timer timerOn([[maybe_unused]] const Stream& stream, std::function<void()> work)
{
#ifdef MDPRIM_HAVE_CUDA
    if (stream.device().isGpu())
    {
        return streamTimer(stream.native(), std::move(work));
    }
#endif
    return wallTimer(std::move(work));
}

bool haveGpu()
{
#ifdef MDPRIM_HAVE_CUDA
    int count = 0;
    return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
#else
    return false;
#endif
}

void addComparison(const std::string& name, std::function<void(const Compare&)> body)
{
    benchmark::RegisterBenchmark(name.c_str(),
                                 [name, body = std::move(body)](benchmark::State& state)
                                 {
                                     body([&](const Timer& ours, const std::vector<Peer>& peers)
                                          { measure(state, name, ours, peers); });
                                 })
            ->Iterations(1)
            ->UseManualTime()
            ->Unit(benchmark::kMicrosecond);
}

std::uint64_t benchmarkSeed()
{
    return run().seed;
}

std::int64_t drawnSize(std::int64_t nominal)
{
    std::mt19937_64 random(run().seed + static_cast<std::uint64_t>(nominal));
    const std::int64_t spread = run().seed == 0 ? 0 : nominal / 10;
    return nominal + std::uniform_int_distribution<std::int64_t>(0, spread)(random);
}

BenchmarkSuite::BenchmarkSuite(void (*addComparisons)()) noexcept
{
    run().suites.push_back(addComparisons);
}

} // namespace gmx::prim::test

int main(int argc, char** argv)
{
    using namespace gmx::prim::test;
    benchmark::Initialize(&argc, argv);
    constexpr std::string_view c_seedOption = "--seed=";
    for (int i = 1; i < argc; ++i)
    {
        if (std::string_view(argv[i]).substr(0, c_seedOption.size()) != c_seedOption)
        {
            std::fprintf(stderr, "unknown option %s\n", argv[i]);
            return 2;
        }
        run().seed = std::stoull(argv[i] + c_seedOption.size());
    }
    for (const auto addComparisons : run().suites)
    {
        addComparisons();
    }
    benchmark::AddCustomContext("device", gmx::prim::Device::best().describe());
    TableReporter reporter;
    benchmark::RunSpecifiedBenchmarks(&reporter);
    benchmark::Shutdown();
}
