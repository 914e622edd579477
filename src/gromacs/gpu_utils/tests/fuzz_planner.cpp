// Builds any two views of one block. A copy must be refused untouched, or match a plain loop.
#include <cstdlib>
#include <numeric>
#include <stdexcept>
#include <vector>

#include "gromacs/gpu_utils/tests/random_array.h"
#include "gromacs/gpu_utils/transfer/plan/staging.h"
#include "gromacs/gpu_utils/transfer/plan/tiling.h"
#include "gromacs/gpu_utils/transfer/plan/transfer_plan.h"

using namespace gmx::prim;

namespace
{

constexpr Index c_blockSize = 4096;

void require(bool holds)
{
    if (!holds)
    {
        std::abort();
    }
}

//! Hands out the input's bytes as numbers, then zeros.
struct Input
{
    const std::uint8_t* next;
    const std::uint8_t* end;

    std::uint64_t take(int bytes)
    {
        std::uint64_t value = 0;
        for (; bytes > 0 && next != end; --bytes)
        {
            value = value << 8 | *next++;
        }
        return value;
    }
};

Index drawNumber(Input* input)
{
    const auto small = static_cast<std::int8_t>(input->take(1));
    return small == INT8_MIN ? static_cast<Index>(input->take(8)) : small;
}

Layout drawLayout(Input* input, const test::Shape& n)
{
    const Index a = drawNumber(input);
    const Index b = drawNumber(input);
    const Index c = drawNumber(input);
    Layout layout;
    switch (input->take(1) % 6)
    {
        case 0: layout = Layout::rows(n[0], n[1], a); break;
        case 1: layout = Layout::planes(n[0], n[1], a); break;
        case 2: layout = Layout::packs(n[0], n[1], a); break;
        case 3: layout = Layout::grid(n[0], n[1], n[2], static_cast<AxisOrder>(a & 7)); break;
        case 4: layout = Layout::strided({ n[0], n[1] }, { a, b }); break;
        default: layout = Layout::strided({ n[0], n[1], n[2] }, { a, b, c });
    }
    switch (input->take(1) % 6)
    {
        case 0: return layout.paddedTo(b);
        case 1: return layout.slice(static_cast<int>(a & 3), b, c);
        case 2: return layout.reversed(static_cast<int>(b & 3));
        case 3: return layout.transposed(static_cast<int>(b & 3), static_cast<int>(c & 3));
        case 4: return layout.unfolded(b);
        default: return layout;
    }
}

test::Shape shapeOf(const Layout& layout)
{
    return { layout.extent(0), layout.extent(1), layout.extent(2) };
}

bool liesInBlock(const Layout& layout, Index first)
{
    bool isInside = layout.size() > 0 && layout.size() <= c_blockSize;
    test::forEachIndex(isInside ? shapeOf(layout) : test::Shape{},
                       [&](Index i, Index j, Index k)
                       {
                           const Index place = first + layout.offset(i, j, k);
                           isInside = isInside && place >= 0 && place < c_blockSize;
                       });
    return isInside;
}

//! Plans the GPU's part too, which needs no GPU.
void checkTiles(const Transfer& transfer)
{
    const detail::TransferPlan plan({ transfer }, detail::Direction::Copy, Stream(Device::cpu()));
    for (const detail::CopyTask& task : plan.tasks())
    {
        detail::forEachStagedPart(task, detail::Direction::Upload, 1024,
                                  [](const detail::CopyTask& part)
                                  {
                                      const detail::Tiling tiling =
                                              tilingOf(part, detail::AxisRanges::whole(part), 3);
                                      require(part.size() * stagedScalarBytes(part) <= 1024
                                              && tiling.write.threads <= detail::c_tileThreads);
                                  });
    }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    Input input = { data, data + size };
    std::vector<float> block(c_blockSize);
    std::iota(block.begin(), block.end(), 0);
    std::vector<float> expected = block;
    try
    {
        const test::Shape shape = { drawNumber(&input), drawNumber(&input), drawNumber(&input) };
        const Layout from = drawLayout(&input, shape);
        const Layout to = drawLayout(&input, shape);
        const Index fromFirst = static_cast<Index>(input.take(2)) % c_blockSize;
        const Index toFirst = static_cast<Index>(input.take(2)) % c_blockSize;
        if (!liesInBlock(from, fromFirst) || !liesInBlock(to, toFirst))
        {
            return 0;
        }
        const Transfer transfer(viewOf(&block[fromFirst], from), viewOf(&block[toFirst], to));
        copy(Stream(Device::cpu()), { transfer });
        checkTiles(transfer);
        test::forEachIndex(shapeOf(from),
                           [&](Index i, Index j, Index k)
                           {
                               expected[toFirst + to.offset(i, j, k)] =
                                       static_cast<float>(fromFirst + from.offset(i, j, k));
                           });
    }
    catch (const std::logic_error&) // NOLINT(bugprone-empty-catch): refused, so nothing may have
                                    // changed.
    {}
    require(block == expected);
    return 0;
}
