/*! \internal \file
 * \brief Fortran's level-1 BLAS on top of mdprim, to be preloaded into Netlib's test programs.
 *
 * It runs on the GPU if the environment sets MDPRIM_NETLIB_GPU. At exit it lists the routines that
 * it served.
 */
#include <complex>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>

#include "gromacs/gpu_utils/device_array.h"
#include "gromacs/gpu_utils/transfer.h"
#include "gromacs/linearalgebra/blas1.h"

namespace
{

using namespace gmx::prim;

Device requestedDevice()
{
    if (std::getenv("MDPRIM_NETLIB_GPU") == nullptr)
    {
        return Device::cpu();
    }
    if (!Device::best().isGpu())
    {
        std::fputs("mdprim found no GPU\n", stderr);
        std::_Exit(EXIT_FAILURE);
    }
    return Device::best();
}

struct Session
{
    Stream stream{ requestedDevice() };
    std::map<std::string, int> calls;

    ~Session()
    {
        for (const auto& [name, count] : calls)
        {
            std::printf("mdprim served %s %d times\n", name.c_str(), count);
        }
    }
};

//! Counts a call of \p name, and returns the stream on which to run it.
const Stream& serve(const char* name)
{
    static Session session;
    ++session.calls[name];
    return session.stream;
}

//! A Fortran array, gaps included, in the stream's memory. It is copied back unless it is const.
template<typename T>
class Argument
{
public:
    Argument(const Stream& stream, const int* count, T* data, const int* increment) :
        stream_(stream),
        host_(viewOf(data, *count > 0 ? (*count - 1) * std::abs(*increment) + 1 : 0)),
        array_(stream, host_.size()),
        view_(strided(array_.data(), std::max(*count, 0), *increment, stream.device()))
    {
        upload(stream_, host_, array_.view());
    }
    ~Argument()
    {
        if constexpr (!std::is_const_v<T>)
        {
            download(stream_, array_.view(), host_);
        }
    }

    View<T> view() const { return view_; }

private:
    Stream stream_;
    View<T> host_;
    DeviceArray<std::remove_const_t<T>> array_;
    View<T> view_;
};

//! Returned in the same registers as Fortran's COMPLEX.
template<typename Real>
struct Returned
{
    Real real, imag;
};

using C = std::complex<float>;
using Z = std::complex<double>;

} // namespace

#define MDPRIM_X Argument(stream, n, x, incx).view()
#define MDPRIM_Y Argument(stream, n, y, incy).view()

#define MDPRIM_SCAL(name, F, T)                                                                    \
    void name##_(const int* n, const F* alpha, T* x, const int* incx)                              \
    {                                                                                              \
        const Stream& stream = serve(#name);                                                       \
        scal(stream, *alpha, MDPRIM_X);                                                            \
    }

#define MDPRIM_DOT(name, routine, T, Result)                                                       \
    Result name##_(const int* n, const T* x, const int* incx, const T* y, const int* incy)         \
    {                                                                                              \
        const Stream& stream = serve(#name);                                                       \
        Result result = {};                                                                        \
        routine(stream, MDPRIM_X, MDPRIM_Y,                                                        \
                viewOf(reinterpret_cast<std::conditional_t<std::is_class_v<T>, T, Result>*>(       \
                               &result),                                                           \
                       1));                                                                        \
        return result;                                                                             \
    }

#define MDPRIM_ROUTINES(prefix, realPrefix, T)                                                     \
    MDPRIM_SCAL(prefix##scal, T, T)                                                                \
    void prefix##axpy_(const int* n, const T* alpha, const T* x, const int* incx, T* y,            \
                       const int* incy)                                                            \
    {                                                                                              \
        const Stream& stream = serve(#prefix "axpy");                                              \
        axpy(stream, *alpha, MDPRIM_X, MDPRIM_Y);                                                  \
    }                                                                                              \
    void prefix##swap_(const int* n, T* x, const int* incx, T* y, const int* incy)                 \
    {                                                                                              \
        const Stream& stream = serve(#prefix "swap");                                              \
        swap(stream, MDPRIM_X, MDPRIM_Y);                                                          \
    }                                                                                              \
    RealOf<T> realPrefix##nrm2_(const int* n, const T* x, const int* incx)                         \
    {                                                                                              \
        const Stream& stream = serve(#realPrefix "nrm2");                                          \
        return nrm2(stream, MDPRIM_X);                                                             \
    }                                                                                              \
    RealOf<T> realPrefix##asum_(const int* n, const T* x, const int* incx)                         \
    {                                                                                              \
        const Stream& stream = serve(#realPrefix "asum");                                          \
        return asum(stream, MDPRIM_X);                                                             \
    }                                                                                              \
    int i##prefix##amax_(const int* n, const T* x, const int* incx)                                \
    {                                                                                              \
        const Stream& stream = serve("i" #prefix "amax");                                          \
        return static_cast<int>(iamax(stream, MDPRIM_X) + 1);                                      \
    }

extern "C"
{
    MDPRIM_ROUTINES(s, s, float)
    MDPRIM_ROUTINES(d, d, double)
    MDPRIM_ROUTINES(c, sc, C)
    MDPRIM_ROUTINES(z, dz, Z)
    MDPRIM_SCAL(csscal, float, C)
    MDPRIM_SCAL(zdscal, double, Z)
    MDPRIM_DOT(sdot, dot, float, float)
    MDPRIM_DOT(dsdot, dot, float, double)
    MDPRIM_DOT(ddot, dot, double, double)
    MDPRIM_DOT(cdotu, dot, C, Returned<float>)
    MDPRIM_DOT(cdotc, dotc, C, Returned<float>)
    MDPRIM_DOT(zdotu, dot, Z, Returned<double>)
    MDPRIM_DOT(zdotc, dotc, Z, Returned<double>)
}
