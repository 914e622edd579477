/*! \libinternal \file
 * \brief Checked casts between any engine's 3-vectors and CUDA's float3, double3 and int3.
 *
 * \inlibraryapi
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_VECTOR_CASTS_H
#define MDPRIM_GPU_UTILS_VECTOR_CASTS_H

#include <type_traits>

#include "gromacs/math/element_traits.h"
#include "gromacs/math/host_device.h"

// CUDA's types are only named here: the caller includes <vector_types.h> or compiles with nvcc.
struct float3;
struct double3;
struct int3;

namespace gmx::prim
{
namespace detail
{

//! Stops the compilation, with the reason, unless a \p From in memory is a valid \p To.
template<typename To, typename From>
MDPRIM_HOST_DEVICE constexpr void requireSameLayout()
{
    using Source = ElementTraits<From>;
    using Target = ElementTraits<To>;
    static_assert(Source::c_isVector && Target::c_isVector,
                  "A vector cast needs trivially copyable, standard-layout vectors that hold only "
                  "their components, in order");
    constexpr bool c_areVectors = Source::c_isVector && Target::c_isVector;
    static_assert(!c_areVectors
                          || std::is_same_v<typename Source::Component, typename Target::Component>,
                  "A vector cast cannot change the scalar type; convert with a transfer");
    static_assert(!c_areVectors
                          || (sizeof(From) == 3 * sizeof(typename Source::Component)
                              && sizeof(To) == sizeof(From)),
                  "A vector cast needs the size of exactly three scalars on both sides");
    static_assert(alignof(From) >= alignof(To), "A vector cast cannot raise the alignment");
}

//! Casts a pointer. Host code must not move earlier accesses past it as if the types differed.
template<typename To, typename From>
MDPRIM_HOST_DEVICE To* castPointer(From* pointer)
{
#ifndef __CUDA_ARCH__
    asm volatile("" : : "r"(pointer) : "memory");
#endif
    return reinterpret_cast<To*>(pointer);
}

template<typename To, typename From>
MDPRIM_HOST_DEVICE LikeConst<From, To>* castVectors(From* vectors)
{
    requireSameLayout<To, From>();
    return castPointer<LikeConst<From, To>>(vectors);
}

template<typename To, typename Pointer>
MDPRIM_HOST_DEVICE auto* castVectorPointer(Pointer* pointer)
{
    static_assert(std::is_pointer_v<Pointer>,
                  "This cast takes the address of a pointer to vectors");
    using From = std::remove_pointer_t<Pointer>;
    requireSameLayout<To, From>();
    return castPointer<LikeConst<Pointer, LikeConst<From, To>*>>(pointer);
}

} // namespace detail

/*! \brief Returns \p vectors as `float3*`, const if they are.
 *
 * Any class of three floats will do (see ElementTraits); anything else is a compile error that
 * names the cause. Host code may mix the result with any access to a Vec3, and with `operator[]` of
 * another class.
 */
template<typename Vector>
MDPRIM_HOST_DEVICE auto* asFloat3(Vector* vectors)
{
    return detail::castVectors<float3>(vectors);
}

//! Like asFloat3(), for vectors of doubles.
template<typename Vector>
MDPRIM_HOST_DEVICE auto* asDouble3(Vector* vectors)
{
    return detail::castVectors<double3>(vectors);
}

//! Like asFloat3(), for vectors of ints.
template<typename Vector>
MDPRIM_HOST_DEVICE auto* asInt3(Vector* vectors)
{
    return detail::castVectors<int3>(vectors);
}

//! Returns the address of a pointer to vectors as `float3**`, const at the same levels.
template<typename Pointer>
MDPRIM_HOST_DEVICE auto* asFloat3Pointer(Pointer* pointer)
{
    return detail::castVectorPointer<float3>(pointer);
}

//! Like asFloat3Pointer(), for vectors of doubles.
template<typename Pointer>
MDPRIM_HOST_DEVICE auto* asDouble3Pointer(Pointer* pointer)
{
    return detail::castVectorPointer<double3>(pointer);
}

//! Like asFloat3Pointer(), for vectors of ints.
template<typename Pointer>
MDPRIM_HOST_DEVICE auto* asInt3Pointer(Pointer* pointer)
{
    return detail::castVectorPointer<int3>(pointer);
}

//! The way back: `asVector<RVec>(float3s)` returns `RVec*`, const if they are.
template<typename Vector, typename From>
MDPRIM_HOST_DEVICE auto* asVector(From* vectors)
{
    return detail::castVectors<Vector>(vectors);
}

//! The way back: `asVectorPointer<RVec>(&float3s)` returns `RVec**`, const at the same levels.
template<typename Vector, typename Pointer>
MDPRIM_HOST_DEVICE auto* asVectorPointer(Pointer* pointer)
{
    return detail::castVectorPointer<Vector>(pointer);
}

} // namespace gmx::prim

#endif
