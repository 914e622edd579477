#include "gromacs/gpu_utils/benchmarks/peers.h"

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

} // namespace gmx::prim::test
