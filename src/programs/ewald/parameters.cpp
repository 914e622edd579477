#include "programs/ewald/parameters.h"

#include "programs/ewald/input_error.h"

namespace gmx::prim::ewald
{

double Parameters::accuracy() const
{
    const double reach = std::min(alpha * cutoff, kcut / (2 * alpha));
    return std::exp(-reach * reach);
}

Parameters chooseParameters(const Request& request, const Box& box, int atoms)
{
    // Makes the two sums take about the same time.
    constexpr double c_balance = 0.34;

    const double longestCutoff = box.narrowestWidth() / 2;
    if (request.cutoff > longestCutoff * (1 + 1e-11))
    {
        refuse("--cutoff ", *request.cutoff, " is past the limit of ", longestCutoff,
               " Å, half the box's narrowest width");
    }

    // The terms fall off as exp(-(alpha r)^2) and exp(-(k / 2 alpha)^2).
    const double reach = std::sqrt(-std::log(request.accuracy));
    double alpha = 0;
    if (request.alpha)
    {
        alpha = *request.alpha;
    }
    else if (request.cutoff)
    {
        alpha = request.kcut ? std::sqrt(*request.kcut / (2 * *request.cutoff))
                             : reach / *request.cutoff;
    }
    else if (request.kcut)
    {
        // A k-space this small leaves both sums short of the accuracy; they then share the error.
        alpha = std::max(*request.kcut / (2 * reach),
                         std::sqrt(*request.kcut / (2 * longestCutoff)));
    }
    else
    {
        const double balanced = c_balance * reach * std::cbrt(box.volume() / std::sqrt(atoms));
        alpha = reach / std::min(balanced, longestCutoff);
    }
    return { alpha, std::min(request.cutoff.value_or(reach / alpha), longestCutoff),
             request.kcut.value_or(2 * alpha * reach) };
}

} // namespace gmx::prim::ewald
