#include <cuda/std/mdspan>
#include <gtest/gtest.h>

#include "gromacs/gpu_utils/view.h"

namespace gmx::prim::test
{
namespace
{

namespace md = cuda::std;

template<typename Order, typename Extents = md::dextents<int, 2>>
using Table = md::mdspan<float, Extents, Order>;

TEST(MdspanTest, GivesAViewOfItsElements)
{
    float memory[40] = {};
    const md::dextents<int, 2> extents(4, 3);
    EXPECT_EQ(viewOf(Table<md::layout_right>(memory, extents)).layout(), Layout::rows(4, 3));
    EXPECT_EQ(viewOf(Table<md::layout_left>(memory, extents)).layout(), Layout::planes(4, 3));
    const Table<md::layout_stride> gapped(memory + 1, { extents, md::array<int, 2>{ 2, 10 } });
    EXPECT_EQ(&viewOf(gapped)(3, 2), &memory[27]);
    EXPECT_EQ(viewOf(gapped, Device::best()).device(), Device::best());
    EXPECT_EQ(viewOf(md::mdspan<const float, md::extents<int, 2, 3, 4>>(memory)).layout(),
              Layout::grid(2, 3, 4));
}

TEST(MdspanTest, AViewConvertsToOne)
{
    float memory[40] = {};
    const View<float> rows = viewOf(memory, Layout::rows(4, 3));
    const md::mdspan<const float, md::extents<int, md::dynamic_extent, 3>> fixed = rows;
    const Table<md::layout_left> left = rows.transposed();
    const Table<md::layout_stride> part = rows.components(1, 2);
    const Table<md::layout_stride> none = rows.slice(0, 0);
    EXPECT_EQ(&fixed(2, 1), &memory[7]);
    EXPECT_EQ(&left(1, 2), &memory[7]);
    EXPECT_EQ(&part(2, 0), &memory[7]);
    EXPECT_EQ(part.extent(1), 2);
    EXPECT_TRUE(none.empty());
    static_assert(!std::is_convertible_v<View<const float>, Table<md::layout_right>>);
}

template<typename Mdspan>
void expectRefusal(const View<float>& view)
{
    EXPECT_THROW([[maybe_unused]] const Mdspan span = view, std::invalid_argument) << view.layout();
}

TEST(MdspanTest, OneThatCannotDescribeTheViewIsRefused)
{
    float memory[400] = {};
    const View<float> rows = viewOf(memory, Layout::rows(100, 3));
    expectRefusal<Table<md::layout_left>>(rows);
    expectRefusal<Table<md::layout_right>>(rows.component(0));
    expectRefusal<Table<md::layout_right, md::extents<int, 100, 4>>>(rows);
    expectRefusal<Table<md::layout_right, md::dextents<signed char, 2>>>(rows);
    expectRefusal<Table<md::layout_stride>>(rows.reversed());
    expectRefusal<Table<md::layout_stride>>(viewOf(memory, Layout::packs(8, 3, 4)));
}

} // namespace
} // namespace gmx::prim::test
