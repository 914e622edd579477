// The calls of the manual's page on sorting.
#include <vector>

#include "gromacs/gpu_utils/device_array.h"
#include "gromacs/gpu_utils/transfer.h"
#include "gromacs/sorting/scan.h"
#include "gromacs/sorting/select.h"
#include "gromacs/sorting/sort.h"

using namespace gmx::prim;

namespace
{

//! Returns whether \p array starts with \p expected.
bool startsWith(const Stream& stream, const DeviceArray<int>& array,
                const std::vector<int>& expected)
{
    std::vector<int> values(expected.size());
    download(stream, array.view().slice(0, static_cast<Index>(values.size())), viewOf(values));
    return values == expected;
}

} // namespace

int main()
{
    const Stream stream(Device::best());

    //! [scan]
    const auto neighbours = toDevice(stream, std::vector{ 3, 0, 2, 4 });
    DeviceArray<int> offsets(stream, 5);
    exclusiveScan(stream, neighbours, offsets); // 0 3 3 5, and the total 9
    //! [scan]

    //! [sort]
    const Index cells = 4;
    const auto cellOfAtom = toDevice(stream, std::vector{ 3, 0, 3, 1, 0 });
    DeviceArray<int> order(stream, 5);
    DeviceArray<int> starts(stream, cells + 1);
    sortByKey(stream, cellOfAtom, cells, order, starts); // 1 4 3 0 2, and 0 2 3 3 5
    //! [sort]
    const bool isSorted = startsWith(stream, order, { 1, 4, 3, 0, 2 })
                          && startsWith(stream, starts, { 0, 2, 3, 3, 5 });

    //! [wide]
    const Index identities = 1000; // A key is cell * identities + identity.
    const auto keys = toDevice(stream, std::vector<Index>{ 3900, 17, 3004, 1250, 9 });
    sortByKey(stream, keys, cells * identities, order); // 4 1 3 2 0
    //! [wide]

    //! [select]
    const auto isInHalo = toDevice(stream, std::vector<char>{ 0, 1, 1, 0, 1 });
    DeviceArray<int> halo(stream, 5);
    const Index haloAtoms = select(stream, isInHalo, halo); // 1 2 4, and returns 3

    DeviceArray<int> count(stream, 1);
    select(stream, isInHalo, halo, count); // Does not wait.
    //! [select]

    const bool isRight = isSorted && startsWith(stream, offsets, { 0, 3, 3, 5, 9 })
                         && startsWith(stream, order, { 4, 1, 3, 2, 0 }) && haloAtoms == 3
                         && startsWith(stream, halo, { 1, 2, 4 })
                         && startsWith(stream, count, { 3 });
    return isRight ? 0 : 1;
}
