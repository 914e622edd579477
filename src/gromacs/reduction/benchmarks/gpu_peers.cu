#include "gromacs/reduction/benchmarks/gpu_peers.h"

#include <memory>

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

namespace gmx::prim::test
{
namespace
{

//! Times \p repeats of `call(scratch, bytes, results, repeat)`, after asking it for its size.
template<typename Result, typename Call>
Timer timerFor(const Stream& stream, const Call& call, int repeats = 1, Index results = 1)
{
    std::size_t bytes = 0;
    call(nullptr, bytes, static_cast<Result*>(nullptr), 0);
    const auto scratch = std::make_shared<DeviceArray<char>>(stream, static_cast<Index>(bytes) + 1);
    const auto output = std::make_shared<DeviceArray<Result>>(stream, results);
    return streamTimer(stream.native(),
                       [=]() mutable
                       {
                           for (int repeat = 0; repeat < repeats; ++repeat)
                           {
                               call(scratch->data(), bytes, output->data(), repeat);
                           }
                       });
}

//! Reads only what one quantity needs.
template<typename T>
struct OneQuantity
{
    MotionTerms<T> terms;
    int first, second;

    __host__ __device__ T operator()(int atom) const
    {
        const T momentum = terms.masses[atom] * terms.velocities[atom][first];
        return second < 0 ? momentum : momentum * terms.velocities[atom][second];
    }
};

struct AddQuantities
{
    template<typename T>
    __host__ __device__ Quantities<T, 9> operator()(Quantities<T, 9> a,
                                                    const Quantities<T, 9>& b) const
    {
        for (int q = 0; q < 9; ++q)
        {
            a[q] += b[q];
        }
        return a;
    }
};

template<typename Functor>
auto resultsOf(const Functor& functor)
{
    return thrust::make_transform_iterator(thrust::counting_iterator<int>(0), functor);
}

} // namespace

template<typename T>
Timer cubSum(const Stream& stream, const T* values, Index count)
{
    return timerFor<T>(stream,
                       [=](void* scratch, std::size_t& bytes, T* result, int)
                       {
                           cub::DeviceReduce::Sum(scratch, bytes, values, result,
                                                  static_cast<int>(count), stream.native());
                       });
}

template<typename T>
Timer cubReproducibleSum([[maybe_unused]] const Stream& stream, [[maybe_unused]] const T* values,
                         [[maybe_unused]] Index count)
{
#if CUB_VERSION >= 300200
    // This is what the public call runs, without its allocation on each call.
    using Dispatch = cub::detail::rfa::dispatch_t<const T*, T*, unsigned, T>;
    return timerFor<T>(stream,
                       [=](void* scratch, std::size_t& bytes, T* result, int)
                       {
                           Dispatch::Dispatch(scratch, bytes, values, result,
                                              static_cast<unsigned>(count), T(0), stream.native());
                       });
#else
    return {};
#endif
}

template<typename T>
Timer cubCallPerQuantity(const Stream& stream, MotionTerms<T> terms, Index count)
{
    const auto call = [=](void* scratch, std::size_t& bytes, T* results, int q)
    {
        const OneQuantity<T> one = { terms, q % 3, q < 6 ? (q + q / 3) % 3 : -1 };
        cub::DeviceReduce::Sum(scratch, bytes, resultsOf(one), results + q, static_cast<int>(count),
                               stream.native());
    };
    return timerFor<T>(stream, call, 9, 9);
}

template<typename T>
Timer cubFusedSum(const Stream& stream, MotionTerms<T> terms, Index count)
{
    using Nine = Quantities<T, 9>;
    return timerFor<Nine>(stream,
                          [=](void* scratch, std::size_t& bytes, Nine* result, int)
                          {
                              cub::DeviceReduce::Reduce(scratch, bytes, resultsOf(terms), result,
                                                        static_cast<int>(count), AddQuantities(),
                                                        Nine{}, stream.native());
                          });
}

Timer cubSegmentedSum(const Stream& stream, const double* values, const int* offsets,
                      Index segments)
{
    const auto call = [=](void* scratch, std::size_t& bytes, double* results, int)
    {
        cub::DeviceSegmentedReduce::Sum(scratch, bytes, values, results, static_cast<int>(segments),
                                        offsets, offsets + 1, stream.native());
    };
    return timerFor<double>(stream, call, 1, segments);
}

Timer cubArgMax(const Stream& stream, const float* values, Index count)
{
    const auto call = [=](void* scratch, std::size_t& bytes, Index* results, int)
    {
#if CUB_VERSION >= 200800
        cub::DeviceReduce::ArgMax(scratch, bytes, values, reinterpret_cast<float*>(results),
                                  results + 1, count, stream.native());
#else
        cub::DeviceReduce::ArgMax(scratch, bytes, values,
                                  reinterpret_cast<cub::KeyValuePair<int, float>*>(results),
                                  static_cast<int>(count), stream.native());
#endif
    };
    return timerFor<Index>(stream, call, 1, 2);
}

template Timer cubSum(const Stream&, const float*, Index);
template Timer cubSum(const Stream&, const double*, Index);
template Timer cubReproducibleSum(const Stream&, const float*, Index);
template Timer cubReproducibleSum(const Stream&, const double*, Index);
template Timer cubCallPerQuantity(const Stream&, MotionTerms<float>, Index);
template Timer cubCallPerQuantity(const Stream&, MotionTerms<double>, Index);
template Timer cubFusedSum(const Stream&, MotionTerms<float>, Index);
template Timer cubFusedSum(const Stream&, MotionTerms<double>, Index);

} // namespace gmx::prim::test
