#include <array>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "gromacs/gpu_utils/pinned_vector.h"
#include "gromacs/gpu_utils/transfer.h"

namespace gmx::prim::test
{
namespace
{

using testing::ElementsAre;

//! Has `data()` and `size()` as a span does, but keeps its elements at any places.
struct Picked
{
    float* memory;
    std::vector<int> places;

    float* data() const { return memory; }
    std::size_t size() const { return places.size(); }
    float& operator[](std::size_t i) const { return memory[places[i]]; }
};

//! Has iterators of a class of their own, and no `[]`.
struct Backwards
{
    std::array<float, 3> values;

    const float* data() const { return values.data(); }
    std::size_t size() const { return values.size(); }
    auto begin() const { return values.rbegin(); }
    auto end() const { return values.rend(); }
};

TEST(ContainerTest, StandardOnesAreFlat)
{
    std::vector<float> vector(5);
    const std::array<double, 4> array{};
    std::string text = "abc";
    PinnedVector<int> pinned(2);
    const auto list = { 1, 2 };
    EXPECT_EQ(viewOf(vector).data(), vector.data());
    EXPECT_EQ(viewOf(vector).layout(), Layout::flat(5));
    EXPECT_EQ(viewOf(array).layout(), Layout::flat(4));
    EXPECT_EQ(viewOf(text).layout(), Layout::flat(3));
    EXPECT_EQ(viewOf(pinned).layout(), Layout::flat(2));
    EXPECT_EQ(viewOf(list).layout(), Layout::flat(2));
}

TEST(ContainerTest, AStridedClassGivesItsOwnElements)
{
    const Stream stream(Device::cpu());
    float memory[] = { 1, 10, 100, 2, 20, 200, 3 };
    const Picked column = { memory, { 0, 3, 6 } };
    const Picked run = { memory, { 0, 1, 2 } };
    const Picked none = { nullptr, {} };
    const Backwards backwards = { { 3, 2, 1 } };
    EXPECT_THAT(toHost(stream, column), ElementsAre(1, 2, 3));
    EXPECT_THAT(toHost(stream, backwards), ElementsAre(1, 2, 3));
    EXPECT_EQ(viewOf(run).layout(), Layout::flat(3));
    EXPECT_EQ(viewOf(none).size(), 0);
}

TEST(ContainerTest, UnevenOrShiftedElementsAreRefused)
{
    float memory[8] = {};
    for (const std::vector<int>& places :
         { std::vector{ 0, 1, 3, 2, 4 }, { 0, 1, 3 }, { 1, 2, 3 } })
    {
        const Picked picked = { memory, places };
        EXPECT_THROW(viewOf(picked), std::invalid_argument);
    }
}

} // namespace
} // namespace gmx::prim::test
