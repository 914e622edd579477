#include "gromacs/gpu_utils/transfer/cpu/simd_kernels.h"

#include <algorithm>
#include <cstring>

#include "gromacs/gpu_utils/transfer/plan/element_operation.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gromacs/gpu_utils/transfer/cpu/simd_kernels.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gmx::prim::detail::HWY_NAMESPACE
{
namespace
{

namespace hn = hwy::HWY_NAMESPACE;

HWY_INLINE void streamLines(const char* lines, char* to, std::size_t bytes)
{
    const hn::CappedTag<std::uint8_t, c_lineBytes> tag;
    for (std::size_t byte = 0; byte < bytes; byte += hn::Lanes(tag))
    {
        hn::Stream(hn::Load(tag, reinterpret_cast<const std::uint8_t*>(lines) + byte), tag,
                   reinterpret_cast<std::uint8_t*>(to) + byte);
    }
}

//! Converts \p count scalars from \p first into \p results, in a loop that the compiler vectorises.
template<typename Operation>
HWY_INLINE void convertInto(char* results, const Operation& operation, const DenseConversion& run,
                            Index first, int count, int phase)
{
    using From = typename Operation::From;
    using To = typename Operation::To;
    const auto* parameters =
            static_cast<const typename Operation::Parameter*>(run.parameters) + phase;
    const char* from = Operation::readsSource() ? run.from + first * sizeof(From) : nullptr;
    const char* to = run.to + first * sizeof(To);
    bool fits = true;
#pragma omp simd
    for (int i = 0; i < count; ++i)
    {
        const From value =
                Operation::readsSource() ? loadScalar<From>(from + i * sizeof(From)) : From{};
        const To old = Operation::readsDestination() ? loadScalar<To>(to + i * sizeof(To)) : To{};
        storeScalar(results + i * sizeof(To), operation(value, old, parameters[i], &fits));
    }
}

template<typename Operation>
bool convertRun(const Conversion& conversion, const DenseConversion& original)
{
    constexpr Index c_fromBytes = sizeof(typename Operation::From);
    constexpr Index c_toBytes = sizeof(typename Operation::To);
    constexpr int c_block = scalarsPerBlock(c_toBytes);
    // From here on it pays to start the blocks on cache lines.
    constexpr Index c_longRun = 1024;
    const DenseConversion run = original;
    const Operation operation(conversion);

    const Index toLine = -reinterpret_cast<std::intptr_t>(run.to) & (c_lineBytes - 1);
    const bool streams = !Operation::readsDestination() && run.cacheUse.stores == Stores::Streaming
                         && toLine % c_toBytes == 0;
    const auto orderFor = [&](Index scalarBytes)
    { return run.cacheUse.prefetches ? prefetchFor(run.count * scalarBytes) : Prefetch::None; };
    const Prefetch fromOrder = orderFor(c_fromBytes);
    const Prefetch toOrder = orderFor(c_toBytes);
    const bool aligns = streams || run.count >= c_longRun;
    Index done = aligns ? std::min(run.count, toLine / c_toBytes) : 0;
    convertInto(run.to, operation, run, 0, static_cast<int>(done), run.phase);

    int phase = run.period > 1 ? (run.phase + static_cast<int>(done)) % run.period : 0;
    const int phaseStep = run.period > 1 ? c_block % run.period : 0;
    for (; done + c_block <= run.count; done += c_block)
    {
        char* const to = run.to + done * c_toBytes;
        if (Operation::readsSource())
        {
            prefetchAfter(fromOrder, run.from + done * c_fromBytes, c_block * c_fromBytes);
        }
        if (!Operation::readsDestination() && streams)
        {
            alignas(c_lineBytes) char lines[c_block * c_toBytes];
            convertInto(lines, operation, run, done, c_block, phase);
            streamLines(lines, to, sizeof(lines));
        }
        else
        {
            prefetchAfter(toOrder, to, c_block * c_toBytes);
            convertInto(to, operation, run, done, c_block, phase);
        }
        phase += phase + phaseStep < run.period ? phaseStep : phaseStep - run.period;
    }
    convertInto(run.to + done * c_toBytes, operation, run, done, static_cast<int>(run.count - done),
                phase);
    return true;
}

template<typename To>
HWY_NOINLINE Doubts doubtBoundaries(const Conversion& conversion, const char* terms, int count)
{
    Doubts doubts = 0;
    for (int i = 0; i < count; ++i)
    {
        doubtBoundary<To>(loadScalar<double>(terms + i * sizeof(double)), conversion, &doubts);
    }
    return doubts;
}

template<typename From>
Doubts widenBlock(const Conversion& original, const char* from, double* __restrict terms, int count)
{
    const Conversion conversion = original;
    Doubts doubts = 0;
    for (int i = 0; i < count; ++i)
    {
        terms[i] = widened(loadScalar<From>(from + i * sizeof(From)), conversion, &doubts);
    }
    return doubts;
}

template<typename To, bool Adds>
Doubts narrowBlock(const Conversion& original, const char* terms, bool checksBoundaries,
                   const char* olds, char* __restrict results, int count)
{
    Conversion conversion = original;
    conversion.arithmetic.adds = Adds;
    Doubts doubts = 0;
    for (int i = 0; i < count; ++i)
    {
        const To old = Adds ? loadScalar<To>(olds + i * sizeof(To)) : To{};
        storeScalar(
                results + i * sizeof(To),
                narrowed(loadScalar<double>(terms + i * sizeof(double)), old, conversion, &doubts));
    }
    using Kind = std::conditional_t<std::is_integral_v<To>, int, To>;
    return doubts | (checksBoundaries ? doubtBoundaries<Kind>(conversion, terms, count) : 0);
}

//! The source's sign bit, and the range that both integer types hold.
struct IntegerCast
{
    std::uint64_t sign;
    std::uint64_t lowest;
    std::uint64_t span;

    IntegerCast(ScalarType from, ScalarType to)
    {
        const auto isSigned = [](ScalarType type) { return type <= ScalarType::Int64; };
        const auto highestOf = [&](ScalarType type)
        { return UINT64_MAX >> (64 - 8 * sizeOf(type) + (isSigned(type) ? 1 : 0)); };
        const std::uint64_t highest = std::min(highestOf(from), highestOf(to));
        sign = isSigned(from) ? highestOf(from) + 1 : 0;
        lowest = isSigned(from) && isSigned(to) ? ~highest : 0;
        span = highest - lowest;
    }
};

//! Casts between integers of two sizes, which a double would make several times as wide.
template<typename From, typename To>
Doubts castBlock(const IntegerCast& cast, const char* from, char* __restrict to, int count)
{
    const auto sign = static_cast<To>(sizeof(To) > sizeof(From) ? cast.sign : 0);
    const auto lowest = static_cast<From>(cast.lowest);
    From offsets = 0;
    for (int i = 0; i < count; ++i)
    {
        const auto word = loadScalar<From>(from + i * sizeof(From));
        offsets |= static_cast<From>(word - lowest);
        storeScalar(to + i * sizeof(To), static_cast<To>((static_cast<To>(word) ^ sign) - sign));
    }
    return offsets > cast.span ? c_unsure : 0;
}

template<typename From>
auto castLoop(Index toBytes)
{
    return toBytes == 1   ? castBlock<From, std::uint8_t>
           : toBytes == 2 ? castBlock<From, std::uint16_t>
           : toBytes == 4 ? castBlock<From, std::uint32_t>
                          : castBlock<From, std::uint64_t>;
}

struct WideningPicker
{
    template<typename From>
    auto operator()(From /*type*/) const
    {
        return widenBlock<From>;
    }
};

struct NarrowingPicker
{
    bool adds;

    template<typename To>
    auto operator()(To /*type*/) const
    {
        return adds ? narrowBlock<To, true> : narrowBlock<To, false>;
    }
};

constexpr int c_anyBlock = 256;

//! Converts \p count scalars of \p run from \p first one at a time, and returns whether they
//! fitted.
HWY_NOINLINE bool convertEach(const Conversion& conversion, const DenseConversion& run, Index first,
                              int count)
{
    const auto* origins = static_cast<const double*>(run.parameters);
    bool fits = true;
    for (Index i = first; i < first + count; ++i)
    {
        char* const to = run.to + i * sizeOf(conversion.to);
        const AnyResult result = convertedAny(
                loadScalar<AnyScalar>(run.from + i * sizeOf(conversion.from), conversion.from),
                loadScalar<AnyScalar>(to, conversion.to), origins[(run.phase + i) % run.period],
                conversion);
        storeScalar(to, result.value, conversion.to);
        fits = fits && result.fits;
    }
    return fits;
}

//! Calls `convert(first, count)` for each block, and does again those that it is unsure of.
template<typename Convert>
HWY_INLINE bool convertBlocks(const Conversion& conversion, const DenseConversion& run, int block,
                              const Convert& convert)
{
    bool fits = true;
    for (Index first = 0; first < run.count; first += block)
    {
        const auto count = static_cast<int>(std::min<Index>(block, run.count - first));
        if ((convert(first, count) & c_unsure) != 0)
        {
            fits = convertEach(conversion, run, first, count) && fits;
        }
    }
    return fits;
}

//! Converts any pair of types, with a loop for each type and a block of doubles between them.
bool convertAnyRun(const Conversion& conversion, const DenseConversion& run)
{
    const Arithmetic arithmetic = conversion.arithmetic;
    const Index fromBytes = sizeOf(conversion.from);
    const Index toBytes = sizeOf(conversion.to);
    if (isInteger(conversion.from) && isInteger(conversion.to) && arithmetic.isNone())
    {
        const IntegerCast cast(conversion.from, conversion.to);
        const auto loop = fromBytes == 1   ? castLoop<std::uint8_t>(toBytes)
                          : fromBytes == 2 ? castLoop<std::uint16_t>(toBytes)
                          : fromBytes == 4 ? castLoop<std::uint32_t>(toBytes)
                                           : castLoop<std::uint64_t>(toBytes);
        return convertBlocks(conversion, run, 8 * c_anyBlock,
                             [&](Index first, int count)
                             {
                                 return loop(cast, run.from + first * fromBytes,
                                             run.to + first * toBytes, count);
                             });
    }

    const auto widen = visitType<ConvertibleTypes>(conversion.from, WideningPicker{});
    const auto narrow =
            visitType<ConvertibleTypes>(conversion.to, NarrowingPicker{ arithmetic.adds });
    const bool isWide = conversion.from == ScalarType::Double && !arithmetic.isScaled;
    // Each loop touches one array, and so has to ask for the other's memory meanwhile.
    const Prefetch order = run.count > c_anyBlock ? Prefetch::Linear : Prefetch::None;
    alignas(c_lineBytes) double terms[c_anyBlock];
    alignas(c_lineBytes) char sums[c_anyBlock * sizeof(double)];
    const auto convert = [&](Index first, int count)
    {
        constexpr int c_step = scalarsPerBlock(sizeof(double));
        const char* const from = run.from + first * fromBytes;
        char* const to = run.to + first * toBytes;
        prefetchAfter(order, to, count * toBytes);
        Doubts doubts = isWide ? 0 : widen(conversion, from, terms, count);
        for (int done = 0; arithmetic.isScaled && done < count; done += c_step)
        {
            const double* const origins =
                    static_cast<const double*>(run.parameters)
                    + (run.period > 1 ? (run.phase + first + done) % run.period : 0);
            for (int i = 0; i < std::min(c_step, count - done); ++i)
            {
                terms[done + i] = scaled(terms[done + i], origins[i], conversion);
            }
        }
        prefetchAfter(order, from, count * fromBytes);
        doubts |= narrow(conversion, isWide ? from : reinterpret_cast<const char*>(terms),
                         roundsTwice(conversion, doubts), to, arithmetic.adds ? sums : to, count);
        if ((doubts & c_unsure) == 0 && arithmetic.adds)
        {
            std::memcpy(to, sums, count * toBytes);
        }
        return doubts;
    };
    return convertBlocks(conversion, run, c_anyBlock, convert);
}

template<typename Word>
HWY_INLINE Word* laneOf(const Planes& planes, Index lane, Index item)
{
    return reinterpret_cast<Word*>(planes.data + lane * planes.pitch) + item;
}

//! Splits rows of 2 to 4 words into as many planes, and returns how many it has done.
template<typename Word, int Width>
Index deinterleave(const char* rows, const Planes planes)
{
    const hn::ScalableTag<Word> tag;
    const auto step = static_cast<Index>(hn::Lanes(tag));
    // The padding of the last row may not exist.
    const Index items = planes.lanes == Width ? planes.items : planes.items - 1;
    Index item = 0;
    for (; item + step <= items; item += step)
    {
        const Word* from = reinterpret_cast<const Word*>(rows) + item * Width;
        prefetchAfter(Prefetch::Linear, from, step * Width * sizeof(Word));
        auto x = hn::Zero(tag);
        auto y = x;
        auto z = x;
        auto w = x;
        if constexpr (Width == 2)
        {
            hn::LoadInterleaved2(tag, from, x, y);
        }
        else if constexpr (Width == 3)
        {
            hn::LoadInterleaved3(tag, from, x, y, z);
        }
        else
        {
            hn::LoadInterleaved4(tag, from, x, y, z, w);
        }
        hn::StoreU(x, tag, laneOf<Word>(planes, 0, item));
        if (planes.lanes > 1)
        {
            hn::StoreU(y, tag, laneOf<Word>(planes, 1, item));
        }
        if (Width > 2 && planes.lanes > 2)
        {
            hn::StoreU(z, tag, laneOf<Word>(planes, 2, item));
        }
        if (Width > 3 && planes.lanes > 3)
        {
            hn::StoreU(w, tag, laneOf<Word>(planes, 3, item));
        }
    }
    return item;
}

//! Copies the words that the vector loops leave, from row \p first on.
template<typename Word>
HWY_INLINE void splitWords(const char* rows, Index rowBytes, const Planes planes, Index first)
{
    for (Index lane = 0; lane < planes.lanes; ++lane)
    {
        for (Index item = first; item < planes.items; ++item)
        {
            std::memcpy(laneOf<Word>(planes, lane, item),
                        rows + item * rowBytes + lane * sizeof(Word), sizeof(Word));
        }
    }
}

/*! \brief Transposes wide rows in squares of up to 16 bytes a side, and returns how many it has
 * done.
 *
 * Wider vectors are slower, because they wait for more rows at a time.
 */
template<typename Word>
Index transpose([[maybe_unused]] const char* rows, [[maybe_unused]] Index rowBytes,
                [[maybe_unused]] const Planes planes)
{
    Index item = 0;
#if HWY_TARGET != HWY_SCALAR
    constexpr Index c_side = sizeof(Word) == 8 ? 2 : 4;
    const hn::FixedTag<Word, c_side> tag;
    for (; planes.lanes >= c_side && item + c_side <= planes.items; item += c_side)
    {
        const char* const first = rows + item * rowBytes;
        for (Index row = 0; row < c_side; ++row)
        {
            // The next tile goes on along these rows, too many for the hardware to follow.
            const char* const next = first + row * rowBytes + planes.lanes * sizeof(Word);
            __builtin_prefetch(next + c_lineBytes - 1, 0, 2);
            __builtin_prefetch(next + 2 * c_lineBytes - 1, 0, 2);
        }
        // The last square overlaps the one before it.
        for (Index end = c_side; end < planes.lanes + c_side; end += c_side)
        {
            const Index lane = std::min(end, planes.lanes) - c_side;
            const Word* const from = reinterpret_cast<const Word*>(first) + lane;
            const Index step = rowBytes / static_cast<Index>(sizeof(Word));
            const auto r0 = hn::LoadU(tag, from);
            const auto r1 = hn::LoadU(tag, from + step);
            if constexpr (c_side == 2)
            {
                hn::StoreU(hn::InterleaveLower(tag, r0, r1), tag, laneOf<Word>(planes, lane, item));
                hn::StoreU(hn::InterleaveUpper(tag, r0, r1), tag,
                           laneOf<Word>(planes, lane + 1, item));
            }
            else
            {
                const auto r2 = hn::LoadU(tag, from + 2 * step);
                const auto r3 = hn::LoadU(tag, from + 3 * step);
                const auto low02 = hn::InterleaveLower(tag, r0, r2);
                const auto low13 = hn::InterleaveLower(tag, r1, r3);
                const auto high02 = hn::InterleaveUpper(tag, r0, r2);
                const auto high13 = hn::InterleaveUpper(tag, r1, r3);
                hn::StoreU(hn::InterleaveLower(tag, low02, low13), tag,
                           laneOf<Word>(planes, lane, item));
                hn::StoreU(hn::InterleaveUpper(tag, low02, low13), tag,
                           laneOf<Word>(planes, lane + 1, item));
                hn::StoreU(hn::InterleaveLower(tag, high02, high13), tag,
                           laneOf<Word>(planes, lane + 2, item));
                hn::StoreU(hn::InterleaveUpper(tag, high02, high13), tag,
                           laneOf<Word>(planes, lane + 3, item));
            }
        }
    }
#endif
    return item;
}

template<typename Word>
void splitRows(const char* rows, Index rowBytes, const Planes& planes)
{
    const Index width =
            rowBytes % sizeof(Word) == 0 ? rowBytes / static_cast<Index>(sizeof(Word)) : 0;
    const Index done = width < planes.lanes ? 0
                       : width == 2         ? deinterleave<Word, 2>(rows, planes)
                       : width == 3         ? deinterleave<Word, 3>(rows, planes)
                       : width == 4         ? deinterleave<Word, 4>(rows, planes)
                                            : transpose<Word>(rows, rowBytes, planes);
    splitWords<Word>(rows, rowBytes, planes, done);
}

template<typename Word, int Width>
Index interleave(const Planes planes, char* rows)
{
    const hn::ScalableTag<Word> tag;
    const auto step = static_cast<Index>(hn::Lanes(tag));
    Index item = 0;
    for (; item + step <= planes.items; item += step)
    {
        for (Index lane = 0; lane < Width; ++lane)
        {
            prefetchAfter(Prefetch::Linear, laneOf<Word>(planes, lane, item));
        }
        Word* const to = reinterpret_cast<Word*>(rows) + item * Width;
        const auto x = hn::LoadU(tag, laneOf<Word>(planes, 0, item));
        const auto y = hn::LoadU(tag, laneOf<Word>(planes, 1, item));
        if constexpr (Width == 2)
        {
            hn::StoreInterleaved2(x, y, tag, to);
        }
        else if constexpr (Width == 3)
        {
            hn::StoreInterleaved3(x, y, hn::LoadU(tag, laneOf<Word>(planes, 2, item)), tag, to);
        }
        else
        {
            hn::StoreInterleaved4(x, y, hn::LoadU(tag, laneOf<Word>(planes, 2, item)),
                                  hn::LoadU(tag, laneOf<Word>(planes, 3, item)), tag, to);
        }
    }
    return item;
}

template<typename Word>
void joinRows(const Planes& planes, char* rows)
{
    if (planes.lanes > 4)
    {
        // Planes are rows too, with the two axes exchanged.
        const Planes exchanged = { rows, planes.lanes * static_cast<Index>(sizeof(Word)),
                                   planes.lanes, planes.items };
        splitRows<Word>(planes.data, planes.pitch, exchanged);
        return;
    }
    const Index done = planes.lanes == 2   ? interleave<Word, 2>(planes, rows)
                       : planes.lanes == 3 ? interleave<Word, 3>(planes, rows)
                       : planes.lanes == 4 ? interleave<Word, 4>(planes, rows)
                                           : 0;
    for (Index item = done; item < planes.items; ++item)
    {
        for (Index lane = 0; lane < planes.lanes; ++lane)
        {
            std::memcpy(rows + (item * planes.lanes + lane) * sizeof(Word),
                        laneOf<Word>(planes, lane, item), sizeof(Word));
        }
    }
}

template<typename Integer>
IndexRange rangeOf(const char* indices, Index count)
{
    auto lowest = loadScalar<Integer>(indices);
    Integer highest = lowest;
    for (Index i = 0; i < count; ++i)
    {
        const auto index = loadScalar<Integer>(indices + i * sizeof(Integer));
        lowest = index < lowest ? index : lowest;
        highest = index > highest ? index : highest;
    }
    return { lowest, highest };
}

struct KernelPicker
{
    SimdKernels* kernels;

    template<typename Operation>
    void operator()(TypeTag<Operation> /*tag*/) const
    {
        if constexpr (Operation::c_mayNotFit)
        {
            kernels->convert = convertAnyRun;
        }
        else
        {
            kernels->convert = convertRun<Operation>;
        }
    }
};

template<typename Word>
constexpr SimdKernels c_wordKernels = { nullptr, splitRows<Word>, joinRows<Word> };

} // namespace

SimdKernels pickKernels(int operation, int wordBytes)
{
    SimdKernels kernels = wordBytes == 1   ? c_wordKernels<std::uint8_t>
                          : wordBytes == 2 ? c_wordKernels<std::uint16_t>
                          : wordBytes == 4 ? c_wordKernels<std::uint32_t>
                                           : c_wordKernels<std::uint64_t>;
    ElementOperations::visit(operation, KernelPicker{ &kernels });
    return kernels;
}

IndexRange findRange(const char* indices, Index count, bool isWide)
{
    return (isWide ? rangeOf<std::int64_t> : rangeOf<std::int32_t>)(indices, count);
}

const char* targetName()
{
    return hwy::TargetName(HWY_TARGET);
}

} // namespace gmx::prim::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gmx::prim::detail
{

HWY_EXPORT(pickKernels);
HWY_EXPORT(findRange);
HWY_EXPORT(targetName);

SimdKernels simdKernels(int operation, int wordBytes)
{
    return HWY_DYNAMIC_DISPATCH(pickKernels)(operation, wordBytes);
}

IndexRange rangeOfIndices(const char* indices, Index count, bool isWide)
{
    return HWY_DYNAMIC_DISPATCH(findRange)(indices, count, isWide);
}

void fenceStreamingStores()
{
    hwy::FlushStream();
}

const char* simdLevel()
{
    return HWY_DYNAMIC_DISPATCH(targetName)();
}

} // namespace gmx::prim::detail
#endif
