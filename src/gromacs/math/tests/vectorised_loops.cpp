// The loops that the manual says vectorise. vectorised.sh reads the comment on each.
#include "gromacs/math/periodic_box.h"
#include "gromacs/math/strict_vec3.h"

using namespace gmx::prim;

void pairForces(float* __restrict scale, const float* x, const float* y, const float* z,
                const int* partners, Vec3<float> own, int count)
{
    for (int k = 0; k < count; ++k) // sse2 avx2
    {
        const int j = partners[k];
        const float inverse =
                strict::divide(1.0F, strict::norm2(strict::subtract(own, { x[j], y[j], z[j] })));
        const float sixth = strict::multiply(strict::multiply(inverse, inverse), inverse);
        scale[k] =
                strict::multiply(strict::multiply(sixth, strict::subtract(sixth, 0.5F)), inverse);
    }
}

void fused(double* __restrict y, const double* x, double a, int count)
{
    for (int i = 0; i < count; ++i) // avx2
    {
        y[i] = strict::fma(a, x[i], y[i]);
    }
}

void roots(float* x, int count)
{
    for (int i = 0; i < count; ++i) // sse2 avx2
    {
        x[i] = strict::sqrt(x[i]);
    }
}

void compensatedSums(double* __restrict sums, double* __restrict errors, const double* x, int count)
{
    for (int i = 0; i < count; ++i) // sse2 avx2
    {
        const DoubleDouble sum = twoSum(sums[i], x[i]);
        sums[i] = sum.high();
        errors[i] = strict::add(errors[i], sum.low());
    }
}

void periodicDistances(float* __restrict squares, const float* highs, const float* lows,
                       Vec3<DoubleSingle> own, PeriodicBox<float> box, long count)
{
    for (long i = 0; i < count; ++i) // sse2 avx2
    {
        const auto along = [=](long axis)
        { return DoubleSingle::fromWords(highs[axis * count + i], lows[axis * count + i]); };
        squares[i] = strict::norm2(box.difference(own, { along(0), along(1), along(2) }));
    }
}

void distances(float* __restrict r, const DoubleSingle* x, DoubleSingle own, int count)
{
    for (int i = 0; i < count; ++i) // sse2 avx2
    {
        r[i] = difference(own, x[i]);
    }
}

void drift(DoubleSingle* __restrict x, const float* v, float dt, int count)
{
    for (int i = 0; i < count; ++i) // avx2
    {
        x[i] += dt * v[i];
    }
}

void products(DoubleSingle* __restrict x, const DoubleSingle* y, int count)
{
    for (int i = 0; i < count; ++i) // avx2
    {
        x[i] *= y[i];
    }
    for (int i = 0; i < count; ++i) // avx2
    {
        x[i] -= y[i];
    }
}
