/*! \internal \file
 * \brief Writes a thread's terms down, for the library to add with SIMD.
 *
 * The first two terms of a call of the functor go to a place that depends only on the call's index.
 * So a loop over the calls has no dependence and no check, and the compiler can vectorise it.
 *
 * \ingroup module_reduction
 */
#ifndef MDPRIM_REDUCTION_SCATTER_TERM_RECORDS_H
#define MDPRIM_REDUCTION_SCATTER_TERM_RECORDS_H

#include <cstdint>
#include <type_traits>

#include "gromacs/reduction/detail/loop_store.h"
#include "gromacs/reduction/scatter/scatter_cells.h"

namespace gmx::prim::detail
{

//! Terms of up to four components. A record that is all zero adds nothing.
template<typename T>
struct TermRecords
{
    static constexpr int c_length = 256;
    static constexpr int c_countBits = 3;
    //! No ScatterSum has this many components.
    static constexpr Index c_strayComponent = Index{ 1 } << (31 - c_countBits);

    //! A vector that starts at the last record ends within its row.
    alignas(64) StoredBits<T> terms[ScatterCells::c_lanes][c_length + 16];
    //! Counted from the base of the record's run, modulo 2^64.
    Stored64 items[c_length];
    //! The first component, and below it how many.
    Stored32 places[c_length];

    template<int N>
    __attribute__((always_inline)) void write(Index record, Index base, Index item, Index component,
                                              const T (&values)[N])
    {
        const auto store = [&](int c)
        {
            if (c < N)
            {
                terms[c][record] = static_cast<StoredBits<T>>(bitsOf(values[c % N]));
            }
        };
        store(0);
        store(1);
        store(2);
        store(3);
        items[record] = static_cast<Stored64>(static_cast<std::uint64_t>(item)
                                              - static_cast<std::uint64_t>(base));
        const bool fits = static_cast<std::uint64_t>(component) < c_strayComponent;
        places[record] =
                static_cast<Stored32>((fits ? component : c_strayComponent) << c_countBits | N);
    }

    std::uint64_t itemAt(Index record) const { return static_cast<std::uint64_t>(items[record]); }
    std::uint32_t placeAt(Index record) const { return static_cast<std::uint32_t>(places[record]); }
};

//! Records that come from one segment, whose own item is their base.
struct RecordRun
{
    Index base;
    Index end;
};

//! What one thread has written down. Only the library sees the totals behind it.
struct ThreadRecords
{
    static constexpr int c_length = TermRecords<float>::c_length;
    //! For the first and the second term of each call.
    static constexpr int c_slots = 2;

    //! After the slots come the further terms, in order and with the base 0.
    TermRecords<float> floats[c_slots + 1];
    TermRecords<double> doubles[c_slots + 1];
    RecordRun runs[c_length];

    template<typename T>
    TermRecords<T>& of(int slot)
    {
        if constexpr (std::is_same_v<T, float>)
        {
            return floats[slot];
        }
        else
        {
            return doubles[slot];
        }
    }

    template<typename T>
    static constexpr unsigned bitOf(int slot)
    {
        return 1U << (2 * slot + (std::is_same_v<T, float> ? 0 : 1));
    }

    //! Adds and erases the records of \p runCount runs, in each slot whose bit is set in \p
    //! usedSlots.
    void addRuns(unsigned usedSlots, int runCount);
    //! Adds and erases the first \p count of the further terms.
    void addFurther(TermRecords<float>& records, int count);
    void addFurther(TermRecords<double>& records, int count);
};

//! The local variables of a loop that writes records.
struct RecordWriter
{
    ThreadRecords* records;
    Index base = 0;
    Index record = 0;
    //! The terms that this call has added; from the start more than the slots, in a loop that has
    //! none.
    int terms = ThreadRecords::c_slots;
    unsigned usedSlots = 0;
    int furtherFloats = 0, furtherDoubles = 0;

    template<typename T, int N>
    __attribute__((always_inline)) void add(Index item, Index component, const T (&values)[N])
    {
        if (terms < ThreadRecords::c_slots)
        {
            usedSlots |= ThreadRecords::bitOf<T>(terms);
            records->of<T>(terms++).write(record, base, item, component, values);
            return;
        }
        int& further = std::is_same_v<T, float> ? furtherFloats : furtherDoubles;
        records->of<T>(ThreadRecords::c_slots).write(further, 0, item, component, values);
        if (!MDPRIM_LIKELY(++further < ThreadRecords::c_length))
        {
            records->addFurther(records->of<T>(ThreadRecords::c_slots), ThreadRecords::c_length);
            further = 0;
        }
    }

    __attribute__((always_inline)) void finish() const
    {
        if (furtherFloats > 0)
        {
            records->addFurther(records->floats[ThreadRecords::c_slots], furtherFloats);
        }
        if (furtherDoubles > 0)
        {
            records->addFurther(records->doubles[ThreadRecords::c_slots], furtherDoubles);
        }
    }
};

} // namespace gmx::prim::detail

#endif
