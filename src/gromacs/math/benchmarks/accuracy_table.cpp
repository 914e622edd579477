// Prints the manual's table: each function's bound and worst error, beside the peers'.
// Usage: mdprim-math-accuracy [OPERANDS_PER_FUNCTION]
#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdio>
#include <string>

#include "gromacs/math/benchmarks/peers.h"
#include "gromacs/math/tests/apply.h"
#include "gromacs/math/tests/oracle.h"

#ifdef MDPRIM_HAVE_CUDA
#    include "gromacs/math/tests/gpu_vector.h"
#endif

namespace
{

using namespace gmx::mathtest;

enum Column
{
    OursOnCpu,
    OursOnGpu,
    Standard,
    CudaStandard,
    Thrust,
    ColumnCount
};

//! Returns no results where the library lacks the function, or needs a GPU that is not there.
template<typename T>
std::vector<Result<T>> resultsOf(Column column, Function function,
                                 const std::vector<Operands<T>>& operands)
{
    std::vector<Result<T>> results;
    const bool isOnWords = function >= Function::TwoSum;
    if (column == OursOnCpu || (column == Standard && !isOnWords && peersHave(function)))
    {
        for (const Operands<T>& in : operands)
        {
            if (column == OursOnCpu)
            {
                results.push_back(gmx::prim::test::apply(function, in));
                continue;
            }
            const std::complex<T> z = function == Function::Polar
                                              ? std::polar(in.a, in.b)
                                              : gmx::prim::test::applyToComplex<std::complex<T>>(
                                                        function, { in.a, in.b }, { in.c, in.d });
            results.push_back({ z.real(), z.imag() });
        }
    }
#ifdef MDPRIM_HAVE_CUDA
    else if (int gpus = 0; !isOnWords && (column == OursOnGpu || peersHave(function))
                           && cudaGetDeviceCount(&gpus) == cudaSuccess && gpus > 0)
    {
        const GpuVector<Operands<T>> in(operands);
        const GpuVector<Result<T>> out(operands.size());
        const Library library = column == OursOnGpu
                                        ? Library::Mdprim
                                        : (column == Thrust ? Library::Thrust : Library::CudaStd);
        launchRepeated(library, function, in.data(), out.data(), static_cast<int>(operands.size()),
                       1);
        results = out.toHost();
    }
#endif
    return results;
}

template<typename T>
std::string cell(Column column, Function function, const Oracle<T>& oracle)
{
    const std::vector<Result<T>> results = resultsOf(column, function, oracle.operands());
    if (results.empty())
    {
        return "-";
    }
    const double error = oracle.worstError(results, false).error;
    char text[16] = "lost";
    if (error < 1e5)
    {
        std::snprintf(text, sizeof(text), error < 100 ? "%.2f" : "%.0f", error);
    }
    return text;
}

std::string row(const Specification& specification, int count)
{
    constexpr const char* c_units[] = { "ulp", "ulp of the larger part", "u", "u²" };
    char bound[64];
    std::snprintf(bound, sizeof(bound), "%.4g %s", specification.bound,
                  c_units[static_cast<int>(specification.measure)]);
    std::string text = std::string("| `") + specification.name + "` | " + bound;
    const Oracle<float> narrow(specification, count, 2);
    const Oracle<double> wide(specification, count, 2);
    for (int column = 0; column < ColumnCount; ++column)
    {
        const std::string first = cell(static_cast<Column>(column), specification.function, narrow);
        text += " | "
                + (first == "-" ? ""
                                : first + " / "
                                          + cell(static_cast<Column>(column),
                                                 specification.function, wide));
    }
    return text + " |";
}

} // namespace

int main(int argc, char** argv)
{
    const long asked = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 20000;
    if (argc > 2 || asked < 1 || asked > 10'000'000)
    {
        std::fprintf(stderr, "Usage: %s [operands per function, 1 to 10000000]\n", argv[0]);
        return 2;
    }
    const int count = static_cast<int>(asked + c_blockSize - 1) / c_blockSize * c_blockSize;
    std::vector<Specification> all(std::begin(c_complexFunctions), std::end(c_complexFunctions));
    all.insert(all.end(), std::begin(c_wordFunctions), std::end(c_wordFunctions));
    std::puts("| Function | Bound | mdprim, CPU | mdprim, GPU | `std` | `cuda::std` | Thrust |");
    std::puts("|---|---|---|---|---|---|---|");
    std::vector<std::string> rows(all.size());
#pragma omp parallel for schedule(dynamic)
    for (std::size_t i = 0; i < all.size(); ++i)
    {
        rows[i] = row(all[i], count);
    }
    for (const std::string& text : rows)
    {
        std::puts(text.c_str());
    }
}
