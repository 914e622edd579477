// A call, in each form that takes a path of its own, allocates nothing once warm.
#include <functional>
#include <numeric>
#include <vector>

#include "gromacs/gpu_utils/for_each.h"
#include "gromacs/gpu_utils/pinned_vector.h"
#include "gromacs/gpu_utils/prepared_transfer.h"
#include "gromacs/linearalgebra/blas1.h"
#include "gromacs/reduction/reduce.h"
#include "gromacs/reduction/scatter_sum.h"
#include "gromacs/reduction/sum.h"
#include "gromacs/reduction/sum_accumulator.h"
#include "gromacs/tests/allocation_hooks.h"
#include "testutils/device_test.h"

namespace gmx::prim::test
{
namespace
{

// nvcc itself puts a copy of a host-device lambda on the heap, so these are classes.
struct One
{
    MDPRIM_HOST_DEVICE float operator()(Index /*i*/, Index /*k*/ = 0) const { return 1; }
};

struct AddOne
{
    MDPRIM_HOST_DEVICE void operator()(Index i, const ScatterAdder& adder) const
    {
        adder.add(i, 1.0);
    }
};

struct PullPair
{
    MDPRIM_HOST_DEVICE float operator()(Index i, Index k, const ScatterAdder& adder) const
    {
        adder.add(i, Vec3<float>(1, 2, 3));
        adder.add(k, Vec3<float>(-1, -2, -3));
        return 1;
    }
};

struct IgnoreTotal
{
    MDPRIM_HOST_DEVICE void operator()(Index /*i*/, const Vec3<double>& /*total*/) const {}
};

struct Accumulate
{
    SumAdder<float> adder;

    MDPRIM_HOST_DEVICE void operator()(Index /*i*/) const { adder.add(1); }
};

enum class Host
{
    Waits,
    GoesOn
};

class WarmCallTest : public DeviceTest
{
public:
    void expectWarm(const char* name, Host host, const std::function<void()>& call) const
    {
        call();
        call();
        const Allocations before = allocations();
        call();
        call();
        const Allocations after = allocations();
        EXPECT_EQ(after.made, before.made) << name;
        EXPECT_TRUE(host == Host::Waits || after.waits == before.waits) << name << " waits";
    }

    static std::vector<Index> sizes() { return { 1000, sizeForTest(300000, 3000) }; }
};

#define MDPRIM_EXPECT_WARM(host, ...) expectWarm(#__VA_ARGS__, Host::host, [&] { __VA_ARGS__; })

TEST_P(WarmCallTest, ArraysAndTransfers)
{
    const Stream& s = stream();
    const Stream other(device());
    for (const Index n : sizes())
    {
        std::vector<double> host(n);
        PinnedVector<float> pinned(n);
        DeviceArray<float> x(s, n);
        DeviceArray<int> y(s, n);
        const IndexMap map(s, std::vector<int>(n, 1), n);
        MDPRIM_EXPECT_WARM(Waits, upload(s, host, x));
        MDPRIM_EXPECT_WARM(Waits, upload(s, { { pinned, x }, { host, y } }));
        MDPRIM_EXPECT_WARM(Waits, uploadAsync(s, host, x, TransferOptions().gather(map)).wait());
        MDPRIM_EXPECT_WARM(Waits, download(s, { { x, host }, { y, pinned } }));
        MDPRIM_EXPECT_WARM(Waits, downloadAsync(s, x, host, TransferOptions().add()).wait());
        MDPRIM_EXPECT_WARM(GoesOn, copy(s, x, y, TransferOptions().gather(map)));

        std::vector<int> order(n);
        std::iota(order.begin(), order.end(), 0);
        const DeviceArray<int> orderThere = toDevice(order);
        IndexMap changing(s, order, n);
        PreparedTransfer scatter = prepareCopy(s, x, y, TransferOptions().scatter(changing));
        PreparedDownload down = prepareDownload(s, x, host, TransferOptions().gather(changing));
        MDPRIM_EXPECT_WARM(GoesOn, (changing.assign(s, orderThere, n), scatter.run()));
        MDPRIM_EXPECT_WARM(GoesOn, (changing.borrow(s, orderThere, n), scatter.run()));
        MDPRIM_EXPECT_WARM(Waits, (changing.assign(s, order, n), scatter.run(), down.run()));
        MDPRIM_EXPECT_WARM(Waits, (down.fetch(), down.deliver()));
        PreparedTransfer up = prepareUpload(s, host, x, TransferOptions().gather(changing));
        MDPRIM_EXPECT_WARM(Waits, up.run(), up.runAsync().wait());
        MDPRIM_EXPECT_WARM(GoesOn, fill(other, x, 1), x.clear(s), s.wait(other));
        MDPRIM_EXPECT_WARM(GoesOn, x.resize(s, n / 2), x.resize(s, n));
    }
}

TEST_P(WarmCallTest, Blas)
{
    const Stream& s = stream();
    for (const Index n : sizes())
    {
        DeviceArray<float> x(s, Layout::rows(n / 100, 100));
        DeviceArray<float> y(s, Layout::planes(n / 100, 100));
        DeviceArray<float> result(s, 1);
        DeviceArray<Index> place(s, 1);
        const DeviceArray<int> groups(s, n / 100);
        const std::vector<float> table(100, 1);
        std::vector<View<float>> views;
        for (Index i = 0; i < 1000; ++i)
        {
            views.push_back(viewOf(x.data() + i, 1, device()));
        }
        MDPRIM_EXPECT_WARM(GoesOn, scal(s, 2, x), axpy(s, result, x, y), axpby(s, 2, x, 3, y));
        MDPRIM_EXPECT_WARM(GoesOn, swap(s, x, y), iamax(s, x, place));
        MDPRIM_EXPECT_WARM(GoesOn, dot(s, x, y, result), nrm2(s, x, result), asum(s, y, result));
        MDPRIM_EXPECT_WARM(GoesOn, scalAndSumOfSquares(s, 2, x, result));
        MDPRIM_EXPECT_WARM(GoesOn, scalBatch(s, 2, views));
        MDPRIM_EXPECT_WARM(Waits, dot(s, x, y), sumOfSquares(s, x), iamax(s, y));
        MDPRIM_EXPECT_WARM(Waits, scal(s, table, x), axpby(s, table, x, table, y));
        MDPRIM_EXPECT_WARM(Waits, scalAndSumOfSquares(s, table, x));
        MDPRIM_EXPECT_WARM(Waits, scalByGroup(s, table, groups, x));
    }
}

TEST_P(WarmCallTest, Reductions)
{
    const Stream& s = stream();
    for (const Index n : sizes())
    {
        const DeviceArray<float> x(s, Layout::rows(n / 100, 100));
        const DeviceArray<int> integers(s, n);
        DeviceArray<float> results(s, 2);
        std::vector<float> components(100);
        const Segments segments = Segments::fromOffsets(s, std::vector<Index>{ 0, 1, n });
        ScatterSum forces(s, n, 1, 0x1p-20);
        SumAccumulator<float> accumulator(s);
        MDPRIM_EXPECT_WARM(Waits, sum(s, x), exactSum(s, x), compensatedSum(s, x),
                           sum(s, integers));
        MDPRIM_EXPECT_WARM(Waits, sumComponents(s, x, components));
        MDPRIM_EXPECT_WARM(Waits, reduce(s, n, One()), reduce(s, n, Maximum<float>(), One()));
        MDPRIM_EXPECT_WARM(GoesOn, reduce(s, segments, One(), results));
        MDPRIM_EXPECT_WARM(GoesOn, forces.clear(s), scatter(s, forces, n, AddOne()),
                           forces.totalsAsync(s));
        MDPRIM_EXPECT_WARM(Waits, forces.reset(s, n), forces.totals(s));
        MDPRIM_EXPECT_WARM(Waits, forEach(s, n, Accumulate{ accumulator.adder() }),
                           accumulator.value(s));
    }
}

TEST_P(WarmCallTest, ForcesOverLists)
{
    const Stream& s = stream();
    for (const Index n : sizes())
    {
        const DeviceArray<Index> offsets = prim::toDevice(s, std::vector<Index>{ 0, 1, n });
        const DeviceArray<int> lengths(s, n);
        Segments list;
        ScatterSum sums(s, n, 3, 0x1p-20);
        DeviceArray<Vec3<float>> forces(s, n);
        DeviceArray<double> energy(s, 1);
        DeviceArray<std::int64_t> state(s, sums.stateSize(n));
        MDPRIM_EXPECT_WARM(GoesOn, list.assign(s, lengths, 4), list.assign(s, offsets));
        MDPRIM_EXPECT_WARM(GoesOn, scatter(s, sums, list, PullPair()), sums.takeTotals(s, forces));
        MDPRIM_EXPECT_WARM(GoesOn, scatter(s, sums, list, PullPair(), energy),
                           forEachTotal(s, sums, IgnoreTotal()));
        MDPRIM_EXPECT_WARM(GoesOn, sums.saveState(s, state), sums.addState(s, state));
    }
}

MDPRIM_TEST_ON_EACH_DEVICE(WarmCallTest);

} // namespace
} // namespace gmx::prim::test
