// What only host code uses: the standard library, streams, OpenMP, FFTW and engines' names.
#include <complex>
#include <iomanip>
#include <random>
#include <sstream>
#include <unordered_set>
#include <utility>
#include <vector>

#include <fftw3.h>
#include <gtest/gtest.h>

#include "gromacs/math/collectives.h"
#include "gromacs/math/complex.h"
#include "gromacs/math/double_word.h"
#include "gromacs/math/matrix3.h"
#include "gromacs/math/rvec.h"

namespace
{

// As an engine would: `real` must stay a type beside the whole namespace.
using namespace gmx::prim;
using Z = Complex<double>;

template<typename... Types>
constexpr bool c_arePlainData =
        ((std::is_trivially_copyable_v<Types> && std::is_standard_layout_v<Types>) && ...);

static_assert(
        c_arePlainData<Z, DoubleSingle, Vec3<float>, Vec3<DoubleDouble>, Complex<DoubleSingle>>);
static_assert(sizeof(gmx::RVec) == 12 && sizeof(Vec3<DoubleSingle>) == 24 && alignof(Z) == 8);
static_assert(std::is_same_v<decltype(Complex<float>() * Z()), Z>);
static_assert(std::is_same_v<decltype(2 * Complex<float>()), Complex<float>>);
static_assert(std::is_convertible_v<Complex<float>, Z>
              && !std::is_convertible_v<Z, Complex<float>>);

static_assert(Z(-5, 10) / Z(3, 4) == Z(1, 2) && conj(Z(1, 2)) * Z(1, 2) == 5 && Z() * Z(1, 1) == 0);
static_assert(DoubleSingle(16777217.0) * 3 - 1 == 50331650
              && (DoubleDouble(1) / 3).low() == 0x1.5555555555555p-56);
static_assert(static_cast<float>(DoubleDouble(1 + 0x1p-24, 0x1p-80)) == 1 + 0x1p-23F);
static_assert(cross(Vec3<int>(1, 0, 0), Vec3<int>(0, 1, 0)) + sumIdentity<Vec3<int>>()
              == Vec3<int>(0, 0, 1));
static_assert(productIdentity<Z>() == 1 && sumIdentity<Complex<DoubleSingle>>() == 0);

// A near tie: the product's error is lost beside that of the sum, and still decides.
static_assert(strict::fma(1 + 0x1p-23F, 1 - 0x1p-23F, 0x1.000002p24F) == 0x1.000002p24F);
static_assert(floor(DoubleSingle(-2.5)) == -3
              && static_cast<long>(DoubleSingle((1L << 60) + 1)) % 2 == 1);
static_assert(Matrix3<int>::diagonal({ 1, 2, 3 }) * Vec3<float>(1, 1, 1) == Vec3<int>(1, 2, 3));

template<typename... Items>
std::string printed(const Items&... items)
{
    std::ostringstream text;
    (text << ... << items);
    return text.str();
}

TEST(Vec3Test, StandsInForAnEnginesVector)
{
    real raw[DIM] = { 1, 2, 3 };
    gmx::RVec vectors[2] = { raw, { 4, 5, 6 } };
    const auto addTo = [](real* target, const real* term) { target[ZZ] += term[XX]; };
    addTo(vectors[0], vectors[1]);
    EXPECT_EQ(vectors[0], gmx::RVec(1, 2, 7));
    EXPECT_EQ(gmx::as_rvec_array(vectors)[1][YY], 5);
    EXPECT_EQ(vectors[1].as_vec()[ZZ], 6);
    raw += vectors[1];
    EXPECT_EQ(raw[ZZ], 9);
    EXPECT_EQ(gmx::DVec(0.1, 0, 0).toRVec()[XX], 0.1F);
    EXPECT_EQ(printed(std::setw(2), vectors[0].toIVec()), "( 1, 2, 7)");
}

TEST(Vec3Test, HasAllTheNamesOfGromacs)
{
    gmx::BasicVector<real> v(1, 2, 3);
    rvec& same = v;
    const rvec& constant = std::as_const(v);
    const rvec& fromMutable = v;
    EXPECT_TRUE(&same == &constant && &same == &fromMutable && static_cast<const void*>(v) == same);

    const auto doubled = [](gmx::RVec sum, const rvec decayed)
    { return (sum += decayed) - decayed + decayed; };
    const rvec expected = { 2, 4, 6 };
    EXPECT_TRUE(doubled(v, v) == expected);

    gmx::DVec doubles[1] = { { 1, 2, 3 } };
    const gmx::IVec integers[1] = { { 4, 5, 6 } };
    dvec* rawDoubles = gmx::as_dvec_array(doubles);
    const ivec* rawIntegers = gmx::as_ivec_array(integers);
    EXPECT_EQ(rawDoubles[0][ZZ] + rawIntegers[0][XX] + gmx::as_vec_array(&v)[0][YY], 9);

    struct Overloads
    {
        static int size(const ivec& /*v*/) { return 0; }
        static int size(const dvec& /*v*/) { return 8; }
        static int size(const rvec& /*v*/) { return 4; }
    };
    EXPECT_EQ(Overloads::size(v), 4);
    const std::unordered_set<gmx::RVec> distinct = {
        v, { 3, 2, 1 }, v, { 0, 0, 0 }, { -0.0F, 0, 0 }
    };
    EXPECT_EQ(distinct.size(), 3U);

    const matrix box = { { 2, 0, 0 }, { 1, 3, 0 }, { 0, 1, 4 } };
    static_assert(std::is_same_v<matrix, tensor>);
    EXPECT_EQ(printed(Matrix3<real>(box)), "((2,0,0),(1,3,0),(0,1,4))");
}

TEST(DoubleWordTest, TakesOperandsThatAreWiderThanADouble)
{
    EXPECT_EQ(printed(Vec3<DoubleSingle>(16777217, 0.5, -1)), "(16777217,0.5,-1)");
    if (std::numeric_limits<long double>::max_exponent <= 1024)
    {
        GTEST_SKIP() << "A long double has a double's range";
    }
    const long double huge = std::ldexp(1.0L, 2000);
    EXPECT_TRUE(huge < std::numeric_limits<DoubleDouble>::infinity() && DoubleSingle() < 1 / huge);
    EXPECT_EQ(DoubleDouble(0x1p-1000) * huge, 0x1p1000);
    EXPECT_EQ(DoubleSingle(1) - (1 + 0x1p-30L + 0x1p-62L), -(0x1p-30 + 0x1p-62));
}

TEST(ComplexTest, MixesWithTheStandardOne)
{
    const Z z(1, 2);
    std::complex<double> other = z;
    EXPECT_EQ(other * z, Z(-3, 4));
    EXPECT_EQ(z - std::complex<float>(1, 1), Z(0, 1));
    EXPECT_TRUE(other == z && z == other);
    other += z;
    EXPECT_EQ(Z(other), Z(2, 4));
    other = pow(z, std::complex<double>(2));
    EXPECT_EQ(other, std::complex<double>(-3, 4));
    Complex<float> narrow;
    narrow = z;
    narrow *= 2.0;
    EXPECT_EQ(narrow, 2L * z);
    EXPECT_EQ(imag(pow(2, Z(3))), 0);
    EXPECT_EQ(polar(2.0), 2);
}

TEST(ComplexTest, AccumulatorsMultiplyAndDivide)
{
    const Complex<DoubleDouble> z(DoubleDouble(3, 0x1p-60) * 1e200, 4e200);
    const Complex<DoubleDouble> w(1, 2);
    EXPECT_LT(abs(z * w / z - w), 1e-30);
    // Terms overflow where the results do not.
    const Complex<DoubleDouble> large(1.7e308, 0.7e308);
    const Complex<DoubleDouble> turn(1.1, 0.45);
    EXPECT_LT(abs((large * turn / large) - turn), 1e-30);
}

TEST(ComplexTest, ReadsAndWritesAsTheStandardOneDoes)
{
    EXPECT_EQ(printed(std::setw(12), std::setprecision(3), Z(1.2345, -2)), "   (1.23,-2)");
    for (const char* text :
         { "1.5", " (2)", "(1,-2)", "( 1 , 2 ) 3", "(1,2", "(1;2)", "(,1)", "x", "" })
    {
        Z z(7, 7);
        std::complex<double> expected(7, 7);
        std::istringstream ours(text);
        std::istringstream theirs(text);
        EXPECT_EQ((ours >> z).fail(), (theirs >> expected).fail()) << text;
        EXPECT_EQ(z, expected) << text;
    }
}

TEST(ComplexTest, ArraysGoToFftwAsTheyAre)
{
    std::vector<Z> values(8);
    auto* data = reinterpret_cast<fftw_complex*>(values.data());
    fftw_plan plan = fftw_plan_dft_1d(8, data, data, FFTW_FORWARD, FFTW_ESTIMATE);
    values[1] = Z(0, 1);
    fftw_execute(plan);
    fftw_destroy_plan(plan);
    for (int k = 0; k < 8; ++k)
    {
        EXPECT_LT(abs(values[k] - cis((2 - k) * std::atan(1.0))), 1e-15);
    }
}

TEST(DoubleWordTest, PrintsAllItsDigits)
{
    EXPECT_EQ(printed(DoubleSingle(16777217.0)), "16777217");
    EXPECT_EQ(printed(DoubleDouble(1, -0x1p-100)), "0.9999999999999999999999999999992111");
    EXPECT_EQ(printed(std::setprecision(30), -DoubleDouble(2) / 3),
              "-0.666666666666666666666666666667");
    EXPECT_EQ(printed(std::hexfloat, DoubleDouble(1, -0x1p-100)), "0x1p+0 - 0x1p-100");
    EXPECT_EQ(printed(std::numeric_limits<DoubleSingle>::infinity()), "inf");
}

TEST(DoubleWordTest, PrintsADoubleAsTheStreamWould)
{
    std::mt19937_64 random(1);
    std::vector<double> values = { 0, -0.0, 0.5, 2.5, 9.9996, 1e5, 1e-4, 5e-324, 1.7e308 };
    while (values.size() < 100)
    {
        values.push_back(std::ldexp(static_cast<double>(random() % 20001) - 1e4,
                                    static_cast<int>(random() % 80) - 50));
    }
    for (const double x : values)
    {
        for (const auto notation : { std::defaultfloat, std::fixed, std::scientific })
        {
            for (const int digits : { 0, 1, 4, 20, 1200 })
            {
                const auto precision = std::setprecision(digits);
                ASSERT_EQ(printed(notation, precision, std::setw(9), DoubleDouble(x)),
                          printed(notation, precision, std::setw(9), x));
            }
        }
    }
}

TEST(DoubleWordTest, HasLimits)
{
    using Limits = std::numeric_limits<DoubleDouble>;
    static_assert(Limits::is_specialized && Limits::digits == 106 && Limits::digits10 == 31);
    EXPECT_GT(1 + Limits::epsilon(), 1);
    EXPECT_GT(Limits::max(), std::numeric_limits<double>::max());
    EXPECT_TRUE(isinf(Limits::lowest() * 1.0000001) && isnan(Limits::quiet_NaN()));
    EXPECT_EQ(Limits::min() * 0x1p-53, std::numeric_limits<double>::min());
    EXPECT_EQ(Limits::denorm_min(), std::numeric_limits<double>::denorm_min());
}

TEST(CollectivesTest, OpenMpReducesEveryType)
{
    Z z(1, 1);
    Complex<float> product = 2;
    DoubleSingle x = 0x1p24;
    Vec3<float> v(1, 1, 1);
    Vec3<DoubleSingle> force{};
    Complex<DoubleDouble> amplitude;
#pragma omp parallel for num_threads(4) reduction(+ : z, x, v, force, amplitude)                   \
        reduction(* : product)
    for (int i = 0; i < 101; ++i)
    {
        z += Z(1, i);
        product *= Complex<float>(0, 1);
        x += 0.25F;
        v += { 1, 2, 3 };
        force += Vec3<double>(16777217, 0, -1);
        amplitude += Z(0, 1);
    }
    EXPECT_EQ(z, Z(102, 5051));
    EXPECT_EQ(product, Z(0, 2));
    EXPECT_EQ(x, 0x1p24 + 25.25);
    EXPECT_EQ(v, Vec3<float>(102, 203, 304));
    EXPECT_EQ(force, Vec3<double>(101 * 16777217.0, 0, -101));
    EXPECT_EQ(amplitude, Z(0, 101));
}

TEST(CollectivesTest, AtomicSumsLoseNothing)
{
    constexpr int c_count = 40000;
    Z z;
    Vec3<int> counts{};
    Vec3<DoubleSingle> force(0x1p30, 0, 0);
    DoubleDouble x = 0x1p80;
#pragma omp parallel for num_threads(4)
    for (int i = 0; i < c_count; ++i)
    {
        atomicAdd(&z, Complex<float>(1, -1));
        atomicAdd(&counts, { 1, 2, 3 });
        atomicAdd(&force, Vec3<float>(1, 2, 3));
        atomicAdd(&x, 0x1p14);
    }
    EXPECT_EQ(z, c_count * Z(1, -1));
    EXPECT_EQ(counts, c_count * Vec3<int>(1, 2, 3));
    EXPECT_EQ(force, Vec3<double>(0x1p30, 0, 0) + counts);
    EXPECT_EQ(x, DoubleDouble(0x1p80, c_count * 0x1p14));
}

} // namespace
