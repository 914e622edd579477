#include "gromacs/gpu_utils/detail/faults.h"

#include <stdexcept>

#include "gromacs/gpu_utils/detail/message.h"
#include "gromacs/gpu_utils/detail/stream_backend.h"

namespace gmx::prim::detail
{

namespace
{

void throwFor(Fault fault, Index detail)
{
    switch (fault)
    {
        case Fault::GroupIndex:
            fail<std::out_of_range>(
                    "earlier work on this stream met an index past the end of its table, such as a "
                    "group with no factor; that item was left as it was");
        case Fault::MapIndex:
            fail<std::out_of_range>("an index map has an entry that is neither -1 nor below its "
                                    "bound; transfers treat that position as a hole");
        case Fault::MapDuplicate:
            fail("the targets of a scatter, and the sources of a gather that clears them, must "
                 "differ, but a map has an index more than once; all but one count as holes");
        case Fault::ValueRange:
            fail<std::range_error>(
                    "a transfer met NaN, or a value outside the range of its integer or "
                    "fixed-point destination; 0 or the nearest value in range was stored");
        case Fault::IntegerSum:
            fail<std::range_error>("a sum is outside the range of its integer result; the nearest "
                                   "value in range was stored");
        case Fault::ScanTotal:
            fail<std::range_error>("exclusiveScan met a sum outside the range of its offsets' "
                                   "type, so those offsets are not valid");
        case Fault::KeyRange:
            fail<std::out_of_range>("sortByKey met a key that is negative, or not below keyCount");
        case Fault::NoRoom:
            fail<std::length_error>("select needs room for ", detail,
                                    " indices; only those that fit were written and counted");
        case Fault::RankSum:
            fail<std::runtime_error>(
                    "an earlier allReduceAsync, whose handle was destroyed with no wait(), changed "
                    "no value: the ranks' types or counts differed, or MPI failed");
        case Fault::StrayTerm:
            fail<std::out_of_range>(
                    "an adder was given an index outside its sums, and left that term out; "
                    "reading them throws until they are cleared");
        case Fault::SegmentOffset:
            fail("segment offset ", detail, " is negative, or less than the one before it");
        case Fault::SegmentLength:
            fail("the length of segment ", detail, " is negative, or more than the pitch");
        case Fault::ScatterState:
            fail("these words were not saved by a ScatterSum with the same resolution and "
                 "components, for as many items; nothing was added");
        case Fault::ScatterTotal:
            fail<std::range_error>("total ", detail,
                                   " of a ScatterSum is too large for its resolution");
    }
}

} // namespace

std::optional<Index> Faults::take(Fault fault)
{
    Index* const word = words_ + static_cast<int>(fault);
    const Index taken = __atomic_load_n(word, __ATOMIC_RELAXED) != 0
                                ? __atomic_exchange_n(word, 0, __ATOMIC_RELAXED)
                                : 0;
    return taken != 0 ? std::optional(taken - 1) : std::nullopt;
}

void Faults::report()
{
    for (int kind = 0; kind < c_kinds; ++kind)
    {
        if (const auto detail = take(static_cast<Fault>(kind)))
        {
            throwFor(static_cast<Fault>(kind), *detail);
        }
    }
}

CallFaults::CallFaults(const Stream& stream) : mailbox_(stream.backend().faults()) {}

} // namespace gmx::prim::detail
