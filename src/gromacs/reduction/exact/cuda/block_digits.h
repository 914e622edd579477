/*! \internal \file
 * \brief A block's long sums, in shared memory.
 *
 * Shared memory adds only 32-bit integers natively, so a digit's overflow is carried at once. Each
 * digit has a column for every lane, or for every few, so that a warp's additions do not collide.
 */
#ifndef MDPRIM_REDUCTION_EXACT_CUDA_BLOCK_DIGITS_H
#define MDPRIM_REDUCTION_EXACT_CUDA_BLOCK_DIGITS_H

#include <cstdint>

#include "gromacs/gpu_utils/cuda/team.h"
#include "gromacs/reduction/exact/cuda/running_sums.h"

namespace gmx::prim::detail
{

//! What a cell holds for zero. Sums near zero then cause no carries.
constexpr unsigned c_cellBias = 1U << 31U;

//! One thread's column of the digits: the Backing of its RunningSums.
template<typename Range, int Columns>
struct DigitColumn
{
    //! Addresses in the shared window.
    unsigned cells, carries;

    __device__ void add(int quantity, double value) const { addValue(of(quantity), value); }
    __device__ void addProduct(int quantity, double a, double b) const
    {
        addExactProduct(of(quantity), a, b);
    }

    MDPRIM_INLINE void operator()([[maybe_unused]] Term term) const
    {
#ifdef __CUDA_ARCH__
        if (term.specialWord != 0)
        {
            ::atomicOr(wordAt(cells) + term.specialWord * Columns, 1U);
        }
        else
        {
            addShifted(term.mantissa, term.exponent - Range::c_lowestExponent);
        }
#endif
    }

private:
    static __device__ unsigned* wordAt(unsigned address)
    {
        return static_cast<unsigned*>(__cvta_shared_to_generic(address));
    }

    __device__ DigitColumn of(int quantity) const
    {
        const unsigned bytes = quantity * Range::c_words * sizeof(unsigned);
        return { cells + bytes * Columns, carries + bytes };
    }

    //! If the \p position is negative, the digits before the first get zeros, which does no harm.
    __device__ __forceinline__ void addShifted(std::int64_t mantissa, int position) const
    {
        const auto low = static_cast<unsigned>(mantissa);
        const auto high = static_cast<int>(mantissa >> 32);
        const int word = c_firstDigitWord + (position >> 5);
        unsigned* const cell = wordAt(cells) + word * Columns;
        const unsigned first = __funnelshift_l(0, low, position);
        unsigned second = __funnelshift_l(low, high, position);
        unsigned third = __funnelshift_l(high, high >> 31, position);
        int carry = 0;
        asm("{.reg .u32 t; add.cc.u32 t, %2, %3; addc.cc.u32 %0, %0, 0; addc.u32 %1, %1, 0;}"
            : "+r"(second), "+r"(third)
            : "r"(::atomicAdd(cell, first)), "r"(first));
        asm("{.reg .u32 t; add.cc.u32 t, %1, %2; addc.u32 %0, %0, 0;}"
            : "+r"(third)
            : "r"(::atomicAdd(cell + Columns, second)), "r"(second));
        asm("{.reg .u32 t; add.cc.u32 t, %1, %2; addc.u32 %0, %3, 0;}"
            : "=r"(carry)
            : "r"(::atomicAdd(cell + 2 * Columns, third)), "r"(third),
              "r"(static_cast<int>(third) >> 31));
        asm volatile("{.reg .pred p; setp.ne.s32 p, %1, 0; @p red.shared.add.s32 [%0], %1;}"
                     :
                     : "r"(carries + (word + 3) * 4), "r"(carry)
                     : "memory");
    }

    static __device__ __noinline__ void addValue(DigitColumn column, double value)
    {
        const int top = __double2hiint(value);
        const unsigned field = static_cast<unsigned>(top) << 1U >> 21U;
        if (!MDPRIM_LIKELY(field != Encoding<double>::c_specialField))
        {
            ::atomicOr(wordAt(column.cells) + termOf(value).specialWord * Columns, 1U);
            return;
        }
        // Zeros take the same path as any number, so that the lanes stay together.
        constexpr int c_offset = c_lowestExponentOf<double> - Range::c_lowestExponent - 1;
        constexpr int c_leastPosition = c_offset + 1 > -64 ? c_offset + 1 : -64;
        const std::int64_t magnitude = __double_as_longlong(__hiloint2double(
                (top & 0xfffff) | (field != 0 ? 0x100000 : 0), __double2loint(value)));
        column.addShifted(top < 0 ? -magnitude : magnitude,
                          max(static_cast<int>(field) + c_offset, c_leastPosition));
    }

    static __device__ __noinline__ void addExactProduct(DigitColumn column, double a, double b)
    {
        forEachTermOfProduct(termOf(a), termOf(b), column);
    }
};

//! Returns how many columns fit beside the 64-bit words, in a share of memory that spares L1.
constexpr int columnsFor(int words)
{
    int columns = 32;
    while (columns > 1 && words * (4 * columns + 12) > 28 * 1024)
    {
        columns /= 2;
    }
    return columns;
}

//! \p Count sums over \p Range. The block's threads call each method together.
template<typename Range, int Count>
class BlockDigits
{
    static constexpr int c_columns = columnsFor(Count * Range::c_words);

public:
    static constexpr int c_sums = Count;
    static constexpr int c_words = Count * Range::c_words;
    using ThreadSums = RunningSums<Range, Count, DigitColumn<Range, c_columns>>;

    //! Sets the sums to zero, and returns this thread's way of adding to them.
    __device__ ThreadSums begin(Team block)
    {
#pragma unroll 1
        for (unsigned i = block.rank; i < c_words * c_groups; i += block.size)
        {
            Group& group = cells_[i / c_groups][i % c_groups];
#pragma unroll
            for (unsigned& cell : group.cells)
            {
                cell = c_cellBias;
            }
        }
#pragma unroll 1
        for (unsigned word = block.rank; word < c_words; word += block.size)
        {
            carries_[word] = 0;
        }
        __syncthreads();
        const auto first = static_cast<unsigned>(__cvta_generic_to_shared(cells_));
        return ThreadSums({ first + block.rank % c_columns * static_cast<unsigned>(sizeof(int)),
                            static_cast<unsigned>(__cvta_generic_to_shared(carries_)) });
    }

    //! Ends the additions, and has some thread call `take(word, value)` for each of the c_words.
    template<typename Take>
    __device__ __forceinline__ void collect(Team block, ThreadSums& sums, Take take)
    {
        sums.drain();
        __syncthreads();
#pragma unroll 1
        for (unsigned word = block.rank; word < c_words; word += block.size)
        {
            std::int64_t value = carries_[word] - std::int64_t{ c_columns } * c_cellBias;
#pragma unroll
            for (unsigned i = 0; i < c_groups; ++i)
            {
                // Neighbours start at different groups, and so in different banks.
                const Group group = cells_[word][(i + word * c_groups / 8) % c_groups];
#pragma unroll
                for (const unsigned cell : group.cells)
                {
                    value += cell;
                }
            }
            take(word, value);
        }
        __syncwarp();
    }

    //! Stores one word of the whole sums, for total() to read after a barrier.
    __device__ void setWord(unsigned word, std::int64_t value) { words_[word] = value; }

    __device__ SumRef sum(int quantity)
    {
        return { words_ + quantity * Range::c_words, Range::c_words, Range::c_lowestExponent };
    }

    //! Reads one sum, with the lanes of a whole warp finding its ends.
    __device__ Total totalInWarp(int quantity) const
    {
        const std::int64_t* const words = words_ + quantity * Range::c_words;
        int first = Range::c_words;
        int last = 0;
#pragma unroll
        for (int base = c_firstDigitWord; base < Range::c_words; base += c_warpLanes)
        {
            const int word = base + static_cast<int>(threadIdx.x % c_warpLanes);
            const unsigned used =
                    __ballot_sync(c_allLanes, word < Range::c_words && words[word] != 0);
            first = used != 0 ? min(first, base + __ffs(used) - 1) : first;
            last = used != 0 ? base + 31 - __clz(used) : last;
        }
        return { words, Range::c_lowestExponent, first, last };
    }

private:
    static constexpr unsigned c_groups = c_columns > 4 ? c_columns / 4 : 1;
    struct alignas(c_columns / c_groups * sizeof(int)) Group
    {
        unsigned cells[c_columns / c_groups];
    };

    Group cells_[c_words][c_groups];
    std::int64_t words_[c_words];
    //! What overflows from the last of a term's three digits, which takes a thousand terms.
    int carries_[c_words];
};

} // namespace gmx::prim::detail

#endif
