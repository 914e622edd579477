#include <utility>

#include <cuda/std/complex>
#include <thrust/complex.h>

#include "gromacs/math/benchmarks/peers.h"
#include "gromacs/math/tests/apply.h"

namespace gmx::mathtest
{
namespace
{

template<typename Z, Function F, typename T = typename Z::value_type>
__global__ void __launch_bounds__(c_blockSize)
        repeatKernel(const Operands<T>* operands, Result<T>* results, int repeats)
{
    constexpr T c_nudge = 0x1p-12;
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    Operands<T> in = operands[i];
    Result<T> sum = { -T(0), -T(0) };
#pragma unroll 1
    for (int repeat = 0; repeat < repeats; ++repeat)
    {
        const Z z(in.a, in.b);
        Z value;
        if constexpr (F == Function::Polar && std::is_same_v<Z, thrust::complex<T>>)
        {
            value = thrust::polar(in.a, in.b);
        }
        else if constexpr (F == Function::Polar && std::is_same_v<Z, cuda::std::complex<T>>)
        {
            value = cuda::std::polar(in.a, in.b);
        }
        else
        {
            value = prim::test::applyToComplex(F, z, Z(in.c, in.d));
        }
        sum = { sum.first + value.real(), sum.second + value.imag() };
        in = { in.a + c_nudge, in.b + c_nudge, in.c + c_nudge, in.d + c_nudge };
    }
    results[i] = sum;
}

template<typename Z, std::size_t... Index>
auto kernelOf(Function function, std::index_sequence<Index...> /*functions*/)
{
    constexpr bool c_isOurs = prim::detail::c_isOwnComplex<Z>;
    const std::array kernels = {
        repeatKernel<Z, (c_isOurs || peersHave(Function(Index)) ? Function(Index)
                                                                : Function::Multiply)>...
    };
    return kernels.at(static_cast<std::size_t>(function));
}

} // namespace

template<typename T>
void launchRepeated(Library library, Function function, const Operands<T>* operands,
                    Result<T>* results, int count, int repeats)
{
    constexpr auto c_all = std::make_index_sequence<std::size(c_complexFunctions)>();
    const auto kernel = library == Library::Mdprim ? kernelOf<prim::Complex<T>>(function, c_all)
                        : library == Library::CudaStd
                                ? kernelOf<cuda::std::complex<T>>(function, c_all)
                                : kernelOf<thrust::complex<T>>(function, c_all);
    kernel<<<count / c_blockSize, c_blockSize>>>(operands, results, repeats);
}

template void launchRepeated(Library, Function, const Operands<float>*, Result<float>*, int, int);
template void launchRepeated(Library, Function, const Operands<double>*, Result<double>*, int, int);

} // namespace gmx::mathtest
