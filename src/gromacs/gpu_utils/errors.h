/*! \libinternal \file
 * \brief The exceptions that mdprim adds to the standard ones.
 *
 * \inlibraryapi
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_ERRORS_H
#define MDPRIM_GPU_UTILS_ERRORS_H

#include <new>
#include <stdexcept>
#include <string>

namespace gmx::prim
{

//! \libinternal \brief Device, pinned or host memory ran out. Arrays and streams stay usable.
class OutOfMemoryError : public std::bad_alloc
{
public:
    //! Keeps \p message for what().
    explicit OutOfMemoryError(const std::string& message) : message_(message) {}
    //! Says how much of which memory was asked for.
    const char* what() const noexcept override { return message_.what(); }

private:
    std::runtime_error message_; // Unlike a string, it is copied without throwing.
};

//! \libinternal \brief A GPU is missing, or its runtime reported a failure.
class DeviceError : public std::runtime_error
{
public:
    using std::runtime_error::runtime_error;
};

} // namespace gmx::prim

#endif
