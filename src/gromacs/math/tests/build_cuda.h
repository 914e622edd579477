/*! \internal \file
 * \brief The library's kernels as nvcc builds them with the including file's flags.
 */
#ifndef MDPRIM_MATH_TESTS_BUILD_CUDA_H
#define MDPRIM_MATH_TESTS_BUILD_CUDA_H

#include "gromacs/math/tests/apply.h"
#include "gromacs/math/tests/cases.h"
#include "gromacs/math/tests/gpu_vector.h"

namespace gmx::prim::test
{

template<typename T>
__global__ void evaluateKernel(Function function, const Operands<T>* operands, Result<T>* results,
                               std::size_t count)
{
    if (const std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count)
    {
        results[i] = apply(function, operands[i]);
    }
}

template<typename T>
std::vector<Result<T>> evaluateOnGpu(Function function, const std::vector<Operands<T>>& operands)
{
    const mathtest::GpuVector<Operands<T>> in(operands);
    const mathtest::GpuVector<Result<T>> out(operands.size());
    evaluateKernel<<<operands.size() / 128 + 1, 128>>>(function, in.data(), out.data(),
                                                       operands.size());
    return out.toHost();
}

static __global__ void casesKernel(Failures* failures)
{
    *failures = checkCases<true>();
}

inline std::vector<int> failedCasesOnGpu()
{
    const mathtest::GpuVector<Failures> out(1);
    casesKernel<<<1, 1>>>(out.data());
    const Failures failures = out.toHost()[0];
    return { failures.lines, failures.lines + failures.count };
}

inline bool registerGpuBuild(const char* name)
{
    mathtest::builds().push_back({ name,
                                   true,
                                   false,
                                   true,
                                   { evaluateOnGpu<float>, evaluateOnGpu<double>, nullptr },
                                   failedCasesOnGpu });
    return true;
}

} // namespace gmx::prim::test

#endif
