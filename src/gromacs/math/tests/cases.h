/*! \internal \file
 * \brief Known answers that every build must give, on the host and in a kernel.
 */
#ifndef MDPRIM_MATH_TESTS_CASES_H
#define MDPRIM_MATH_TESTS_CASES_H

#include "gromacs/math/complex.h"
#include "gromacs/math/double_word.h"
#include "gromacs/math/vec3.h"

namespace gmx::prim::test
{

//! The lines of this file that failed.
struct Failures
{
    static constexpr int c_capacity = 32;
    int lines[c_capacity];
    int count;

    MDPRIM_OUT_OF_LINE void check(bool passes, int line)
    {
        if (!passes && count < c_capacity)
        {
            lines[count++] = line;
        }
    }
};

#define MDPRIM_CASE(...) failures.check((__VA_ARGS__), __LINE__)

//! Returns \p value, too late for the compiler to fold.
template<typename T>
MDPRIM_INLINE T late(T value)
{
    const volatile T stored = value;
    return stored;
}

template<typename T>
MDPRIM_INLINE bool isNear(T value, T expected, int ulps)
{
    return strict::abs(strict::divide(strict::subtract(value, expected), expected))
           <= ulps * detail::powerOfTwo<T>(1 - detail::Format<T>::c_digits);
}

//! A vector of another library's.
template<typename T>
struct Xyz
{
    T x, y, z;
};

MDPRIM_HOST_DEVICE inline void checkVectors(Failures& failures)
{
    using V = Vec3<float>;
    MDPRIM_CASE(Vec3<int>(6, 8, 10) / late(2) == Vec3<int>(3, 4, 5));
    bool areOnes = true;
    for (int k = late(1); k <= 1000; ++k)
    {
        areOnes =
                areOnes && V(k, k, k) / k == V(1, 1, 1) && Vec3<double>(k, k, k) / k == V(1, 1, 1);
    }
    MDPRIM_CASE(areOnes);
    V a(late(2), 3, 4);
    MDPRIM_CASE((a *= a[0]) == V(4, 6, 8));
    MDPRIM_CASE((a /= a[0]) == V(1, 1.5, 2));
    MDPRIM_CASE((a += a) == V(2, 3, 4));
    const V b(late(5), -6, 7);
    MDPRIM_CASE(a - b == V(-3, 9, -3) && -a + 2 * b == V(8, -15, 10));
    MDPRIM_CASE(dot(a, b) == 20 && norm2(a) == 29 && cross(a, b) == V(45, 6, -27));
    MDPRIM_CASE(scaleByVector(a, b) == V(10, -18, 28));
    MDPRIM_CASE(elementWiseMin(a, b) == V(2, -6, 4) && elementWiseMax(a, b) == V(5, 3, 7));
    MDPRIM_CASE(unitVector(V(0, late(-49), 0)) == V(0, -1, 0)
                && norm(Vec3<int>(2, 3, late(6))) == 7);
    MDPRIM_CASE(isNear(norm(V(late(3e30F), 0, 4e30F)), 5e30F, 2));
    MDPRIM_CASE(isNear(norm(V(late(3e-30F), 0, 4e-30F)), 5e-30F, 2));
    MDPRIM_CASE(V(late(1.75F), -1.75F, 2).toIVec() == Vec3<int>(1, -1, 2));
    MDPRIM_CASE(V(Xyz<double>{ 2, 3, late(4.0) }) == a && static_cast<Xyz<float>>(a).z == 4);
}

MDPRIM_HOST_DEVICE inline void checkDoubleWords(Failures& failures)
{
    using Limits = std::numeric_limits<DoubleSingle>;
    DoubleSingle x;
    x += late(16777217.0);
    MDPRIM_CASE(x.high() == 16777216 && x.low() == 1 && x == 16777217
                && static_cast<double>(x) == 16777217);
    MDPRIM_CASE(DoubleSingle(late(1 + 0x1p-23F), -(0x1p-24F - 0x1p-48F))
                        + DoubleSingle(-1, late(-0x1p-24F))
                == 0x1p-48);
    MDPRIM_CASE(DoubleSingle(late(1.0F)) - late(1 + 0x1p-25 + 0x1p-52) == -(0x1p-25 + 0x1p-52));

    const DoubleSingle infinity = late(Limits::infinity().high());
    const DoubleSingle largest = late(Limits::max().high());
    MDPRIM_CASE(isinf(infinity + 1) && (infinity + x).low() == 0 && isinf(largest + largest));
    MDPRIM_CASE(isinf(infinity * x) && isinf(largest * x) && isinf(x / DoubleSingle())
                && isinf(sqrt(infinity)));
    MDPRIM_CASE(x / infinity == 0 && sqrt(x - x) == 0 && isinf(DoubleSingle(late(1e300))));
    MDPRIM_CASE(isnan(infinity * 0.0F) && isnan(sqrt(-x)) && !(sqrt(-x) <= x) && sqrt(-x) != 0);
    MDPRIM_CASE(largest / 2.0F + largest / 2.0F == largest
                && Limits::max() * late(1.0F) == Limits::max());
    MDPRIM_CASE(strict::isNegative((-x * late(0.0F)).high())
                && !strict::isNegative((x - late(16777217)).high()));

    double total = late(0x1p53);
    MDPRIM_CASE((total += DoubleSingle(1, late(0x1p-30F))) == 9007199254740994.0);
    total = late(0x1p53);
    MDPRIM_CASE((total += DoubleSingle(1, late(0x1p-90F))) == 9007199254740994.0);
    MDPRIM_CASE(static_cast<float>(DoubleDouble(late(1 + 0x1p-24), 0x1p-80)) == 1 + 0x1p-23F);

    DoubleSingle sum = late(1.0F);
    for (int i = late(0); i < 1024; ++i)
    {
        sum += 0x1p-25F;
    }
    MDPRIM_CASE(sum == 1.000030517578125);
#ifdef __CUDA_ARCH__
    const DoubleSingle tiny = DoubleSingle(late(0x1p-110)) + DoubleSingle(late(0x1p-135));
    MDPRIM_CASE(static_cast<double>(-tiny) == -(0x1p-110 + 0x1p-135) && tiny > 0x1p-110F);
#endif

    MDPRIM_CASE(x > late(16777216.0F) && x < late(16777217 + 0x1p-28) && 16777217.0 >= x
                && x != 16777216.0F);
    MDPRIM_CASE(DoubleDouble(late((1LL << 62) + 1)).low() == 1 && x - late(16777218U) == -1
                && abs(-x) == x);
    MDPRIM_CASE(x * late(3.0) == 50331651 && late(50331651.0) / x == 3
                && DoubleDouble(x) * x == 16777217.0 * 16777217);
}

MDPRIM_HOST_DEVICE inline void checkAccumulators(Failures& failures)
{
    Vec3<DoubleSingle> force{};
    force += Xyz<float>{ late(0x1p24F), 1, 0 };
    force += Xyz<double>{ 1, late(0x1p-30), 16777217 };
    force -= Vec3<float>(0, late(1.0F), 0);
    Xyz<double> onHost{ 1, 1, 1 };
    onHost += force;
    MDPRIM_CASE(onHost.x == 16777218 && onHost.y == 1 + 0x1p-30 && onHost.z == 16777218);

    const Vec3<DoubleSingle> here(late(1000.0001), 0, 1);
    const Vec3<float> distance = difference(here, Vec3<DoubleSingle>(late(1000.0), 2, 1));
    MDPRIM_CASE(isNear(distance[0], 1e-4F, 2) && distance[1] == -2 && distance[2] == 0);

    Complex<DoubleSingle> amplitude;
    amplitude += Complex<float>(late(0x1p24F), 1);
    amplitude += Complex<double>(1, late(0x1p-30));
    Complex<double> folded(1, 0);
    MDPRIM_CASE((folded += amplitude) == Complex<double>(16777218, 1 + 0x1p-30));
}

template<typename T>
MDPRIM_HOST_DEVICE void checkComplex(Failures& failures)
{
    using Z = Complex<T>;
    const auto make = [](T re, T im) { return Z(late(re), late(im)); };
    const auto root = [](Z z) { return detail::sqrtAnywhere(z) == sqrt(z) ? sqrt(z) : Z(-1); };
    MDPRIM_CASE(root(make(-4, 0)) == Z(0, 2) && root(make(-3, 4)) == Z(1, 2)
                && root(make(0, 0)) == 0);
    MDPRIM_CASE(root(conj(make(-1, 0))) == Z(0, -1));
    MDPRIM_CASE(pow(make(-3, 1), 3) == Z(-18, 26) && pow(make(1, 1), 2) == Z(0, 2));
    MDPRIM_CASE(pow(make(1, 1), -4) == -0.25 && pow(make(0, 0), 0) == 1
                && pow(make(0, 1), ~0ULL) == Z(0, -1));
    MDPRIM_CASE(make(1, 1) / make(detail::Format<T>::c_infinity, 0) == 0);
    MDPRIM_CASE(make(-5, 10) / make(3, 4) == Z(1, 2));
    MDPRIM_CASE(uncheckedProduct(make(1, 2), make(3, 4)) == Z(-5, 10));
    Z z = make(2, 4);
    MDPRIM_CASE((z /= z.real()) == Z(1, 2) && (z *= z) == Z(-3, 4));
    MDPRIM_CASE(25 / z == Z(-3, -4) && z * 2 == Z(-6, 8) && 1 - z == Z(4, -4) && 0 != z
                && norm(z) == 25);
}

MDPRIM_HOST_DEVICE inline void checkComplexExtremes(Failures& failures)
{
    using Z = Complex<double>;
    MDPRIM_CASE(isNear(abs(Z(late(3e200), 4e200)), 5e200, 1)
                && isNear(abs(Z(late(3e-200), 4e-200)), 5e-200, 1));
    MDPRIM_CASE(Z(late(1e308), 1e308) / Z(1e308, late(1e308)) == 1);
    const Z large = exp(Z(late(710.0), 0.785));
    MDPRIM_CASE(isNear(large.real(), 1.5803016909637158e308, 2)
                && isNear(large.imag(), 1.5790437551806911e308, 2));
}

MDPRIM_HOST_DEVICE inline Failures checkCases()
{
    Failures failures{};
    checkVectors(failures);
    checkDoubleWords(failures);
    checkAccumulators(failures);
    checkComplex<float>(failures);
    checkComplex<double>(failures);
    checkComplexExtremes(failures);
    return failures;
}

} // namespace gmx::prim::test

#endif
