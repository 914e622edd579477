#include "programs/lj/engine.h"

#include <cstring>

#include "gromacs/gpu_utils/transfer.h"
#include "gromacs/reduction/sum.h"
#include "gromacs/sorting/scan.h"
#include "gromacs/sorting/sort.h"
#include "programs/lj/gather.h"
#include "programs/lj/mixed_bits.h"

namespace gmx::prim::lj
{

Engine::Engine(const Stream& stream, const Ranks& ranks, const Melt& melt, ListKind kind) :
    stream_(stream), ranks_(ranks), melt_(melt), box_(melt.edge()), grid_(melt.edge()), kind_(kind),
    domain_(stream, ranks, box_), atoms_(stream), sortedAtoms_(stream), sites_(stream),
    sortedSites_(stream), cells_(stream), order_(stream), cellStarts_(stream, grid_.cells() + 1),
    partners_(stream), lengths_(stream), packedPartners_(stream), offsets_(stream),
    forces_(stream, 0, 3, c_forceResolution), squares_(stream), sums_(stream, 1)
{
    // Any share will do, since the first search moves each atom to its rank.
    std::vector<Atom> share;
    for (Index number = melt.atoms() * ranks.index() / ranks.count();
         number < melt.atoms() * (ranks.index() + 1) / ranks.count(); ++number)
    {
        share.push_back(melt.atom(static_cast<int>(number)));
    }
    atoms_ = toDevice(stream, share);
    search();
}

void Engine::sortSites()
{
    cells_.resizeForOverwrite(stream_, sites_.size());
    order_.resizeForOverwrite(stream_, sites_.size());
    const View<const Site> sites = sites_.view();
    const View<int> cells = cells_.view();
    const CellGrid grid = grid_;
    forEach(stream_, sites.size(),
            [=] MDPRIM_HOST_DEVICE(Index i) { cells[i] = grid.cellOf(sites[i]); });
    sortByKey(stream_, cells, grid.cells(), order_, cellStarts_);
}

void Engine::search()
{
    domain_.migrate(&atoms_);
    const Index count = atoms_.size();
    cells_.resizeForOverwrite(stream_, count);
    for (DeviceArray<int>* array : { &order_, &lengths_ })
    {
        array->resizeForOverwrite(stream_, count);
    }
    sortedAtoms_.resizeForOverwrite(stream_, count);
    sites_.resizeForOverwrite(stream_, count);
    squares_.resizeForOverwrite(stream_, count);
    partners_.resizeForOverwrite(stream_, count * Search::c_pitch);

    const Box box = box_;
    const CellGrid grid = grid_;
    const View<Atom> atoms = atoms_.view();
    const View<Atom> sorted = sortedAtoms_.view();
    const View<Site> sites = sites_.view();
    const View<int> cells = cells_.view();
    const View<const int> order = order_.view();
    //! [sort]
    forEach(stream_, count,
            [=] MDPRIM_HOST_DEVICE(Index i) { cells[i] = grid.cellOf(box.siteOf(atoms[i].x, i)); });
    sortByKey(stream_, cells_, grid.cells(), order_, cellStarts_);
    //! [sort]
    forEach(stream_, count,
            [=] MDPRIM_HOST_DEVICE(Index i)
            {
                const Atom atom = atoms[order[i]];
                sites[i] = box.siteOf(atom.x, i);
                sorted[i] = { box.wrapped(atom.x), atom.v, atom.number };
            });
    std::swap(atoms_, sortedAtoms_);

    domain_.findGhosts(&sites_);
    const bool hasGhosts = sites_.size() > count;
    if (hasGhosts)
    {
        sortSites();
        gather(stream_, sites_, order_, &sortedSites_);
    }
    forEach(stream_, count,
            Search{ grid, box.squareOf(c_listCutoff), kind_, static_cast<int>(count),
                    domain_.slabStart(ranks_.index()), domain_.haloWidth(), sites_.data(),
                    (hasGhosts ? sortedSites_ : sites_).data(), cellStarts_.data(),
                    partners_.data(), lengths_.data() });
    list_.assign(stream_, lengths_, Search::c_pitch);
    if (!stream_.device().isGpu())
    {
        closeGaps();
    }
    // The totals are zero between steps.
    if (const Index items = kind_ == ListKind::Half ? sites_.size() : count;
        items != forces_.items())
    {
        forces_.reset(stream_, items);
    }
}

void Engine::closeGaps()
{
    offsets_.resizeForOverwrite(stream_, lengths_.size() + 1);
    packedPartners_.resizeForOverwrite(stream_, partners_.size());
    //! [scan]
    exclusiveScan(stream_, lengths_, offsets_);
    list_.assign(stream_, offsets_);
    //! [scan]
    const View<const Index> offsets = offsets_.view();
    const View<const int> rows = partners_.view();
    const View<int> packed = packedPartners_.view();
    forEach(stream_, lengths_.size(),
            [=] MDPRIM_HOST_DEVICE(Index i)
            {
                memcpy(packed.data() + offsets[i], &rows[i * Search::c_pitch],
                       (offsets[i + 1] - offsets[i]) * sizeof(int));
            });
}

void Engine::computeForces(bool measures)
{
    const auto scatterPairs = [&](const auto& pairForce)
    {
        if (measures)
        {
            scatter(stream_, forces_, list_, pairForce,
                    viewOf(&sums_.data()->pairs, 1, stream_.device()));
        }
        else
        {
            scatter(stream_, forces_, list_, pairForce);
        }
    };
    const Potential potential(box_);
    const View<const int> partners =
            (stream_.device().isGpu() ? partners_ : packedPartners_).view();
    const auto count = static_cast<int>(atoms_.size());
    if (kind_ == ListKind::Half)
    {
        scatterPairs(PairForce<ListKind::Half>{ potential, sites_.view(), partners, count });
    }
    else
    {
        scatterPairs(PairForce<ListKind::Full>{ potential, sites_.view(), partners, count });
    }
}

void Engine::integrate(Kicks kicks)
{
    const Box box = box_;
    const Index count = atoms_.size();
    const View<Atom> atoms = atoms_.view();
    const View<Site> sites = sites_.view();
    const View<float> squares = squares_.view();
    forEachTotal<float>(stream_, forces_,
                        [=] MDPRIM_HOST_DEVICE(Index i, const Vec3<float>& force)
                        {
                            // A ghost's force comes from its owner's list.
                            if (i >= count)
                            {
                                return;
                            }
                            const Vec3<float> halfKick = c_timeStep / 2 * force;
                            Atom atom = atoms[i];
                            if (kicks.endsStep)
                            {
                                atom.v += halfKick;
                            }
                            if (kicks.measures)
                            {
                                squares[i] = norm2(atom.v);
                            }
                            if (kicks.startsStep)
                            {
                                atom.v += halfKick;
                                atom.x += c_timeStep * atom.v;
                                sites[i] = box.siteOf(atom.x, i);
                            }
                            atoms[i] = atom;
                        });
    if (kicks.measures)
    {
        sum(stream_, squares_, viewOf(&sums_.data()->squares, 1, stream_.device()));
    }
}

Thermo Engine::measured(int step) const
{
    Sums sums = toHost(stream_, sums_)[0];
    ranks_.sum(&sums);
    const auto atoms = static_cast<double>(melt_.atoms());
    const auto energy = sums.pairs.rounded<double>(0);
    const auto squares = sums.squares.rounded<double>();
    return { step, squares / melt_.degreesOfFreedom(), energy / atoms,
             (energy + squares / 2) / atoms,
             (squares + sums.pairs.rounded<double>(1)) * c_density / (3 * atoms) };
}

void Engine::run(int steps, int interval, const std::function<void(const Thermo&)>& report)
{
    for (int step = 0;; ++step)
    {
        const bool measures = step % interval == 0 || step == steps;
        computeForces(measures);
        integrate({ step > 0, measures, step < steps });
        if (measures)
        {
            report(measured(step));
        }
        if (step == steps)
        {
            return;
        }
        (step + 1) % c_stepsPerSearch == 0 ? search() : domain_.updateGhosts(&sites_);
    }
}

std::uint64_t Engine::stateHash() const
{
    std::uint64_t total = 0;
    for (const Atom& atom : toHost(stream_, atoms_))
    {
        std::uint64_t words[(offsetof(Atom, number) + sizeof(int)) / sizeof(std::uint64_t)];
        std::memcpy(words, &atom, sizeof(words));
        std::uint64_t hash = 0;
        for (const std::uint64_t word : words)
        {
            hash = mixedBits(hash ^ word);
        }
        total += hash; // A sum does not depend on the atoms' order or ranks.
    }
    return ranks_.sum(total);
}

} // namespace gmx::prim::lj
