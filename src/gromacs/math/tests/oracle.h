/*! \internal \file
 * \brief Draws hard operands, and measures errors against MPC and MPFR.
 */
#ifndef MDPRIM_MATH_TESTS_ORACLE_H
#define MDPRIM_MATH_TESTS_ORACLE_H

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "gromacs/math/tests/functions.h"

namespace gmx::mathtest
{

struct WorstError
{
    //! Infinite for a wrong NaN or infinity.
    double error = 0;
    std::string where;
};

//! Operands for one function, with their exact results.
template<typename T>
class Oracle
{
public:
    //! Draws from ordinary values, the whole exponent range, and where the function cancels.
    Oracle(const Specification& specification, int count, std::uint64_t seed);
    ~Oracle();

    const std::vector<Operands<T>>& operands() const { return operands_; }

    //! With \p skipsSubnormals, leaves out what a process that flushes them cannot get right.
    WorstError worstError(const std::vector<Result<T>>& results, bool skipsSubnormals) const;

private:
    struct Exact;

    Specification specification_;
    std::vector<Operands<T>> operands_;
    std::unique_ptr<Exact[]> exact_;
};

} // namespace gmx::mathtest

#endif
