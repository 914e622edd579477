/*! \internal \file
 * \brief Passes a callable to a loop that is compiled once for all its callers.
 *
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_DETAIL_FUNCTION_REF_H
#define MDPRIM_GPU_UTILS_DETAIL_FUNCTION_REF_H

namespace gmx::prim::detail
{

template<typename Signature>
class FunctionRef;

//! Refers to a callable that outlives it.
template<typename Result, typename... Arguments>
class FunctionRef<Result(Arguments...)>
{
public:
    template<typename Callable>
    FunctionRef(const Callable& callable) :
        callable_(&callable),
        call_([](const void* erased, Arguments... arguments) -> Result
              { return (*static_cast<const Callable*>(erased))(arguments...); })
    {}

    Result operator()(Arguments... arguments) const { return call_(callable_, arguments...); }

private:
    const void* callable_;
    Result (*call_)(const void*, Arguments...);
};

} // namespace gmx::prim::detail

#endif
