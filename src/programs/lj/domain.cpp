#include "programs/lj/domain.h"

#include "gromacs/gpu_utils/transfer.h"
#include "gromacs/sorting/select.h"
#include "gromacs/sorting/sort.h"
#include "programs/lj/gather.h"

namespace gmx::prim::lj
{

Domain::Domain(const Stream& stream, const Ranks& ranks, const Box& box) :
    stream_(stream), ranks_(ranks), box_(box),
    haloWidth_(ranks.count() > 1
                       ? static_cast<std::uint32_t>(c_listCutoff * 1.0001 * box.unitsPerLength())
                       : 0),
    keys_(stream), order_(stream), sentIndices_(stream), sortedAtoms_(stream), sentSites_(stream)
{}

void Domain::migrate(DeviceArray<Atom>* atoms)
{
    const int ranks = ranks_.count();
    if (ranks == 1)
    {
        return;
    }
    keys_.resizeForOverwrite(stream_, atoms->size());
    order_.resizeForOverwrite(stream_, atoms->size());
    DeviceArray<int> starts(stream_, ranks + 1);
    const View<const Atom> own = atoms->view();
    const View<int> owners = keys_.view();
    const Box box = box_;
    forEach(stream_, own.size(), [=] MDPRIM_HOST_DEVICE(Index i)
            { owners[i] = ownerOf(box.siteOf(own[i].x, i), ranks); });
    sortByKey(stream_, owners, ranks, order_, starts);
    gather(stream_, *atoms, order_, &sortedAtoms_);

    const std::vector<int> sentStarts = toHost(stream_, starts);
    const std::vector<int> receivedStarts = ranks_.receivedStarts(sentStarts);
    std::vector<Atom> received(receivedStarts.back());
    ranks_.exchange(toHost(stream_, sortedAtoms_).data(), sentStarts, received.data(),
                    receivedStarts);
    atoms->resizeForOverwrite(stream_, receivedStarts.back());
    upload(stream_, received, *atoms);
}

void Domain::findGhosts(DeviceArray<Site>* sites)
{
    if (ranks_.count() == 1)
    {
        return;
    }
    const Index count = sites->size();
    keys_.resizeForOverwrite(stream_, count);
    const View<const Site> own = sites->view();
    const View<int> isNear = keys_.view();
    sentStarts_ = { 0 };
    for (int rank = 0; rank < ranks_.count(); ++rank)
    {
        const std::uint32_t start = slabStart(rank) - haloWidth_;
        const std::uint64_t width = rank == ranks_.index()
                                            ? 0
                                            : std::uint64_t{ slabStart(rank + 1) - slabStart(rank) }
                                                      + 2 * std::uint64_t{ haloWidth_ };
        forEach(stream_, count,
                [=] MDPRIM_HOST_DEVICE(Index i) { isNear[i] = own[i].x - start < width ? 1 : 0; });
        const int first = sentStarts_.back();
        sentIndices_.resize(stream_, first + count);
        sentStarts_.push_back(first
                              + static_cast<int>(select(stream_, isNear,
                                                        sentIndices_.view().slice(first, count))));
    }
    sentIndices_.resize(stream_, sentStarts_.back());
    ghostStarts_ = ranks_.receivedStarts(sentStarts_);
    outgoing_.resize(sentStarts_.back());
    incoming_.resize(ghostStarts_.back());
    sites->resize(stream_, count + ghostStarts_.back());
    updateGhosts(sites);
}

void Domain::updateGhosts(DeviceArray<Site>* sites)
{
    if (ranks_.count() == 1)
    {
        return;
    }
    gather(stream_, *sites, sentIndices_, &sentSites_);
    download(stream_, sentSites_, outgoing_);
    ranks_.exchange(outgoing_.data(), sentStarts_, incoming_.data(), ghostStarts_);
    const Index first = sites->size() - ghostStarts_.back();
    for (int ghost = 0; ghost < ghostStarts_.back(); ++ghost)
    {
        incoming_[ghost].index = static_cast<int>(first) + ghost;
    }
    upload(stream_, incoming_, sites->view().slice(first, ghostStarts_.back()));
}

} // namespace gmx::prim::lj
