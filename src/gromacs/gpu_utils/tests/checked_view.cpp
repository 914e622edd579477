#ifndef MDPRIM_CHECKED
#    define MDPRIM_CHECKED
#endif

#include <unistd.h>

#include <cstdio>

#include <gmock/gmock.h>

#include "gromacs/gpu_utils/for_each.h"
#include "gromacs/math/vec3.h"
#include "testutils/device_test.h"

namespace gmx::prim::test
{
namespace
{

using testing::ContainsRegex;
using testing::ThrowsMessage;

TEST(CheckedViewTest, KeepsItsChecksBesideAnUncheckedFile)
{
    float memory[8] = {};
    float& (View<float>::* const volatile at)(Index) const = &View<float>::operator[];
    EXPECT_THROW((viewOf(memory, 4).*at)(5), std::out_of_range);
}

TEST(CheckedViewTest, ChecksEachIndex)
{
    float memory[24] = {};
    const View<float> grid = viewOf(memory, Layout::grid(2, 3, 4));
    EXPECT_EQ(&grid(1, 2, 3), &memory[23]);
    EXPECT_THAT([&] { grid(-1); }, ThrowsMessage<std::out_of_range>(ContainsRegex("-1 .* axis 0")));
    EXPECT_THAT([&] { grid(0, 3); }, ThrowsMessage<std::out_of_range>(ContainsRegex("axis 1")));
    EXPECT_THAT([&] { grid(0, 0, 5); },
                ThrowsMessage<std::out_of_range>(ContainsRegex(
                        "index 5 is outside axis 2, of extent 4, of the view of 2 x 3 x 4")));
}

//! Makes one mistake, with one index, on 100 vectors.
struct Misuse
{
    enum class Kind
    {
        PastTheEnd,
        ComponentOfAList,
        TableAsList
    };

    View<Vec3<float>> vectors;
    View<float> table;
    Kind kind;

    MDPRIM_HOST_DEVICE void operator()(Index i) const
    {
        switch (kind)
        {
            case Kind::PastTheEnd: vectors[i + 1][0] = 1; break;
            case Kind::ComponentOfAList: vectors(i, 2)[0] = 1; break;
            case Kind::TableAsList: table[i] = 1; break;
        }
    }
};

class CheckedKernelTest : public DeviceTest
{
protected:
    //! A kernel's error spoils its whole process, so the mistake is made in another one.
    void expectReport(Misuse::Kind kind, Device memory, const char* pattern)
    {
        GTEST_FLAG_SET(death_test_style, "threadsafe");
        const auto run = [&]
        {
            dup2(STDERR_FILENO, STDOUT_FILENO);
            DeviceArray<Vec3<float>> array(Stream(memory), 100);
            try
            {
                forEach(stream(), 100, Misuse{ array.view(), array.view().scalars(), kind });
                stream().synchronize();
            }
            catch (const std::exception& error)
            {
                std::puts(error.what());
                std::fflush(stdout);
                _exit(3);
            }
        };
        EXPECT_EXIT(run(), testing::ExitedWithCode(3), pattern);
    }
};

TEST_P(CheckedKernelTest, NamesTheIndexTheExtentAndTheView)
{
    expectReport(Misuse::Kind::PastTheEnd, device(),
                 "index 100 .*axis 0, of extent 100, .*view of 100 ");
}

TEST_P(CheckedKernelTest, RefusesAComponentOfAListOfVectors)
{
    expectReport(Misuse::Kind::ComponentOfAList, device(), "index 2 .*axis 1.*lacks");
}

TEST_P(CheckedKernelTest, RefusesBracketsOnATable)
{
    expectReport(Misuse::Kind::TableAsList, device(), "needs a view with one axis");
}

MDPRIM_TEST_ON_EACH_DEVICE(CheckedKernelTest);

using CheckedSideTest = CheckedKernelTest;

TEST_P(CheckedSideTest, AKernelCannotIndexHostMemory)
{
    expectReport(Misuse::Kind::PastTheEnd, Device::cpu(), "is in host memory");
}

TEST_P(CheckedSideTest, TheHostCannotIndexDeviceMemory)
{
    DeviceArray<float> array(stream(), 3);
    EXPECT_THAT([&] { array.view()[0]; },
                ThrowsMessage<std::invalid_argument>(ContainsRegex("memory of GPU")));
}

MDPRIM_TEST_ON_GPU(CheckedSideTest);

} // namespace
} // namespace gmx::prim::test
