/*! \internal \file
 * \brief Adds an array of terms to an exact sum, with SIMD. Every exact sum on the CPU ends here.
 */
#ifndef MDPRIM_REDUCTION_CPU_EXACT_TERMS_H
#define MDPRIM_REDUCTION_CPU_EXACT_TERMS_H

#include "gromacs/gpu_utils/layout.h"
#include "gromacs/math/exact_sum_words.h"

namespace gmx::prim::detail
{

//! How many terms to compute into a buffer at a time: they stay in L1, and hide a call's cost.
constexpr int c_termsPerBuffer = 1024;

//! Memory that the caller reads next. Fetching it while terms are added keeps the bus busy.
struct Upcoming
{
    const void* first = nullptr;  //!< Any address; null for the terms that follow those given.
    const void* second = nullptr; //!< Any address, or null.
    int bytesPerTerm = 0;         //!< How far both advance with each term: at most 8.
};

/*! \brief Adds \p count terms, each within the range of \p sum and a multiple of its unit.
 *
 * The thread must be in the standard floating-point mode.
 */
void addTerms(SumRef sum, const double* terms, Index count, Upcoming upcoming = {});
void addTerms(SumRef sum, const float* terms, Index count, Upcoming upcoming = {});

//! Adds \p count dense rows of 2, 3 or 4 \p components to one sum each.
void addRows(const SumRef* sums, int components, const double* rows, Index count);
void addRows(const SumRef* sums, int components, const float* rows, Index count);

} // namespace gmx::prim::detail

#endif
