// Run under mpirun on two or more ranks. Rank 0 runs the harness, and tells the others what to
// call.
#include "gromacs/reduction/mpi.h"

#include <cmath>
#include <cstdlib>
#include <functional>
#include <vector>

#include "testutils/comparison.h"

namespace gmx::prim::test
{
namespace
{

using Seven = Quantities<double, 7>;

ExactSum<Seven> sumsNear(double scale)
{
    ExactSum<Seven> sums;
    for (int i = 1; i < 1000; ++i)
    {
        const double term = scale * std::sin(i) / i;
        sums += Seven{ { term, -term, term * 3, term / 7, term * 1e-9, term * 1e6, 0 } };
    }
    return sums;
}

struct Work
{
    const char* name;
    double goal;
    std::function<void()> call;
    //! Its place in the list.
    int peer = 0;
    int calls = 300;
};

constexpr int c_many = 1000000;

//! Returns this rank's million doubles, of which every \p tinyEvery-th is 1e-40 on rank 0.
std::vector<double> manyDoubles(int tinyEvery)
{
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    std::vector<double> values(c_many);
    for (int i = 0; i < c_many; ++i)
    {
        values[i] = rank == 0 && (i + 1) % tinyEvery == 0 ? 1e-40 : std::sin(i + 0.5 * rank);
    }
    return values;
}

const std::vector<Work>& works()
{
    static const ExactSum<Seven> usual = sumsNear(1);
    static const ExactSum<Seven> tiny = sumsNear(1e-100);
    static const Seven plain = usual.value();
    static ExactSum<Seven> sums;
    static Seven doubles;
    static const std::vector<double> ordinary = manyDoubles(2 * c_many);
    static const std::vector<double> oneTiny = manyDoubles(c_many);
    static const std::vector<double> allTiny = manyDoubles(1);
    static std::vector<double> many(c_many);
    constexpr int c_longPeer = 5;
    static const std::vector<Work> list = {
        { "MPI_Allreduce of doubles", 0,
          []
          {
              MPI_Allreduce(plain.values, doubles.values, 7, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
          } },
        { "seven-exact-sums", 1.0 / 3, [] { allReduce(MPI_COMM_WORLD, sums = usual); } },
        { "seven-exact-sums-near-1e-100", 0, [] { allReduce(MPI_COMM_WORLD, sums = tiny); } },
        { "seven-exact-sums-async", 0,
          [] { allReduceAsync(MPI_COMM_WORLD, sums = usual).wait(); } },
        { "seven-doubles", 0, [] { allReduce(MPI_COMM_WORLD, doubles = plain); } },
        { "MPI_Allreduce of doubles", 0,
          []
          {
              MPI_Allreduce(ordinary.data(), many.data(), c_many, MPI_DOUBLE, MPI_SUM,
                            MPI_COMM_WORLD);
          },
          c_longPeer, 1 },
        { "1e6-doubles", 0.1, [] { allReduce(MPI_COMM_WORLD, many = ordinary); }, c_longPeer, 1 },
        { "1e6-doubles-one-of-1e-40", 0.1, [] { allReduce(MPI_COMM_WORLD, many = oneTiny); },
          c_longPeer, 1 },
        { "1e6-doubles-one-of-1e-40-async", 0.1,
          [] { allReduceAsync(MPI_COMM_WORLD, many = oneTiny).wait(); }, c_longPeer, 1 },
        { "1e6-doubles-a-rank-of-1e-40", 0, [] { allReduce(MPI_COMM_WORLD, many = allTiny); },
          c_longPeer, 1 },
    };
    return list;
}

constexpr int c_stop = -1;

//! Runs the work that rank 0 names, and returns the seconds per call; or c_stop if it names that.
double runTogether(int work)
{
    MPI_Bcast(&work, 1, MPI_INT, 0, MPI_COMM_WORLD);
    if (work == c_stop)
    {
        MPI_Finalize();
        return c_stop;
    }
    const int calls = works()[work].calls;
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
    for (int call = 0; call < calls; ++call)
    {
        works()[work].call();
    }
    return (MPI_Wtime() - start) / calls;
}

void addComparisons()
{
    int rank = 0;
    int ranks = 0;
    MPI_Init(nullptr, nullptr);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (rank != 0)
    {
        while (runTogether(c_stop) != c_stop)
        {
        }
        std::exit(0);
    }
    std::atexit([] { runTogether(c_stop); });
    for (int work = 1; work < static_cast<int>(works().size()) && ranks > 1; ++work)
    {
        const int peer = works()[work].peer;
        if (peer == work)
        {
            continue;
        }
        addComparison("reduction/mpi" + std::to_string(ranks) + "/" + works()[work].name,
                      [work, peer](const Compare& compare)
                      {
                          compare([work] { return runTogether(work); },
                                  { { works()[peer].name, works()[work].goal,
                                      [peer] { return runTogether(peer); } } });
                      });
    }
}

const BenchmarkSuite c_suite(addComparisons);

} // namespace
} // namespace gmx::prim::test
