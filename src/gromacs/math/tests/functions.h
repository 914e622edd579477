/*! \internal \file
 * \brief The operations under test, their bounds, and the builds that evaluate them.
 */
#ifndef MDPRIM_MATH_TESTS_FUNCTIONS_H
#define MDPRIM_MATH_TESTS_FUNCTIONS_H

#include <array>
#include <cstddef>
#include <tuple>
#include <vector>

// Not inside gmx::prim, which each build renames.
namespace gmx::mathtest
{

// clang-format off
enum class Function
{
    Multiply, AccurateProduct, Fma, Divide, Abs, Arg, Norm, Proj, Polar, Cis, Sqrt, Exp, Log, Log10,
    Pow, PowInteger, Sin, Cos, Tan, Sinh, Cosh, Tanh, Asin, Acos, Atan, Asinh, Acosh, Atanh,
    // On double words.
    TwoSum, TwoProduct, WordsPlusWord, WordsPlusWords, WordsMinusWords, WordsTimesWord,
    WordsTimesWords, WordsOverWord, WordOverWords, WordsOverWords, WordsSqrt, WordsIntoWord,
    WordsPlusInteger, WordsTimesInteger, WordsOverInteger, WordsFloor, WordsExp, WordsLog,
    // Others that have the same bits everywhere.
    VectorPlusWords, VectorMinusWord, Drift, SumOfProducts, Kick, Dot, Cross, UnitVector, MatrixProduct,
    PeriodicDifference, End
};
// clang-format on

//! How an error is expressed.
enum class Measure
{
    EachPart,   //!< In ulp of the part.
    LargerPart, //!< In ulp of the larger part.
    Normwise,   //!< In u times the magnitude; for a fused multiply-add, that of its terms.
    Words       //!< In u^2 times the value.
};

struct Specification
{
    Function function;
    const char* name;
    double bound;
    Measure measure = Measure::EachPart;
};

inline constexpr Specification c_complexFunctions[] = {
    { Function::Multiply, "multiply", 2.2360679, Measure::Normwise },
    { Function::AccurateProduct, "accurateProduct", 2 },
    { Function::Fma, "fma", 3, Measure::Normwise },
    { Function::Divide, "divide", 5 },
    { Function::Abs, "abs", 1.5 },
    { Function::Arg, "arg", 3 },
    { Function::Norm, "norm", 2 },
    { Function::Proj, "proj", 0 },
    { Function::Polar, "polar", 3 },
    { Function::Cis, "cis", 2 },
    { Function::Sqrt, "sqrt", 3 },
    { Function::Exp, "exp", 3 },
    { Function::Log, "log", 3 },
    { Function::Log10, "log10", 5 },
    { Function::Pow, "pow", 5, Measure::LargerPart },
    { Function::PowInteger, "pow(z, n)", 5, Measure::LargerPart },
    { Function::Sin, "sin", 5 },
    { Function::Cos, "cos", 5 },
    { Function::Tan, "tan", 5 },
    { Function::Sinh, "sinh", 5 },
    { Function::Cosh, "cosh", 5 },
    { Function::Tanh, "tanh", 5 },
    { Function::Asin, "asin", 5 },
    { Function::Acos, "acos", 5 },
    { Function::Atan, "atan", 5 },
    { Function::Asinh, "asinh", 5 },
    { Function::Acosh, "acosh", 5 },
    { Function::Atanh, "atanh", 5 },
};

inline constexpr Specification c_wordFunctions[] = {
    { Function::TwoSum, "twoSum", 0, Measure::Words },
    { Function::TwoProduct, "twoProduct", 0, Measure::Words },
    { Function::WordsPlusWord, "words + word", 2, Measure::Words },
    { Function::WordsPlusWords, "words + words", 3, Measure::Words },
    { Function::WordsMinusWords, "words - words", 3, Measure::Words },
    { Function::WordsTimesWord, "words * word", 2, Measure::Words },
    { Function::WordsTimesWords, "words * words", 4, Measure::Words },
    { Function::WordsOverWord, "words / word", 3, Measure::Words },
    { Function::WordOverWords, "word / words", 9.8, Measure::Words },
    { Function::WordsOverWords, "words / words", 9.8, Measure::Words },
    { Function::WordsSqrt, "sqrt(words)", 3.125, Measure::Words },
    { Function::WordsIntoWord, "word += words", 0.5, Measure::EachPart },
    { Function::WordsPlusInteger, "words + integer", 2, Measure::Words },
    { Function::WordsTimesInteger, "words * integer", 2, Measure::Words },
    { Function::WordsOverInteger, "words / integer", 3, Measure::Words },
    { Function::WordsFloor, "floor(words)", 0, Measure::Words },
    { Function::WordsExp, "exp(words)", 4, Measure::Words },
    { Function::WordsLog, "log(words)", 8, Measure::Words },
};

//! Two complex numbers, or two double words.
template<typename T>
struct Operands
{
    T a, b, c, d;
};

//! A complex number, or a double word.
template<typename T>
struct Result
{
    T first, second;
};

template<typename T>
using Evaluator = std::vector<Result<T>> (*)(Function, const std::vector<Operands<T>>&);

//! The library as one compiler builds it with one set of flags.
struct Build
{
    const char* name;
    bool isOnGpu;
    //! Whether it runs as in a process that was linked with fast-math.
    bool flushesSubnormals;
    //! Whether it has the functions before Function::TwoSum, which take long to compile.
    bool hasComplex;
    std::tuple<Evaluator<float>, Evaluator<double>, Evaluator<long double>> evaluators;
    //! Returns the lines of cases.h that fail.
    std::vector<int> (*failedCases)();
};

//! Whether the second operand of \p function is an integer as wide as a word.
constexpr bool takesInteger(Function function)
{
    return function >= Function::WordsPlusInteger && function <= Function::WordsOverInteger;
}

inline std::vector<Build>& builds()
{
    static std::vector<Build> all;
    return all;
}

} // namespace gmx::mathtest

#endif
