// Reads a structure with GROMACS, and hands GROMACS's own containers to mdprim.
// Usage: PROGRAM tip4p.gro
#include <cmath>
#include <iostream>
#include <vector>

// Either library's headers may come first.
#ifdef GROMACS_FIRST
#    include <gromacs/math/vec.h>
#    include <gromacs/utility/arrayref.h>
#endif

#include "gromacs/gpu_utils/device_array.h"
#include "gromacs/gpu_utils/transfer.h"
#include "gromacs/gpu_utils/vector_casts.h"
#include "gromacs/linearalgebra/blas1.h"
#include "gromacs/math/vec3.h"
#include "gromacs/reduction/sum.h"

#ifndef GROMACS_FIRST
#    include <gromacs/math/vec.h>
#    include <gromacs/utility/arrayref.h>
#endif
#include <gromacs/fileio/confio.h>
#include <gromacs/topology/topology.h>
#include <gromacs/utility/smalloc.h>

#ifdef MDPRIM_HAVE_CUDA
#    include <vector_types.h>
#else
struct float3
{
    float x, y, z;
};
#endif

namespace prim = gmx::prim;

namespace
{

std::vector<gmx::RVec> readVelocities(const char* path)
{
    t_topology topology;
    PbcType periodicity;
    rvec* x = nullptr;
    rvec* v = nullptr;
    matrix box;
    read_tps_conf(path, &topology, &periodicity, &x, &v, box, false);
    std::vector<gmx::RVec> velocities(v, v + topology.atoms.nr);
    sfree(x);
    sfree(v);
    done_top(&topology);
    return velocities;
}

//! [containers]
gmx::RVec scaleAndSum(const prim::Stream& stream, gmx::ArrayRef<gmx::RVec> velocities, float factor)
{
    prim::DeviceArray<gmx::RVec> onDevice(stream, velocities.ssize());
    upload(stream, velocities, onDevice);
    scal(stream, factor, onDevice.view());
    download(stream, onDevice, velocities);
    return sum(stream, onDevice.view());
}
//! [containers]

// An installed GROMACS has no GPU headers. These are its two types as a CUDA build has them.
template<typename T>
using DeviceBuffer = T*;
struct DeviceStream
{
    CUstream_st* stream() const { return handle; }
    CUstream_st* handle;
};

gmx::RVec sumInPlace(const DeviceStream& deviceStream, DeviceBuffer<gmx::RVec> buffer, int numAtoms)
{
    //! [borrow]
    const prim::Stream stream(deviceStream.stream()); // Make it once and keep it.
    const auto velocities = prim::viewOf(buffer, numAtoms, stream.device());
    return sum(stream, velocities);
    //! [borrow]
}

} // namespace

int main(int argc, char** argv)
{
    if (argc != 2)
    {
        std::cerr << "usage: " << argv[0] << " tip4p.gro\n";
        return 2;
    }
    const std::vector<gmx::RVec> original = readVelocities(argv[1]);
    std::vector<gmx::RVec> velocities = original;
    const prim::Stream stream(prim::Device::best());
    const gmx::RVec total = scaleAndSum(stream, velocities, 0.98F);

    bool isRight = original.size() == 864 && norm(original[0]) > 0;
    const float3* cast = prim::asFloat3(velocities.data());
    gmx::DVec expected = { 0, 0, 0 }; // A double holds these sums exactly.
    for (std::size_t i = 0; i < original.size(); ++i)
    {
        const gmx::RVec scaled = 0.98F * original[i];
        isRight = isRight && cast[i].x == scaled[XX] && cast[i].y == scaled[YY]
                  && cast[i].z == scaled[ZZ];
        expected += scaled.toDVec();
    }
    isRight = isRight && norm(total - expected.toRVec()) == 0;
    isRight =
            isRight
            && norm(total - sum(prim::Stream(prim::Device::cpu()), prim::viewOf(velocities))) == 0;

    if (stream.device().isGpu())
    {
        auto buffer = prim::toDevice(stream, velocities);
        isRight = isRight && norm(total - sumInPlace({ stream.native() }, buffer.data(), 864)) == 0;
    }
    std::cout << "The velocities of " << velocities.size() << " atoms sum to "
              << prim::Vec3<float>(total) << " nm/ps on the " << stream.device() << '\n';
    return isRight ? 0 : 1;
}
