#include "gromacs/reduction/exact/cpu/functor_sum.h"

#include <cmath>

namespace gmx::prim::detail
{

namespace
{

//! Returns \p a + \p b, and what that lost in \p error, which an overflow makes NaN.
inline double addLosing(double a, double b, double* error)
{
    const double sum = a + b;
    const double fromB = sum - a;
    *error = (a - (sum - fromB)) + (b - fromB);
    return sum;
}

//! Sums in one double, or in two for doubles. Returns false unless only the last step rounded.
template<typename Scalar>
bool sumInRegisters(const Scalar* terms, Index count, double* total)
{
    double high = 0;
    double low = 0;
    double lost = 0;
    for (Index i = 0; i < count; ++i)
    {
        double error = 0;
        high = addLosing(high, terms[i], &error);
        if constexpr (std::is_same_v<Scalar, double>)
        {
            low = addLosing(low, error, &error);
        }
        lost += std::abs(error);
    }
    *total = high + low;
    return lost == 0;
}

} // namespace

template<typename Scalar>
void sumShortSegments(const SegmentTable& segments, Index begin, Index end, const Scalar* rows,
                      Index pitch, const Results& results)
{
    const bool keepsType = results.type == c_typeOf<Scalar>;
    const bool isRounded = keepsType || results.type == ScalarType::Double;
    for (Index segment = begin; segment < end; ++segment)
    {
        const Index length = segments.length(segment);
        if (length > c_longestShortSegment)
        {
            continue;
        }
        for (Index quantity = 0; quantity < results.parts; ++quantity)
        {
            const Scalar* const terms = rows + quantity * pitch;
            if (double total = 0;
                !MDPRIM_LIKELY(isRounded && sumInRegisters(terms, length, &total)))
            {
                ExactWords<Scalar> sum = {};
                std::for_each(terms, terms + length,
                              [&](Scalar term) { sum.ref().add(termOf(term)); });
                SumWriter{ results }(segment, quantity, sum.ref(), sum.total());
            }
            else if (keepsType)
            {
                results.at<Scalar>(segment, quantity) = static_cast<Scalar>(total);
            }
            else
            {
                results.at<double>(segment, quantity) = total;
            }
        }
        rows += length;
    }
}

template void sumShortSegments(const SegmentTable&, Index, Index, const float*, Index,
                               const Results&);
template void sumShortSegments(const SegmentTable&, Index, Index, const double*, Index,
                               const Results&);

template<typename Scalar>
void sumLongSegments(const SegmentTable& segments,
                     FunctionRef<void(SumArray&, Index, Index, Index)> add, const Results& results)
{
    const auto sumSegment = [&](Index segment, bool mayUseThreads)
    {
        const int quantities = static_cast<int>(results.parts);
        const Index first = segments.first(segment);
        SumArray sums(RangeOf<Scalar>(), quantities);
        const auto addRange = [&](Index begin, Index end)
        { sums.contribute([&](SumArray& own) { add(own, segment, first + begin, first + end); }); };
        if (mayUseThreads)
        {
            forEachRangeInDefaultMode(segments.length(segment), addRange);
        }
        else
        {
            add(sums, segment, first, first + segments.length(segment));
        }
        for (int quantity = 0; quantity < quantities; ++quantity)
        {
            SumWriter{ results }(segment, quantity, sums[quantity], sums.total(quantity));
        }
    };
    forEachSegment(segments, sumSegment, c_longestShortSegment + 1);
}

template void sumLongSegments<float>(const SegmentTable&,
                                     FunctionRef<void(SumArray&, Index, Index, Index)>,
                                     const Results&);
template void sumLongSegments<double>(const SegmentTable&,
                                      FunctionRef<void(SumArray&, Index, Index, Index)>,
                                      const Results&);

} // namespace gmx::prim::detail
