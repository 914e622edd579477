#include "gromacs/gpu_utils/vector_casts.h"

#include <gmock/gmock.h>

#include "gromacs/gpu_utils/for_each.h"
#include "gromacs/math/rvec.h"
#include "testutils/device_test.h"

namespace gmx::prim::test
{

//! Like GROMACS's own vector, which device code must not index.
template<typename T>
class EngineVector
{
public:
    T& operator[](int i) { return values_[i]; }
    T operator[](int i) const { return values_[i]; }

private:
    T values_[3];
};

namespace
{

using Floats = EngineVector<float>;

template<typename T>
T any();

static_assert(std::is_same_v<decltype(asFloat3(any<Floats*>())), float3*>);
static_assert(std::is_same_v<decltype(asFloat3(any<const Floats*>())), const float3*>);
static_assert(std::is_same_v<decltype(asFloat3(any<float (*)[3]>())), float3*>);
static_assert(std::is_same_v<decltype(asDouble3(any<const DVec*>())), const double3*>);
static_assert(std::is_same_v<decltype(asInt3(any<IVec*>())), int3*>);
static_assert(std::is_same_v<decltype(asFloat3Pointer(any<Floats**>())), float3**>);
static_assert(std::is_same_v<decltype(asFloat3Pointer(any<const Floats* const*>())),
                             const float3* const*>);
static_assert(std::is_same_v<decltype(asDouble3Pointer(any<DVec* const*>())), double3* const*>);
static_assert(std::is_same_v<decltype(asInt3Pointer(any<const IVec**>())), const int3**>);
static_assert(std::is_same_v<decltype(asVector<Floats>(any<const float3*>())), const Floats*>);
static_assert(std::is_same_v<decltype(asVectorPointer<DVec>(any<double3**>())), DVec**>);

template<typename Vector>
[[gnu::noinline]] float storeAsFloat3AndIndex(Vector* vectors, int stored, int read)
{
    vectors[read][0] = 1;
    asFloat3(vectors)[stored].x = 2;
    return vectors[read][0];
}

[[gnu::noinline]] float storeAsFloat3AndCopy(Vec3<float>* vectors, int stored, int read)
{
    float3* const cast = asFloat3(vectors);
    vectors[read] = { 1, 1, 1 };
    cast[stored].x = 2;
    const Vec3<float> whole = vectors[read];
    return whole[0];
}

TEST(VectorCastTest, AStoreThroughTheCastIsReadThroughTheVector)
{
    volatile int zero = 0;
    Floats theirs{};
    Vec3<float> ours{};
    EXPECT_EQ(storeAsFloat3AndIndex(&theirs, zero, zero), 2);
    EXPECT_EQ(storeAsFloat3AndIndex(&ours, zero, zero), 2);
    EXPECT_EQ(storeAsFloat3AndCopy(&ours, zero, zero), 2);
}

TEST(VectorCastTest, PointerCastsNameTheSamePointer)
{
    Floats vectors[2] = {};
    Floats* pointer = vectors;
    ++*asFloat3Pointer(&pointer);
    EXPECT_EQ(pointer, vectors + 1);
    EXPECT_EQ(*asVectorPointer<Floats>(asFloat3Pointer(&pointer)), vectors + 1);
}

struct WriteThroughCasts
{
    Floats* vectors;

    MDPRIM_HOST_DEVICE void operator()(Index i) const
    {
        (*asFloat3Pointer(&vectors))[i] = make_float3(static_cast<float>(i), 5, 6);
        asVector<Vec3<float>>(asFloat3(vectors))[i][2] += 1;
    }
};

using VectorCastKernelTest = DeviceTest;

TEST_P(VectorCastKernelTest, KernelsWriteAnEngineVectorThroughTheCasts)
{
    DeviceArray<Floats> array(stream(), 2);
    forEach(stream(), 2, WriteThroughCasts{ array.data() });
    std::vector<float> values(6);
    download(stream(), array.view(), viewOf(values.data(), Layout::rows(2, 3)));
    EXPECT_THAT(values, testing::ElementsAre(0, 5, 7, 1, 5, 7));
}

MDPRIM_TEST_ON_EACH_DEVICE(VectorCastKernelTest);

} // namespace
} // namespace gmx::prim::test
