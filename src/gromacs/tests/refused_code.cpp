// Each macro switches on one natural mistake, which must get a message of its own.
#include <iostream>
#include <vector>

#include "gromacs/gpu_utils/for_each.h"
#include "gromacs/linearalgebra/blas1.h"
#include "gromacs/reduction/reduce.h"
#include "gromacs/reduction/scatter_sum.h"
#include "gromacs/reduction/sum.h"

namespace gmx::prim::test
{

struct Opaque
{
    int first;
    float second;
};

void makeMistake([[maybe_unused]] const Stream& stream, [[maybe_unused]] const View<float>& x,
                 [[maybe_unused]] const View<double>& y, [[maybe_unused]] ScatterSum& forces)
{
#if defined(NVCC_DEVICE_LAMBDA_IN_REDUCE)
    reduce(stream, 3, [=] __device__(Index i) { return x[i]; });
#elif defined(NVCC_DEVICE_LAMBDA_IN_FOR_EACH)
    forEach(stream, 3, [=] __device__(Index i) { x[i] = 0; });
#elif defined(FUNCTOR_WITHOUT_SEGMENT)
    reduce(stream, Segments::uniform(2, 3), [=](Index i) { return x[i]; }, x);
#elif defined(FUNCTOR_WITHOUT_ADDER)
    scatter(stream, forces, 3, [=](Index i) { x[i] = 0; });
#elif defined(NO_RESOLUTION)
    const ScatterSum sums(stream, 10, 3);
#elif defined(MUTABLE_FUNCTOR)
    forEach(stream, 3, [calls = 0](Index) mutable { ++calls; });
#elif defined(SUM_OF_STRUCTS)
    reduce(stream, 3, [](Index) { return Opaque(); });
#elif defined(POINTER_FOR_ARRAY)
    scal(stream, 2.0F, x.data());
#elif defined(NUMBER_FOR_RESULT)
    float total = 0;
    sum(stream, x, total);
#elif defined(CONST_ARRAY_WRITTEN)
    const std::vector<float> fixed(3);
    axpy(stream, 2.0F, x, fixed);
#elif defined(MIXED_PRECISIONS)
    dot(stream, x, y);
#elif defined(BLAS_OF_INTEGERS)
    scal(stream, 2, View<int>());
#elif defined(TEMPORARY_FACTORS)
    scal(stream, std::vector<float>(3), x);
#elif defined(UNPRINTABLE_ELEMENTS)
    std::cout << View<Opaque>();
#endif
}

} // namespace gmx::prim::test
