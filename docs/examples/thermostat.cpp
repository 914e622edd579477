// A Berendsen thermostat whose step never waits for the host, and so replays from a CUDA graph.
#include <cmath>
#include <cstdio>
#include <random>
#include <stdexcept>
#include <vector>

#include "gromacs/gpu_utils/device_array.h"
#include "gromacs/gpu_utils/for_each.h"
#include "gromacs/gpu_utils/transfer.h"
#include "gromacs/linearalgebra/blas1.h"
#include "gromacs/math/vec3.h"
#include "gromacs/reduction/reduce.h"

using namespace gmx::prim;

//! The time step over the coupling time.
constexpr double c_coupling = 0.1;

//! [step]
void thermostatStep(const Stream& stream, View<Vec3<float>> v, View<const float> masses,
                    double targetEnergy, View<double> energy, View<double> factor)
{
    reduce(
            stream, v.size(),
            [=] MDPRIM_HOST_DEVICE(Index i) { return 0.5F * masses(i) * norm2(v(i)); }, energy);
    forEach(stream, 1,
            [=] MDPRIM_HOST_DEVICE(Index /*only*/)
            {
                const double ratio = energy(0) > 0 ? targetEnergy / energy(0) : 1;
                factor(0) = std::sqrt(1 + c_coupling * (ratio - 1));
            });
    scal(stream, factor, v);
}
//! [step]

#ifdef __CUDACC__
void check(cudaError_t error)
{
    if (error != cudaSuccess)
    {
        throw std::runtime_error(cudaGetErrorString(error));
    }
}
#endif

template<typename Step>
void repeat([[maybe_unused]] const Stream& stream, int steps, const Step& step)
{
#ifdef __CUDACC__
    if (stream.device().isGpu())
    {
        //! [graph]
        cudaGraph_t graph = nullptr;
        cudaGraphExec_t replay = nullptr;
        check(cudaStreamBeginCapture(stream.native(), cudaStreamCaptureModeGlobal));
        step();
        check(cudaStreamEndCapture(stream.native(), &graph));
        check(cudaGraphInstantiate(&replay, graph, 0));
        for (int i = 0; i < steps; ++i)
        {
            check(cudaGraphLaunch(replay, stream.native()));
        }
        //! [graph]
        check(cudaGraphExecDestroy(replay));
        check(cudaGraphDestroy(graph));
        return;
    }
#endif
    for (int i = 0; i < steps; ++i)
    {
        step();
    }
}

int main()
{
    constexpr Index c_atoms = 24000;
    constexpr int c_steps = 20;
    std::mt19937 random(1);
    std::normal_distribution<float> normal;
    std::vector<Vec3<float>> hostV(c_atoms);
    std::vector<float> hostMasses(c_atoms);
    for (Index i = 0; i < c_atoms; ++i)
    {
        hostMasses[i] = i % 3 == 0 ? 15.999F : 1.008F;
        hostV[i] = { normal(random), normal(random), normal(random) };
    }
    const auto kineticEnergy = [&]
    {
        double total = 0;
        for (Index i = 0; i < c_atoms; ++i)
        {
            total += 0.5 * hostMasses[i] * norm2(hostV[i]);
        }
        return total;
    };
    const double start = kineticEnergy();
    const double target = 2 * start;

    const Stream stream(Device::best());
    DeviceArray<Vec3<float>> v(stream, c_atoms);
    DeviceArray<float> masses(stream, c_atoms);
    DeviceArray<double> energy(stream, 1);
    DeviceArray<double> factor(stream, 1);
    upload(stream, viewOf(hostV), v.view());
    upload(stream, viewOf(hostMasses), masses.view());
    repeat(stream, c_steps,
           [&]
           {
               thermostatStep(stream, v.view(), masses.view(), target, energy.view(),
                              factor.view());
           });
    download(stream, v.view(), viewOf(hostV));

    // Each step closes the same fraction of the gap.
    const double expected = target + (start - target) * std::pow(1 - c_coupling, c_steps);
    const double end = kineticEnergy();
    std::printf("Kinetic energy: %.1f at first, %.1f after %d steps, %.1f expected\n", start, end,
                c_steps, expected);
    return std::abs(end / expected - 1) < 1e-5 ? 0 : 1;
}
