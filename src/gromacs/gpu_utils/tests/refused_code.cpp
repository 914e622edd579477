// Each macro switches on one misuse that must not compile.
#include <array>
#include <type_traits>
#include <vector>

#include "gromacs/gpu_utils/transfer.h"
#include "gromacs/gpu_utils/vector_casts.h"
#include "gromacs/math/vec3.h"

struct float3 // NOLINT(readability-identifier-naming): CUDA's type, for builds without CUDA.
{
    float x, y, z;
};

namespace gmx::prim::test
{
namespace
{

template<typename T, typename = void>
constexpr bool c_hasView = false;
template<typename T>
constexpr bool c_hasView<T, std::void_t<decltype(viewOf(std::declval<T>()))>> = true;

template<typename T, typename = void>
constexpr bool c_hasViewMethod = false;
template<typename T>
constexpr bool c_hasViewMethod<T, std::void_t<decltype(std::declval<T>().view())>> = true;

template<typename T, typename = void>
constexpr bool c_gathers = false;
template<typename T>
constexpr bool c_gathers<T, std::void_t<decltype(TransferOptions().gather(std::declval<T>()))>> =
        true;

struct Span
{
    const float* data() const;
    std::size_t size() const;
    const float* begin() const;
    const float* end() const;
};

struct Opaque
{
    float* data() const;
    std::size_t size() const;
    float operator[](std::size_t index) const;
};

// No temporary owner gives a view or takes part in a transfer.
static_assert(std::is_constructible_v<Transfer, std::vector<float>&, DeviceArray<float>&>
              && std::is_constructible_v<Transfer, Span, View<float>>);
static_assert(!std::is_constructible_v<Transfer, std::vector<float>, View<float>>
              && !std::is_constructible_v<Transfer, View<float>, std::vector<float>>
              && !std::is_constructible_v<Transfer, DeviceArray<float>, View<float>>);
static_assert(c_hasView<std::vector<float>&> && c_hasView<const std::vector<float>&>
              && c_hasView<Span>);
static_assert(!c_hasView<std::vector<float>> && !c_hasView<const std::vector<float>>);
static_assert(!c_hasView<std::array<float, 3>> && !c_hasView<const std::array<float, 3>>);
static_assert(c_hasView<float (&)[3]> && !c_hasView<float (&&)[3]>);
static_assert(c_hasView<DeviceArray<float>&> && !c_hasView<DeviceArray<float>>);
static_assert(c_hasViewMethod<DeviceArray<float>&> && !c_hasViewMethod<DeviceArray<float>>);
static_assert(c_gathers<IndexMap&> && !c_gathers<IndexMap>);
static_assert(!std::is_copy_constructible_v<DeviceArray<float>>
              && std::is_nothrow_move_constructible_v<DeviceArray<float>>);

struct Shuffled
{
    float x, z, y;
};

[[maybe_unused]] void misuse([[maybe_unused]] const Stream& stream,
                             [[maybe_unused]] const View<float>& floats)
{
#if defined(FLOAT3_OF_DOUBLES)
    asFloat3(static_cast<Vec3<double>*>(nullptr));
#elif defined(FLOAT3_OF_INTEGERS)
    asFloat3Pointer(static_cast<Vec3<int>**>(nullptr));
#elif defined(FLOAT3_OF_FOUR)
    asFloat3(static_cast<std::array<float, 4>*>(nullptr));
#elif defined(FLOAT3_OUT_OF_ORDER)
    asFloat3(static_cast<Shuffled*>(nullptr));
#elif defined(VECTOR_OF_HIGHER_ALIGNMENT)
    struct alignas(16) Aligned
    {
        float x, y, z;
    };
    asVector<Aligned>(static_cast<float3*>(nullptr));
#elif defined(UPLOAD_OF_TEMPORARY)
    const auto pending = uploadAsync(stream, viewOf(std::vector<float>(3)), floats);
#elif defined(UPLOAD_OF_TEMPORARY_CONTAINER)
    const auto pending = uploadAsync(stream, std::vector<float>(3), floats);
#elif defined(OPAQUE_CONTAINER)
    copy(stream, Opaque(), floats);
#elif defined(CONST_DESTINATION)
    copy(stream, floats, View<const float>(floats));
#elif defined(UNRELATED_TYPES)
    copy(stream, View<Shuffled>(), floats);
#endif
}

} // namespace
} // namespace gmx::prim::test
