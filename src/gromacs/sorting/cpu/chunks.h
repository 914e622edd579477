/*! \internal \file
 * \brief Brings lists of any type and stride to loops that are written for one dense type.
 */
#ifndef MDPRIM_SORTING_CPU_CHUNKS_H
#define MDPRIM_SORTING_CPU_CHUNKS_H

#include <algorithm>
#include <cstdint>

#include "gromacs/gpu_utils/cpu/threads.h"
#include "gromacs/sorting/detail/integer_list.h"

namespace gmx::prim::detail
{

//! The elements of a buffer on the stack.
constexpr Index c_chunkElements = 1024;

//! Calls `work(chunk)` on consecutive parts of \p share that fit such a buffer.
template<typename Work>
void forEachChunk(const Share& share, const Work& work)
{
    for (Index done = 0; done < share.count; done += c_chunkElements)
    {
        work(Share{ share.first + done, std::min(c_chunkElements, share.count - done) });
    }
}

//! Calls `work(i, element)` with a reference to each element of \p part, which i counts from 0.
template<typename Types = IntegerTypes, typename Work>
void forEachElement(const IntegerList& list, Share part, const Work& work)
{
    visitType<Types>(list.type,
                     [&, part](auto zero)
                     {
                         const Index stride = list.stride;
                         auto* const first =
                                 static_cast<decltype(zero)*>(list.data) + part.first * stride;
                         const auto loop = [&, first, part](auto step)
                         {
                             for (Index i = 0; i < part.count; ++i)
                             {
                                 work(i, first[i * step]);
                             }
                         };
                         stride == 1 ? loop(std::integral_constant<Index, 1>()) : loop(stride);
                     });
}

//! Returns \p chunk as `convert(element)` in \p buffer, or where it lies if it is dense \p T.
template<typename T, typename Convert>
const T* readChunk(const IntegerList& list, const Share& chunk, T* buffer, const Convert& convert)
{
    if (const T* const dense = list.denseAs<T>())
    {
        return dense + chunk.first;
    }
    forEachElement(list, chunk,
                   [buffer, convert](Index i, auto element) { buffer[i] = convert(element); });
    return buffer;
}

//! Sets \p part of an output to \p values, each plus \p base.
template<typename T>
void writePart(const IntegerList& list, const Share& part, const T* values, std::uint64_t base = 0)
{
    forEachElement<TypeList<std::int32_t, std::uint32_t, std::int64_t, std::uint64_t>>(
            list, part, [values, base](Index i, auto& element)
            { element = static_cast<std::decay_t<decltype(element)>>(values[i] + base); });
}

} // namespace gmx::prim::detail

#endif
