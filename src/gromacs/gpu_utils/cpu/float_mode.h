/*! \internal \file
 * \brief IEEE arithmetic for a scope, whatever mode the engine has set.
 */
#ifndef MDPRIM_GPU_UTILS_CPU_FLOAT_MODE_H
#define MDPRIM_GPU_UTILS_CPU_FLOAT_MODE_H

#ifdef __SSE2__
#    include <xmmintrin.h>
#else
#    include <cfenv>
#endif

namespace gmx::prim::detail
{

/*! \brief On this thread: rounds to nearest, keeps subnormals and traps nothing.
 *
 * The compiler does not order arithmetic on registers against it, so do the work on memory or in
 * another function.
 */
class DefaultFloatMode
{
public:
    DefaultFloatMode(const DefaultFloatMode&) = delete;
    DefaultFloatMode& operator=(const DefaultFloatMode&) = delete;

#ifdef __SSE2__
    DefaultFloatMode() : saved_(_mm_getcsr())
    {
        if (!wasDefault())
        {
            _mm_setcsr(c_default);
        }
    }
    ~DefaultFloatMode()
    {
        if (!wasDefault())
        {
            _mm_setcsr(saved_);
        }
    }

private:
    static constexpr unsigned c_default = 0x1F80;
    static constexpr unsigned c_statusFlags = 0x3F;

    bool wasDefault() const { return (saved_ & ~c_statusFlags) == c_default; }

    unsigned saved_;
#else
    DefaultFloatMode()
    {
        std::fegetenv(&saved_);
        std::fesetenv(FE_DFL_ENV);
    }
    ~DefaultFloatMode() { std::fesetenv(&saved_); }

private:
    std::fenv_t saved_;
#endif
};

} // namespace gmx::prim::detail

#endif
