// Linked with checked_view.cpp, which indexes the same type of view.
#undef MDPRIM_CHECKED
#ifndef NDEBUG
#    define NDEBUG
#endif

#include <gtest/gtest.h>

#include "gromacs/gpu_utils/view.h"

namespace gmx::prim::test
{
namespace
{

TEST(UncheckedViewTest, DoesNotGetTheChecksOfAnotherFile)
{
    float memory[8] = {};
    // The call goes through the linker's choice, as it would if nothing were inlined.
    float& (View<float>::* const volatile at)(Index) const = &View<float>::operator[];
    EXPECT_EQ(&(viewOf(memory, 4).*at)(5), &memory[5]);
}

} // namespace
} // namespace gmx::prim::test
