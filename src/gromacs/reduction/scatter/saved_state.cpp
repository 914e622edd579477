#include "gromacs/reduction/scatter_sum.h"

#include <cmath>

#include "gromacs/gpu_utils/detail/message.h"
#include "gromacs/gpu_utils/transfer.h"
#include "gromacs/gpu_utils/transfer/map_state.h"

namespace gmx::prim
{

namespace
{

using detail::FixedPointCells;
using detail::ScatterCells;

//! The words that start a saved state. A WideTotal follows for each cell, item by item.
struct StateHeader
{
    static constexpr Index c_words = 4;
    //! "mdpScat" in ASCII, and the version.
    static constexpr std::int64_t c_format = 0x6d6470'53636174'01;

    //! The format, the resolution's exponent, the components and the items.
    std::int64_t words[c_words];
};

//! The cells of a state, and the items that they belong to.
struct StateCells
{
    ScatterCells cells;
    StateHeader header;
    std::int64_t* words;
    detail::MapIndices map;
    bool isMapped;
    detail::Faults* faults;

    StateCells(const Stream& stream, const ScatterCells& sums, std::int64_t* state,
               const IndexMap* items, detail::Faults* raised) :
        cells(sums), header{ { StateHeader::c_format, std::ilogb(sums.resolution), sums.components,
                               items != nullptr ? items->size() : sums.items } },
        words(state),
        map(items != nullptr
                    ? items->state()->indicesFor(stream, { !stream.device().isGpu(), false })
                    : detail::MapIndices()),
        isMapped(items != nullptr), faults(raised)
    {}

    MDPRIM_INLINE Index count() const { return header.words[2] * header.words[3]; }
    MDPRIM_INLINE Index itemOf(Index cell) const
    {
        const Index item = isMapped ? map[cell / cells.components] : cell / cells.components;
        if (isMapped && (item < IndexMap::c_hole || item >= map.bound))
        {
            faults->raise(detail::Fault::MapIndex);
            return IndexMap::c_hole;
        }
        return item;
    }
    MDPRIM_INLINE std::int64_t* wordsOf(Index cell) const
    {
        return words + StateHeader::c_words + 2 * cell;
    }
};

struct SaveCell : StateCells
{
    using StateCells::StateCells;

    MDPRIM_INLINE void operator()(Index cell) const
    {
        if (cell == 0)
        {
            cells.reportMarks(faults);
            for (Index word = 0; word < StateHeader::c_words; ++word)
            {
                words[word] = header.words[word];
            }
        }
        if (cell < count())
        {
            const Index item = itemOf(cell);
            const bool exists = item != IndexMap::c_hole;
            const detail::WideTotal total =
                    exists ? cells.exactTotal(item, cell % cells.components) : detail::WideTotal{};
            wordsOf(cell)[0] = total.low;
            wordsOf(cell)[1] = total.excess;
        }
    }
};

struct AddCell : StateCells
{
    using StateCells::StateCells;

    MDPRIM_INLINE void operator()(Index cell) const
    {
        for (Index word = 0; word < StateHeader::c_words; ++word)
        {
            if (words[word] != header.words[word])
            {
                if (cell == 0)
                {
                    faults->raise(detail::Fault::ScatterState);
                }
                return;
            }
        }
        const Index item = cell < count() ? itemOf(cell) : IndexMap::c_hole;
        if (item == IndexMap::c_hole || !cells.admitsWide(item, cell % cells.components, 1))
        {
            return;
        }
        const Index target = item * cells.components + cell % cells.components;
        const std::int64_t low[1] = { wordsOf(cell)[0] };
        cells.wide.add(target, low);
        if (const std::int64_t excess = wordsOf(cell)[1]; excess != 0)
        {
            FixedPointCells::carry(cells.wide.excesses + target,
                                   excess >> FixedPointCells::c_flagBits);
            detail::setWordBits(cells.wide.excesses + target, excess & FixedPointCells::c_flagMask);
        }
    }
};

} // namespace

Index ScatterSum::stateSize(Index count) const
{
    return StateHeader::c_words + 2 * Layout::rows(count, components()).size();
}

View<std::int64_t> ScatterSum::stateOnDevice(const Stream& stream, const detail::AnyArray& words,
                                             const IndexMap* map)
{
    if (map != nullptr)
    {
        detail::requireDevice("the index map", map->device(), stream.device());
        if (map->bound() > items())
        {
            detail::fail("the index map was built for ", map->bound(),
                         " items, but the ScatterSum has only ", items());
        }
    }
    const Index size = stateSize(map != nullptr ? map->size() : items());
    if (words.layout->rank() != 1 || words.layout->size() != size)
    {
        detail::fail("this state takes a list of ", size, " words, but got ", *words.layout);
    }
    if (words.device == stream.device() && words.layout->isDense())
    {
        detail::requireReadable(stream, "a state", words);
        return viewOf(static_cast<std::int64_t*>(words.data), size, words.device);
    }
    stagedState_.resizeForOverwrite(stream, size);
    return stagedState_.view();
}

void ScatterSum::saveWords(const Stream& stream, const detail::AnyArray& words, const IndexMap* map)
{
    const detail::TraceRange range("mdprim::ScatterSum::saveState");
    const View<std::int64_t> state = stateOnDevice(stream, words, map);
    detail::CallFaults faults(stream);
    const SaveCell save(stream, adder(stream).cells(), state.data(), map, faults.get());
    detail::readCells(stream, save.count(), save);
    if (state.data() != words.data)
    {
        const EncodedView<std::int64_t> wanted = { words };
        words.device.isGpu() ? copy(stream, state, wanted) : download(stream, state, wanted);
    }
    faults.finish();
}

void ScatterSum::addWords(const Stream& stream, const detail::AnyArray& words, const IndexMap* map)
{
    const detail::TraceRange range("mdprim::ScatterSum::addState");
    const View<std::int64_t> state = stateOnDevice(stream, words, map);
    if (state.data() != words.data)
    {
        const EncodedView<const std::int64_t> given = { words };
        words.device.isGpu() ? copy(stream, given, state) : upload(stream, given, state);
    }
    detail::CallFaults faults(stream);
    const AddCell add(stream, adder(stream).cells(), state.data(), map, faults.get());
    detail::readCells(stream, add.count(), add);
    faults.finish();
}

} // namespace gmx::prim
