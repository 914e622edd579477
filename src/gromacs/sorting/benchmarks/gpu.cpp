#include <stdexcept>

#include "gromacs/gpu_utils/device_array.h"
#include "gromacs/gpu_utils/transfer.h"
#include "gromacs/sorting/benchmarks/gpu_peers.h"
#include "gromacs/sorting/benchmarks/workload.h"
#include "gromacs/sorting/scan.h"
#include "gromacs/sorting/select.h"
#include "gromacs/sorting/sort.h"

namespace gmx::prim::test
{
namespace
{

//! Times two calls that must write the same \p result.
template<typename T>
void compareWithCub(const Compare& compare, const Stream& stream, DeviceArray<T>& result,
                    const std::function<void()>& ours, const std::function<void()>& cub)
{
    const auto resultOf = [&](const std::function<void()>& call)
    {
        result.clear(stream);
        call();
        std::vector<T> values(result.size());
        download(stream, result.view(), viewOf(values));
        return values;
    };
    if (resultOf(ours) != resultOf(cub))
    {
        throw std::logic_error("CUB gives another result");
    }
    compare(timerOn(stream, ours), { { "CUB", 0.95, timerOn(stream, cub) } });
}

template<typename Offset>
void compareScans(const Compare& compare, const Workload& work)
{
    const Stream stream(Device::gpu());
    const auto counts = toDevice(stream, work.counts());
    DeviceArray<Offset> offsets(stream, work.atoms);
    compareWithCub(
            compare, stream, offsets, [&] { exclusiveScan(stream, counts, offsets); },
            cubScan(stream, counts.view(), offsets.data()));
}

void compareSelections(const Compare& compare, const Workload& work)
{
    const Stream stream(Device::gpu());
    const auto flags = toDevice(stream, work.flags());
    DeviceArray<int> indices(stream, work.atoms);
    DeviceArray<int> count(stream, 1);
    compareWithCub(
            compare, stream, indices, [&] { select(stream, flags, indices, count); },
            cubSelect(stream, flags.view(), indices.data(), count.data()));
}

void compareCellSorts(const Compare& compare, const Workload& work)
{
    const Stream stream(Device::gpu());
    const auto keys = toDevice(stream, work.cells());
    DeviceArray<int> result(stream, work.atoms + work.cellCount() + 1);
    const View<int> order = result.view().slice(0, work.atoms);
    const View<int> starts = result.view().slice(work.atoms, work.cellCount() + 1);
    compareWithCub(
            compare, stream, result,
            [&] { sortByKey(stream, keys, work.cellCount(), order, starts); },
            cubSort(stream, keys.view(), work.cellCount(), order.data(), starts.data()));
}

void compareWideSorts(const Compare& compare, const Workload& work)
{
    const Stream stream(Device::gpu());
    const auto keys = toDevice(stream, work.wideKeys());
    DeviceArray<int> order(stream, work.atoms);
    compareWithCub(
            compare, stream, order, [&] { sortByKey(stream, keys, work.wideKeyCount(), order); },
            cubSort(stream, keys.view(), work.wideKeyCount(), order.data(), nullptr));
}

const BenchmarkSuite c_suite(
        []
        {
            if (haveGpu())
            {
                addAtEachSize("gpu/exclusiveScan/int32", compareScans<int>);
                addAtEachSize("gpu/exclusiveScan/int64", compareScans<Index>);
                addAtEachSize("gpu/select", compareSelections);
                addAtEachSize("gpu/sortByKey/cells", compareCellSorts);
                addAtEachSize("gpu/sortByKey/wide", compareWideSorts);
            }
        });

} // namespace
} // namespace gmx::prim::test
