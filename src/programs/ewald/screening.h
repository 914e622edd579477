/*! \internal \file
 * \brief The functions that split 1/r into a short-ranged and a smooth part.
 */
#ifndef MDPRIM_PROGRAMS_EWALD_SCREENING_H
#define MDPRIM_PROGRAMS_EWALD_SCREENING_H

#include <cmath>
#include <cstdint>
#include <cstring>

#include "gromacs/math/host_device.h"
#include "programs/ewald/constants.h"

namespace gmx::prim::ewald
{

//! From here on, both functions below are less than 1e-18.
constexpr float c_fullScreening = 6.5F;

template<typename Real>
struct Screening
{
    Real erfc;     //!< erfc(x)
    Real gaussian; //!< exp(-x^2)
};

MDPRIM_HOST_DEVICE inline Screening<double> screening(double x)
{
    return x < c_fullScreening ? Screening<double>{ std::erfc(x), std::exp(-x * x) }
                               : Screening<double>{};
}

/*! \brief For \p x from 0 to c_fullScreening: within 4e-7, with no call or branch, so it
 * vectorises.
 *
 * The polynomials are minimax fits, of 2^-f on [-1/2, 1/2] and of erfc(x) exp(x^2) / t.
 */
MDPRIM_HOST_DEVICE inline Screening<float> screening(float x)
{
    const float bits = 1.44269504F * x * x;
    const auto whole =
            static_cast<std::int32_t>(bits + 0.5F); // NOLINT(bugprone-incorrect-roundings)
    const float f = bits - static_cast<float>(whole);
    const std::int32_t pattern = (127 - whole) << 23;
    float power;
    memcpy(&power, &pattern, sizeof(power));

    float gaussian = 0.000153458599F * f - 0.00133999517F;
    gaussian = (gaussian * f + 0.00961848898F) * f - 0.0555032873F;
    gaussian = (gaussian * f + 0.240226469F) * f - 0.693147206F;
    gaussian = (gaussian * f + 1) * power;

    const float t = 1 / (1 + 0.4F * x);
    float ratio = (0.039141157F * t - 0.129896347F) * t + 0.0620935266F;
    ratio = (ratio * t + 0.113467171F) * t + 0.0617844048F;
    ratio = (ratio * t + 0.20121895F) * t + 0.19983648F;
    ratio = (ratio * t + 0.226738312F) * t + 0.225616399F;
    return { ratio * t * gaussian, gaussian };
}

//! erf(alpha r) / r, and minus its derivative over r.
struct SmoothPart
{
    double potential, forceOverR;
};

//! Holds down to \p r = 0, where a Drude particle starts.
MDPRIM_HOST_DEVICE inline SmoothPart smoothPart(double alpha, double r)
{
    const double x2 = alpha * alpha * r * r;
    const double peak = c_twoOverSqrtPi * alpha;
    if (x2 < 1e-4)
    {
        return { peak * (1 - x2 / 3 + x2 * x2 / 10),
                 peak * alpha * alpha * (2.0 / 3 - 2 * x2 / 5 + x2 * x2 / 7) };
    }
    const double potential = std::erf(alpha * r) / r;
    return { potential, (potential - peak * std::exp(-x2)) / (r * r) };
}

} // namespace gmx::prim::ewald

#endif
