/*! \internal \file
 * \brief Times an operation beside its peers, in one run, against a goal.
 *
 * A benchmark file registers its comparisons from a static BenchmarkSuite. The program that links
 * this takes Google Benchmark's options and `--seed=N`, and prints one row per peer, worst first.
 */
#ifndef MDPRIM_TESTUTILS_COMPARISON_H
#define MDPRIM_TESTUTILS_COMPARISON_H

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "gromacs/gpu_utils/stream.h"

namespace gmx::prim::test
{

//! Takes one sample, and returns the seconds per call.
using Timer = std::function<double()>;

//! Times calls of \p work, back to back, on the host's clock.
Timer wallTimer(std::function<void()> work);

//! Times single calls of \p work on the host's clock, each after an untimed \p prepare.
Timer wallTimer(std::function<void()> prepare, std::function<void()> work);

//! Times calls of \p work, back to back, between two events on \p stream. Needs a CUDA build.
Timer streamTimer(CUstream_st* stream, std::function<void()> work);

//! Times calls of \p work, back to back, with the one of those two that suits \p stream.
Timer timerOn(const Stream& stream, std::function<void()> work);

//! Another implementation of the same work, or its physical limit.
struct Peer
{
    std::string name;
    //! The least acceptable ratio of its time to ours, or 0 where there is no goal.
    double goal;
    Timer timer;
};

//! Samples ours and the peers in turn, and reports their medians. A comparison calls it once.
using Compare = std::function<void(const Timer& ours, const std::vector<Peer>& peers)>;

//! Registers a comparison. \p body runs only if \p name passes the filter, so it owns the data.
void addComparison(const std::string& name, std::function<void(const Compare&)> body);

//! Returns the command line's seed, from which benchmarks draw their sizes and data.
std::uint64_t benchmarkSeed();

//! Returns a size within 10% above \p nominal, drawn from the seed. Seed 0 gives \p nominal.
std::int64_t drawnSize(std::int64_t nominal);

//! Returns whether this program can run CUDA kernels here.
bool haveGpu();

//! Has a function that adds comparisons called once the command line is read.
struct BenchmarkSuite
{
    explicit BenchmarkSuite(void (*addComparisons)()) noexcept;
};

} // namespace gmx::prim::test

#endif
