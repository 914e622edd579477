/*! \internal \file
 * \brief Known answers that every build must give, on the host and in a kernel.
 */
#ifndef MDPRIM_MATH_TESTS_CASES_H
#define MDPRIM_MATH_TESTS_CASES_H

#include "gromacs/math/complex.h"
#include "gromacs/math/double_word.h"
#include "gromacs/math/matrix3.h"
#include "gromacs/math/periodic_box.h"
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

MDPRIM_HOST_DEVICE inline void checkUnsignedOperands(Failures& failures)
{
    const Xyz<unsigned> steps{ late(1U), 2, 3 };
    const Vec3<unsigned> own(steps);
    MDPRIM_CASE((Vec3<float>(10, 10, 10) -= steps) == Vec3<int>(9, 8, 7));
    MDPRIM_CASE((Vec3<long>(0, 10, 0) -= own) == Vec3<int>(-1, 8, -3));
    MDPRIM_CASE((Vec3<DoubleSingle>(0, 0, 10) -= own.to<unsigned long>()) == Vec3<int>(-1, -2, 7));
    Xyz<double> theirs{ 10, 10, 0 };
    MDPRIM_CASE((theirs -= own).x == 9 && theirs.z == -3);
    MDPRIM_CASE((Vec3<int>(0, -5, 4) - steps).toDVec() == Vec3<double>(-1, -7, 1));
    MDPRIM_CASE((own + Vec3<int>(-2, 0, 0)).toDVec() == Vec3<double>(-1, 2, 3));
    MDPRIM_CASE(Vec3<int>(-1, 2, 3) != Vec3<unsigned>(late(~0U), 2, 3));
    MDPRIM_CASE(Vec3<int>(-6, 6, 0) / late(2U) == Vec3<int>(-3, 3, 0));
    MDPRIM_CASE(Vec3<int>(-6, 6, 0) / late((1LL << 32) + 2) == Vec3<int>(0, 0, 0));
}

MDPRIM_HOST_DEVICE inline void checkVectorsAtTheEnds(Failures& failures)
{
    using V = Vec3<float>;
    const V huge = unitVector(V(late(3e38F), -3e38F, 0));
    MDPRIM_CASE(isNear(huge[0], 0.70710678F, 1) && huge[1] == -huge[0] && huge[2] == 0);
    MDPRIM_CASE(unitVector(V(late(0x1p64F), 0x1.000002p-40F, 0)) == V(1, 0x1.000002p-104F, 0));
    MDPRIM_CASE(
            isNear(unitVector(Vec3<double>(0, late(1.7e308), 1.7e308))[1], 0.7071067811865475, 1));
    const auto words = unitVector(Vec3<DoubleSingle>(late(0x3p125F), 0, 0x4p125F));
    MDPRIM_CASE(abs(words[0] - 0.6) < 1e-14 && abs(words[2] - 0.8) < 1e-14);
    MDPRIM_CASE(norm(V(late(2e19F), 1, 0)) == 2e19F && norm(V(0, late(0.0F), 0)) == 0);
#ifndef __FAST_MATH__
    MDPRIM_CASE(isNear(unitVector(V(late(1e-45F), 1e-45F, 0))[0], 0.70710678F, 1));
#endif
}

MDPRIM_HOST_DEVICE inline void checkMatricesAndBoxes(Failures& failures)
{
    const float raw[3][3] = { { late(1.0F), 2, 3 }, { 0, 4, 5 }, { -1, 0, 6 } };
    const Matrix3<float> m(raw);
    const Vec3<float> v(1, late(10.0F), 100);
    MDPRIM_CASE(m * v == Vec3<int>(321, 540, 599) && v * m == Vec3<int>(-99, 42, 653));
    MDPRIM_CASE((m * Matrix3<int>::diagonal({ 1, 2, 3 }))[0] == Vec3<int>(1, 4, 9));
    MDPRIM_CASE((m * m)[2] == Vec3<int>(-7, -2, 33) && transpose(m) != m
                && transpose(transpose(m)) == m);
    MDPRIM_CASE((m * Vec3<DoubleSingle>(late(1 + 0x1p-40), 0, 1))[0] == 4 + 0x1p-40);

    const PeriodicBox<float> box(Vec3<double>(late(1000.1), 0, 8));
    const Vec3<float> r = box.difference({ late(1000.09995), 900, 83.5 }, { 0.00005, 0, 0 });
    MDPRIM_CASE(isNear(r[0], -1e-4F, 2) && r[1] == 900 && r[2] == 3.5F);
}

MDPRIM_HOST_DEVICE inline void checkWideIntegers(Failures& failures)
{
    const long large = late(1L << 60);
    MDPRIM_CASE(Vec3<DoubleDouble>(large + 2, -large - 2, large - 1).to<long>()
                == Vec3<long>(large + 2, -large - 2, large - 1));
    MDPRIM_CASE(static_cast<long>(DoubleDouble(0x1p60, late(-0.5))) == large - 1
                && static_cast<int>(DoubleSingle(-3, late(0x1p-40F))) == -2
                && static_cast<int>(DoubleSingle(late(-0.75F))) == 0);
    MDPRIM_CASE(static_cast<std::int64_t>(DoubleSingle(late(INT64_MAX))) == INT64_MAX
                && static_cast<std::int64_t>(DoubleDouble(late(INT64_MIN))) == INT64_MIN
                && static_cast<std::uint64_t>(DoubleDouble(late(UINT64_MAX))) == UINT64_MAX);
    MDPRIM_CASE(DoubleSingle(large + 1).low() == 1 && DoubleSingle(-large - 1).low() == -1
                && DoubleSingle(late(~0ULL)).low() == -1 && DoubleSingle(late(~0U)).low() == -1
                && DoubleSingle(late(INT32_MIN + 1)).low() == 1);
#if !defined(__STRICT_ANSI__) && !defined(__CUDACC__)
    const __int128 wide = (__int128{ large } << 40) + (1L << 40);
    MDPRIM_CASE(DoubleDouble(wide).low() == 0x1p40 && DoubleSingle(-wide).low() == -0x1p40F
                && static_cast<__int128>(DoubleDouble(wide)) == wide
                && DoubleSingle(0x1p100F) - wide == -0x1p40);
    MDPRIM_CASE(DoubleDouble((wide << 20) + 1) < (wide << 20) + 1);
#endif
    MDPRIM_CASE(DoubleSingle(DoubleDouble(large + 1)).low() == 1);
    // The low word rounds up to a tie, and the odd high word gives way.
    const DoubleSingle tie(large + (3L << 36) - 1);
    MDPRIM_CASE(tie.high() == 0x1.000004p60F && tie.low() == -0x1p36F);
}

template<typename T>
MDPRIM_HOST_DEVICE void checkZerosAndOverflow(Failures& failures)
{
    using Words = DoubleWord<T>;
    const T minus = strict::negate(late(T(0)));
    const auto isMinusZero = [](auto x)
    { return strict::isZero(detail::highOf(x)) && strict::isNegative(detail::highOf(x)); };
    const Words zero = late(T(0));
    MDPRIM_CASE(isMinusZero(-zero + -zero) && isMinusZero(-zero - zero)
                && isMinusZero(minus - zero));
    MDPRIM_CASE(isMinusZero(-zero - late(0)) && isMinusZero(-zero - late(0UL))
                && isMinusZero(-zero - late(0.0)) && !isMinusZero(late(0) - zero));
    MDPRIM_CASE(isMinusZero(zero * late(-16777217)) && isMinusZero(zero / late(-(1L << 60) - 1)));
    MDPRIM_CASE(isMinusZero(floor(-zero)) && isMinusZero(sqrt(-zero)) && !isMinusZero(abs(-zero)));
    T word = minus;
    MDPRIM_CASE(isMinusZero(word -= zero) && !isMinusZero(word += zero));
    MDPRIM_CASE(floor(Words(1, late(T(-1e-20)))) == 0 && floor(Words(late(T(-0.5)))) == -1);
    MDPRIM_CASE(exp(zero) == 1 && log(zero + 1) == 0 && exp(zero - 2000) == 0
                && isinf(exp(zero + 710)) && isinf(log(zero)) && log(zero) < 0
                && isnan(log(zero - 1)));

    // The high words alone would overflow.
    constexpr T c_max = detail::Format<T>::c_max;
    const T half = late(T(detail::c_powerOfTwo<T, detail::Format<T>::c_maxExponent
                                                          - detail::Format<T>::c_digits>));
    MDPRIM_CASE(Words(c_max, half / -2) + half == Words(c_max, half / 2)
                && isinf(Words(c_max) + half));
    word = c_max;
    MDPRIM_CASE((word += Words(half, -1)) == c_max && strict::isInfinite(word += Words(half)));

    const T nan = late(T(detail::Format<T>::c_nan));
    MDPRIM_CASE(!strict::less(nan, half) && !strict::less(half, nan) && !strict::equal(nan, half));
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

template<typename Z>
MDPRIM_HOST_DEVICE void checkComplexExtremes(Failures& failures)
{
    MDPRIM_CASE(isNear(abs(Z(late(3e200), 4e200)), 5e200, 1)
                && isNear(abs(Z(late(3e-200), 4e-200)), 5e-200, 1));
    MDPRIM_CASE(Z(late(1e308), 1e308) / Z(1e308, late(1e308)) == 1);
    const Z large = exp(Z(late(710.0), 0.785));
    MDPRIM_CASE(isNear(large.real(), 1.5803016909637158e308, 2)
                && isNear(large.imag(), 1.5790437551806911e308, 2));
}

template<bool WithComplex>
MDPRIM_HOST_DEVICE Failures checkCases()
{
    Failures failures{};
    checkVectors(failures);
    checkUnsignedOperands(failures);
    checkVectorsAtTheEnds(failures);
    checkMatricesAndBoxes(failures);
    checkWideIntegers(failures);
    checkZerosAndOverflow<float>(failures);
    checkZerosAndOverflow<double>(failures);
    checkDoubleWords(failures);
    checkAccumulators(failures);
    if constexpr (WithComplex)
    {
        checkComplex<float>(failures);
        checkComplex<double>(failures);
        checkComplexExtremes<Complex<double>>(failures);
    }
    return failures;
}

} // namespace gmx::prim::test

#endif
