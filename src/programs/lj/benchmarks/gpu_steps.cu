#include <cmath>
#include <optional>

#include "gromacs/reduction/reduce.h"
#include "programs/lj/benchmarks/gpu_peers.h"

namespace gmx::prim::lj
{

namespace
{

using test::Compare;
using test::timerOn;

const Ranks& ranks()
{
    static const Ranks s_ranks;
    return s_ranks;
}

//! The liquid after 100 steps, with a new list.
struct Liquid
{
    Stream stream{ Device::gpu() };
    Melt melt;
    Engine engine;
    PairList pairs;
    Segments list;
    ScatterSum sums;
    DeviceArray<Vec3<float>> forces;

    Liquid(int cells, ListKind kind) :
        melt(cells), engine(stream, ranks(), melt, kind),
        sums(stream, melt.atoms(), 3, c_forceResolution), forces(stream, melt.atoms())
    {
        engine.run(100, 100, [](const Thermo& /*line*/) {});
        pairs = { kind,
                  melt.edge(),
                  static_cast<int>(melt.atoms()),
                  engine.sites().data(),
                  engine.partners().data(),
                  engine.lengths().data() };
        list.assign(stream, engine.lengths(), Search::c_pitch);
    }

    template<ListKind Kind>
    PairForce<Kind> pairForce() const
    {
        return { Potential(Box(pairs.edge)), engine.sites().view(), engine.partners().view(),
                 pairs.atoms };
    }

    //! Times leaving the forces in an array of floats.
    template<typename Functor, typename... Results>
    test::Timer scatterTimer(const Functor& functor, const Results&... results)
    {
        return timerOn(stream,
                       [=]
                       {
                           scatter(stream, sums, list, functor, results...);
                           sums.takeTotals(stream, forces);
                       });
    }
};

//! Adds a pair's force, and returns the energy and the six parts of the virial.
template<ListKind Kind>
struct PairTensor : PairForce<Kind>
{
    MDPRIM_INLINE Quantities<float, 7> operator()(Index i, Index k, const ScatterAdder& adder) const
    {
        const int j = this->partners[k];
        const Pair pair = this->potential.between(this->sites[i], this->sites[j]);
        adder.add(i, pair.force);
        if constexpr (Kind == ListKind::Half)
        {
            adder.add(j, -pair.force);
        }
        const Vec3<float>& d = pair.separation;
        const Vec3<float>& f = pair.force;
        return { { pair.energy, d[0] * f[0], d[1] * f[1], d[2] * f[2], d[0] * f[1], d[0] * f[2],
                   d[1] * f[2] } };
    }
};

struct OwnForce : PairForce<ListKind::Full>
{
    MDPRIM_INLINE Vec3<float> operator()(Index i, Index k) const
    {
        return potential.between(sites[i], sites[partners[k]]).force;
    }
};

void compareHalfList(int cells, const Compare& compare)
{
    Liquid liquid(cells, ListKind::Half);
    compare(liquid.scatterTimer(liquid.pairForce<ListKind::Half>()),
            { { "float atomics", liquid.pairs.atoms >= 30000 ? 2.0 : 1.0,
                plainForces(liquid.stream, liquid.pairs) },
              { "float4 atomics", 0, plainForces(liquid.stream, liquid.pairs, Atomics::Float4) } });
}

void compareFullList(int cells, const Compare& compare)
{
    Liquid liquid(cells, ListKind::Full);
    compare(liquid.scatterTimer(liquid.pairForce<ListKind::Full>()),
            { { "floats in registers", 0.85, plainForces(liquid.stream, liquid.pairs) } });
}

void compareReduce(int cells, const Compare& compare)
{
    Liquid liquid(cells, ListKind::Full);
    const OwnForce force = { liquid.pairForce<ListKind::Full>() };
    compare(timerOn(liquid.stream,
                    [&] { reduce(liquid.stream, liquid.list, force, liquid.forces); }),
            { { "floats in registers", 0.85, plainForces(liquid.stream, liquid.pairs) } });
}

template<ListKind Kind, bool IsTensor>
void compareEnergies(int cells, const Compare& compare)
{
    Liquid liquid(cells, Kind);
    DeviceArray<double> results(liquid.stream, IsTensor ? 7 : 2);
    const std::conditional_t<IsTensor, PairTensor<Kind>, PairForce<Kind>> functor = {
        liquid.pairForce<Kind>()
    };
    compare(liquid.scatterTimer(functor, results.view()),
            { { "the forces alone", 0.8, liquid.scatterTimer(liquid.pairForce<Kind>()) } });
}

void compareStep(int cells, const Compare& compare)
{
    Liquid full(cells, ListKind::Full);
    const Liquid half(cells, ListKind::Half);
    // Each sample starts from a new list, and takes the steps for which that lasts.
    constexpr int c_steps = c_stepsPerSearch;
    const auto steps = [&]
    {
        for (int step = 0; step < c_steps; ++step)
        {
            full.engine.computeForces(false);
            full.engine.integrate({ true, true, true });
        }
        full.stream.synchronize();
    };
    const test::Timer timer = test::wallTimer(
            [&]
            {
                full.engine.search();
                full.stream.synchronize();
            },
            steps);
    compare([&] { return timer() / c_steps; },
            { { "plain CUDA", 3, plainStep(half.stream, half.pairs) } });
}

void compareRun(int cells, const Compare& compare)
{
    constexpr int c_steps = 100;
    Liquid liquid(cells, ListKind::Full);
    const auto run = [&]
    {
        liquid.engine.search();
        liquid.engine.run(c_steps, c_steps / 2, [](const Thermo& /*line*/) {});
    };
    compare(test::wallTimer([] {}, run),
            { { "fused floats", 0.9,
                fusedRun(liquid.stream, liquid.engine.atoms(), liquid.melt.edge(), c_steps) } });
}

void addComparisons()
{
    if (!test::haveGpu())
    {
        return;
    }
    for (const Index nominal : { 2916, 32000, 296352, 1000188 })
    {
        const auto cells = static_cast<int>(
                std::lround(std::cbrt(static_cast<double>(test::drawnSize(nominal)) / 4)));
        const auto add = [cells](const std::string& work, void (*body)(int, const Compare&))
        {
            test::addComparison("gpu/lj/" + work + "/" + std::to_string(4 * cells * cells * cells),
                                [=](const Compare& compare) { body(cells, compare); });
        };
        add("step", compareStep);
        add("whole run", compareRun);
        add("half list", compareHalfList);
        add("full list", compareFullList);
        add("full list by reduce", compareReduce);
        add("half list, energy and pressure", compareEnergies<ListKind::Half, false>);
        add("full list, energy and pressure", compareEnergies<ListKind::Full, false>);
        add("half list, energy and virial tensor", compareEnergies<ListKind::Half, true>);
        add("full list, energy and virial tensor", compareEnergies<ListKind::Full, true>);
    }
}

const test::BenchmarkSuite c_suite(addComparisons);

} // namespace

} // namespace gmx::prim::lj
