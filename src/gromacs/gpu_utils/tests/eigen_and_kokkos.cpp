#include <Eigen/Core>
#include <Kokkos_Core.hpp>
#include <gtest/gtest.h>

#include "gromacs/gpu_utils/transfer.h"

namespace gmx::prim::test
{
namespace
{

template<typename Array>
void expectSameVector(Array&& array)
{
    const auto view = viewOf(array);
    ASSERT_EQ(view.layout().rank(), 1);
    ASSERT_EQ(view.size(), Index(array.size()));
    for (Index i = 0; i < view.size(); ++i)
    {
        EXPECT_EQ(&view[i], &array(i));
    }
}

template<typename Array>
void expectSameMatrix(Array&& array, Index rows, Index columns)
{
    const auto view = viewOf(array);
    ASSERT_EQ(view.layout().dense(), Layout::rows(rows, columns).dense());
    for (Index n = 0; n < view.size(); ++n)
    {
        EXPECT_EQ(&view(n / columns, n % columns), &array(n / columns, n % columns));
    }
}

TEST(EigenTest, ArraysAndBlocksKeepTheirElements)
{
    Eigen::MatrixXf byColumns(5, 4);
    Eigen::Matrix<double, 5, 4, Eigen::RowMajor> byRows;
    expectSameMatrix(byColumns, 5, 4);
    expectSameMatrix(byColumns.block(1, 1, 3, 2), 3, 2);
    expectSameMatrix(byRows.block(1, 1, 3, 2), 3, 2);
    expectSameMatrix(byRows.transpose(), 4, 5);
    expectSameVector(byColumns.row(2));
    expectSameVector(byColumns.diagonal());
    expectSameVector(byRows.col(1));
    expectSameVector(Eigen::Map<Eigen::VectorXf, 0, Eigen::InnerStride<3>>(byColumns.data(), 4));
}

TEST(EigenTest, ATemporaryBlockTakesPartInATransfer)
{
    Eigen::Matrix3f matrix;
    matrix << 1, 2, 3, 10, 20, 30, 100, 200, 300;
    const Stream stream(Device::cpu());
    EXPECT_EQ(toHost(stream, viewOf(matrix.row(0))), (std::vector<float>{ 1, 2, 3 }));
    copy(stream, matrix.row(0), matrix.row(2));
    EXPECT_EQ(matrix(2, 1), 2);
    static_assert(!detail::c_isArray<Eigen::Matrix3f> && !detail::c_isArray<Eigen::MatrixXf>);
}

TEST(KokkosTest, ViewsAndSubviewsKeepTheirElements)
{
    const Kokkos::ScopeGuard kokkos;
    const Kokkos::View<double* [3], Kokkos::LayoutLeft, Kokkos::HostSpace> left("left", 5);
    const Kokkos::View<float**, Kokkos::LayoutRight, Kokkos::HostSpace> right("right", 5, 4);
    const Kokkos::View<int***, Kokkos::HostSpace> grid("grid", 2, 3, 4);
    expectSameMatrix(left, 5, 3);
    expectSameMatrix(Kokkos::subview(right, std::pair(1, 4), std::pair(1, 3)), 3, 2);
    expectSameVector(Kokkos::subview(left, 2, Kokkos::ALL()));
    EXPECT_EQ(&viewOf(Kokkos::subview(right, Kokkos::ALL(), 1))[3], &right(3, 1));
    EXPECT_EQ(viewOf(grid).layout(), Layout::grid(2, 3, 4));
    EXPECT_EQ(viewOf(grid).device(), Device::cpu());
    EXPECT_THROW(viewOf(Kokkos::View<int*, Kokkos::HostSpace>("last", 3)), std::invalid_argument);
}

// Debian's Kokkos has no other space than the host's.
TEST(KokkosTest, TheMemorySpaceNamesTheDevice)
{
    EXPECT_EQ(detail::deviceOfKokkosSpace("CudaHostPinned", nullptr), Device::cpu());
    EXPECT_THROW(detail::deviceOfKokkosSpace("HIP", nullptr), std::invalid_argument);
}

TEST(KokkosTest, CudaSpaceNamesTheGpu)
{
    if (!Device::best().isGpu())
    {
        GTEST_SKIP() << "No GPU is present";
    }
    const Stream stream(Device::all().back());
    const DeviceArray<float> array(stream, 3);
    EXPECT_EQ(detail::deviceOfKokkosSpace("Cuda", array.data()), stream.device());
}

} // namespace
} // namespace gmx::prim::test
