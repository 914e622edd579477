// The types in users' kernels, and beside CUDA's libraries.
#include <cub/device/device_reduce.cuh>
#include <cuda/std/complex>
#include <cufft.h>
#include <thrust/complex.h>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>

#include "gromacs/math/collectives.h"
#include "gromacs/math/complex.h"
#include "gromacs/math/double_word.h"
#include "gromacs/math/tests/gpu_vector.h"
#include "testutils/device_test.h"

namespace gmx::prim::test
{
namespace
{

using mathtest::GpuVector;

class KernelTest : public DeviceTest
{};

MDPRIM_TEST_ON_GPU(KernelTest);

//! One of each kind of value, so that each reduction is compiled once.
struct Totals
{
    Complex<float> z;
    DoubleSingle single;
    DoubleDouble twice;
    Vec3<double> v{};
    Vec3<DoubleSingle> force{};
    Complex<DoubleDouble> amplitude;

    __host__ __device__ Totals& operator+=(const Totals& b)
    {
        *this = { z + b.z, single + b.single, twice + b.twice,
                  v + b.v, force + b.force,   amplitude + b.amplitude };
        return *this;
    }
};

//! Returns \p n times a term whose sums are exact only if no low word is lost.
__host__ __device__ Totals terms(int n)
{
    const DoubleSingle single = DoubleSingle(1 + 0x1p-30) * n;
    const DoubleDouble twice = DoubleDouble(1, 0x1p-70) * n;
    return { Complex<float>(1, -2) * n, single,      twice, Vec3<double>(1, 2, 3) * n,
             { single, -single, 0 },    { twice, n } };
}

void expectTerms(const Totals& totals, int n)
{
    const Totals expected = terms(n);
    EXPECT_EQ(totals.z, expected.z);
    EXPECT_EQ(totals.single, expected.single);
    EXPECT_EQ(totals.twice, expected.twice);
    EXPECT_EQ(totals.v, expected.v);
    EXPECT_EQ(totals.force, expected.force);
    EXPECT_EQ(totals.amplitude, expected.amplitude);
}

__global__ void shuffleKernel(Totals* out)
{
    const Totals own = terms(threadIdx.x);
    const Totals moved[] = { shuffle(own, 20),
                             shuffleUp(own, 2),
                             shuffleDown(own, 3),
                             shuffleXor(own, 4),
                             shuffleDown(own, 3, c_allLanes, 8),
                             plainWarpSum(own) };
    for (int i = 0; i < 6 && threadIdx.x == 5; ++i)
    {
        out[i] = moved[i];
    }
}

TEST_P(KernelTest, ShufflesMoveWholeValues)
{
    const GpuVector<Totals> out(6);
    shuffleKernel<<<1, 32>>>(out.data());
    const int sources[] = { 20, 3, 8, 1, 5, 31 * 16 };
    for (int i = 0; i < 6; ++i)
    {
        expectTerms(out.toHost()[i], sources[i]);
    }
}

__device__ void addAtomically(Totals* target, const Totals& term)
{
    atomicAdd(&target->z, static_cast<float2>(term.z));
    atomicAdd(&target->single, term.single);
    atomicAdd(&target->twice, term.twice);
    atomicAdd(&target->v, static_cast<double3>(term.v));
    atomicAdd(&target->force, term.force);
    atomicAdd(&target->amplitude, term.amplitude);
}

__global__ void atomicKernel(Totals* out)
{
    extern __shared__ Totals shared[];
    Totals& ofBlock = shared[0];
    if (threadIdx.x == 0)
    {
        ofBlock = sumIdentity<Totals>();
    }
    __syncthreads();
    addAtomically(&ofBlock, terms(1));
    addAtomically(out, terms(2));
    __syncthreads();
    if (threadIdx.x == 0)
    {
        addAtomically(out, ofBlock);
    }
}

TEST_P(KernelTest, AtomicSumsLoseNothing)
{
    const GpuVector<Totals> out(1);
    atomicKernel<<<16, 64, sizeof(Totals)>>>(out.data());
    expectTerms(out.toHost()[0], 3 * 16 * 64);
}

template<typename T>
T cubSum(T term, int count)
{
    const GpuVector<T> in(std::vector<T>(count, term));
    const GpuVector<T> out(1);
    std::size_t bytes = 0;
    mathtest::checkCuda(cub::DeviceReduce::Sum(nullptr, bytes, in.data(), out.data(), count));
    const GpuVector<char> scratch(bytes);
    mathtest::checkCuda(
            cub::DeviceReduce::Sum(scratch.data(), bytes, in.data(), out.data(), count));
    return out.toHost()[0];
}

TEST_P(KernelTest, CubAndThrustReduce)
{
    constexpr int c_count = 20001;
    EXPECT_EQ(cubSum(terms(1).force, c_count), terms(c_count).force);
    EXPECT_EQ(cubSum(terms(1).twice, c_count), terms(c_count).twice);

    using Z = Complex<float>;
    const GpuVector<Z> turns(std::vector<Z>(c_count, Z(0, 1)));
    EXPECT_EQ(thrust::reduce(thrust::device, turns.data(), turns.data() + c_count,
                             productIdentity<Z>(), cuda::std::multiplies<Z>()),
              Z(0, 1));
}

template<typename T, typename Pair>
__host__ __device__ Complex<T> throughEveryLibrary(Complex<T> z)
{
    const cuda::std::complex<T> standard = z;
    thrust::complex<T> other = Complex<T>(standard) + standard;
    other += static_cast<thrust::complex<T>>(z);
    const Pair pair = Complex<T>(other) * z;
    return Complex<T>(pair) + Complex<T>(pair.x, pair.y)
           + Complex<T>(other.real(), standard.imag());
}

__global__ void conversionKernel(Complex<double>* z)
{
    *z = throughEveryLibrary<double, double2>(*z)
         + throughEveryLibrary<float, float2>(Complex<float>(*z));
}

TEST_P(KernelTest, ConvertsToAndFromCudasComplexTypes)
{
    const Complex<double> z(1, 2);
    const GpuVector<Complex<double>> value(std::vector{ z });
    conversionKernel<<<1, 1>>>(value.data());
    EXPECT_EQ(value.toHost()[0], Complex<double>(-30, 52));
    EXPECT_EQ((throughEveryLibrary<double, double2>(z)), Complex<double>(-15, 26));
}

TEST_P(KernelTest, ArraysGoToCufftAsTheyAre)
{
    std::vector<Complex<float>> values(8);
    values[1] = { 0, 1 };
    const GpuVector<Complex<float>> onDevice(values);
    auto* data = reinterpret_cast<cufftComplex*>(onDevice.data());
    cufftHandle plan{};
    ASSERT_EQ(cufftPlan1d(&plan, 8, CUFFT_C2C, 1), CUFFT_SUCCESS);
    ASSERT_EQ(cufftExecC2C(plan, data, data, CUFFT_FORWARD), CUFFT_SUCCESS);
    values = onDevice.toHost();
    cufftDestroy(plan);
    for (int k = 0; k < 8; ++k)
    {
        EXPECT_LT(abs(values[k] - cis((2 - k) * std::atan(1.0))), 1e-6);
    }
}

} // namespace
} // namespace gmx::prim::test
