#include <chrono>
#include <ctime>
#include <thread>
#include <utility>

#include <cblas.h>
#include <omp.h>

#include "gromacs/linearalgebra/benchmarks/workload.h"

namespace gmx::prim::test
{
namespace
{

template<typename T>
std::function<void()> openBlas(Routine routine, const Workload<T>& w)
{
    const auto factor = [](const T& value) { return pick<T>(value, value, &value, &value); };
    switch (routine)
    {
        case Routine::Scal:
            return [&w, alpha = factor(w.turn)]
            {
                pick<T>(cblas_sscal, cblas_dscal, cblas_cscal, cblas_zscal)(w.count, alpha, w.x,
                                                                            w.increment);
            };
        case Routine::Axpy:
            return [&w, alpha = factor(w.step)]
            {
                pick<T>(cblas_saxpy, cblas_daxpy, cblas_caxpy,
                        cblas_zaxpy)(w.count, alpha, w.x, w.increment, w.y, w.increment);
            };
        case Routine::Swap:
            return [&w]
            {
                pick<T>(cblas_sswap, cblas_dswap, cblas_cswap,
                        cblas_zswap)(w.count, w.x, w.increment, w.y, w.increment);
            };
        case Routine::Dot:
            return [&w]
            {
                pick<T>(cblas_sdot, cblas_ddot, cblas_cdotu, cblas_zdotu)(w.count, w.x, w.increment,
                                                                          w.y, w.increment);
            };
        case Routine::Nrm2:
            return [&w]
            {
                pick<T>(cblas_snrm2, cblas_dnrm2, cblas_scnrm2, cblas_dznrm2)(w.count, w.x,
                                                                              w.increment);
            };
        case Routine::Asum:
            return [&w]
            {
                pick<T>(cblas_sasum, cblas_dasum, cblas_scasum, cblas_dzasum)(w.count, w.x,
                                                                              w.increment);
            };
        case Routine::Iamax: break;
    }
    return [&w]
    { pick<T>(cblas_isamax, cblas_idamax, cblas_icamax, cblas_izamax)(w.count, w.x, w.increment); };
}

//! Each library's idle threads spin for a while, and would take the cores from the other's.
class TurnTaking
{
public:
    Timer operator()(const std::function<void()>& work)
    {
        return [this, work, timer = wallTimer(work)]
        {
            if (std::exchange(last_, &timer) != &timer && omp_get_max_threads() > 1)
            {
                awaitIdleThreads();
                for (const double end = omp_get_wtime() + 5e-3; omp_get_wtime() < end;)
                {
                    work();
                }
            }
            return timer();
        };
    }

private:
    //! Gives up after half a second, as threads may have been told to spin for ever.
    static void awaitIdleThreads()
    {
        for (int nap = 0; nap < 40; ++nap)
        {
            const std::clock_t before = std::clock();
            std::this_thread::sleep_for(std::chrono::milliseconds(12));
            if (std::clock() - before < CLOCKS_PER_SEC / 500)
            {
                return;
            }
        }
    }

    const Timer* last_ = nullptr;
};

template<typename T>
void addRow(Routine routine, const Shape& shape, int threads, double goal)
{
    addComparison("cpu/" + shape.name<T>(routine) + "/threads" + std::to_string(threads),
                  [=](const Compare& compare)
                  {
                      const int allThreads = omp_get_max_threads();
                      Workload<T> work(Stream(Device::cpu()), shape);
                      omp_set_num_threads(threads);
                      openblas_set_num_threads(threads);
                      TurnTaking inTurn;
                      compare(inTurn(work.ours(routine)),
                              { { "OpenBLAS", goal, inTurn(openBlas(routine, work)) } });
                      omp_set_num_threads(allThreads);
                  });
}

template<typename T>
void addRows()
{
    const Index fromMemory = 240000000 / sizeof(T);
    const int allThreads = omp_get_max_threads();
    for (const Routine routine : c_routines)
    {
        const bool isExact = routine >= Routine::Dot;
        for (const Shape& shape : { Shape{ 3 },
                                    { 1000 },
                                    { 1000, 1, true },
                                    { 10000, 1, true },
                                    { 10000, 3 },
                                    { 100000 },
                                    { 1000000 } })
        {
            addRow<T>(routine, shape, 1, isExact || shape.nominal < 1000 ? 0 : 1);
        }
        addRow<T>(routine, { fromMemory, 1, true }, 1, isExact ? 0.8 : 1);
        if (allThreads > 1 && std::is_floating_point_v<T>)
        {
            for (const Index nominal : { 20000, 100000, 2000000 })
            {
                addRow<T>(routine, { nominal }, allThreads, isExact ? 0 : 1);
            }
            addRow<T>(routine, { fromMemory }, allThreads, isExact ? 0.8 : 1);
        }
    }
}

const BenchmarkSuite c_suite(
        []
        {
            addRows<float>();
            addRows<double>();
            addRows<std::complex<float>>();
            addRows<std::complex<double>>();
        });

} // namespace
} // namespace gmx::prim::test
