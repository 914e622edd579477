#include "gromacs/gpu_utils/benchmarks/peers.h"

#include "gromacs/gpu_utils/cuda/launch_overlap.h"

namespace gmx::prim::test
{
namespace
{

template<typename Body>
__global__ void perAtomKernel(Index atoms, Body body)
{
    const Index atom = Index{ blockIdx.x } * blockDim.x + threadIdx.x;
    if (atom < atoms)
    {
        body(atom);
    }
}

template<typename Body>
void perAtom(cudaStream_t stream, Index atoms, const Body& body)
{
    perAtomKernel<<<static_cast<unsigned>((atoms + 255) / 256), 256, 0, stream>>>(atoms, body);
}

template<typename Body>
__global__ void overlappingKernel(int atoms, Body body)
{
    const int atom = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
    detail::awaitEarlierWork();
    if (atom < atoms)
    {
        body(atom);
    }
}

template<typename Body>
void perAtomOverlapping(cudaStream_t stream, Index atoms, const Body& body)
{
    static const bool s_mayOverlap = []
    {
        cudaFuncAttributes attributes{};
        return cudaFuncGetAttributes(&attributes, overlappingKernel<Body>) == cudaSuccess
               && attributes.ptxVersion >= 90;
    }();
    cudaLaunchAttribute overlap{};
    overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    overlap.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t shape = {
        static_cast<unsigned>((atoms + 255) / 256), 256, 0, stream, &overlap, s_mayOverlap ? 1U : 0U
    };
    cudaLaunchKernelEx(&shape, overlappingKernel<Body>, static_cast<int>(atoms), body);
}

__device__ float3 narrowed(const double* row)
{
    return make_float3(static_cast<float>(row[0]), static_cast<float>(row[1]),
                       static_cast<float>(row[2]));
}

} // namespace

void narrowToPlanes(cudaStream_t stream, const double* rows, float* planes, Index atoms)
{
    perAtom(stream, atoms,
            [=] __device__(Index i)
            {
                const float3 x = narrowed(rows + 3 * i);
                planes[i] = x.x;
                planes[atoms + i] = x.y;
                planes[2 * atoms + i] = x.z;
            });
}

void narrowToXyzq(cudaStream_t stream, const double* rows, float* xyzq, Index atoms)
{
    perAtom(stream, atoms, [=] __device__(Index i)
            { *reinterpret_cast<float3*>(xyzq + 4 * i) = narrowed(rows + 3 * i); });
}

void gatherRows(cudaStream_t stream, const float* from, const int* map, float* to, Index atoms)
{
    perAtom(stream, atoms,
            [=] __device__(Index i)
            {
                if (const int atom = map[i]; atom >= 0)
                {
                    reinterpret_cast<float3*>(to)[i] = reinterpret_cast<const float3*>(from)[atom];
                }
            });
}

void gatherToXyzq(cudaStream_t stream, const float* rows, const int* map, float* xyzq, Index slots)
{
    perAtomOverlapping(stream, slots,
                       [=] __device__(int i)
                       {
                           if (const int atom = map[i]; atom >= 0)
                           {
                               *reinterpret_cast<float3*>(reinterpret_cast<float4*>(xyzq) + i) =
                                       reinterpret_cast<const float3*>(rows)[atom];
                           }
                       });
}

void sumForces(cudaStream_t stream, const float* grid, const int* map, const float* mesh,
               float* forces, Index atoms)
{
    perAtomOverlapping(stream, atoms,
                       [=] __device__(int i)
                       {
                           const float3 a = reinterpret_cast<const float3*>(grid)[map[i]];
                           const float3 b = reinterpret_cast<const float3*>(mesh)[i];
                           reinterpret_cast<float3*>(forces)[i] =
                                   make_float3(a.x + b.x, a.y + b.y, a.z + b.z);
                       });
}

void readIndices(cudaStream_t stream, int* indices, Index count)
{
    perAtomOverlapping(stream, count,
                       [=] __device__(int i)
                       {
                           if (indices[i] < -1)
                           {
                               indices[i] = -1;
                           }
                       });
}

void shortKernel(cudaStream_t stream, const float* xyzq, float* forces, Index atoms)
{
    perAtom(stream, atoms,
            [=] __device__(Index i)
            {
                const float4 x = reinterpret_cast<const float4*>(xyzq)[i];
                reinterpret_cast<float3*>(forces)[i] = make_float3(x.w * x.x, x.w * x.y, x.w * x.z);
            });
}

} // namespace gmx::prim::test
