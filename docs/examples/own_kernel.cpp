// A kernel that the engine launches itself, on mdprim's stream and arrays.
#include <iostream>

#include "gromacs/gpu_utils/device_array.h"
#include "gromacs/gpu_utils/vector_casts.h"
#include "gromacs/math/vec3.h"
#include "gromacs/reduction/kernel_sums.h"

using namespace gmx::prim;

#ifdef __CUDACC__
//! [kernel]
__global__ void sumMomentum(const float3* velocities, Index count, float mass,
                            SumAdder<Vec3<float>> total)
{
    __shared__ BlockSum<Vec3<float>>::Storage storage;
    BlockSum<Vec3<float>> momentum(storage);
    for (Index i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    {
        momentum += mass * Vec3<float>(velocities[i]);
    }
    momentum.addTo(total);
}
//! [kernel]
#endif

int main()
{
    const Stream stream(Device::best());
#ifdef __CUDACC__
    if (stream.device().isGpu())
    {
        DeviceArray<Vec3<float>> v(stream, 1000);
        v.fill(stream, { 1, 2, 3 });
        //! [launch]
        SumAccumulator<Vec3<float>> total(stream);
        sumMomentum<<<4, 128, 0, stream.native()>>>(asFloat3(v.data()), v.size(), 2, total.adder());
        const Vec3<float> momentum = total.value(stream);
        //! [launch]
        return momentum == Vec3<float>(2000, 4000, 6000) ? 0 : 1;
    }
#endif
    std::cout << "No GPU is present\n";
    return 77;
}
