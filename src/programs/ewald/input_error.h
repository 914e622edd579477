/*! \internal \file
 * \brief Reports a bad file or option.
 */
#ifndef MDPRIM_PROGRAMS_EWALD_INPUT_ERROR_H
#define MDPRIM_PROGRAMS_EWALD_INPUT_ERROR_H

#include <sstream>
#include <stdexcept>

namespace gmx::prim::ewald
{

//! The user's input cannot be used. The message says why.
class InputError : public std::runtime_error
{
public:
    using std::runtime_error::runtime_error;
};

//! Throws an InputError whose message is \p parts, printed one after another.
template<typename... Parts>
[[noreturn]] void refuse(const Parts&... parts)
{
    std::ostringstream message;
    message.precision(12);
    (message << ... << parts);
    throw InputError(message.str());
}

} // namespace gmx::prim::ewald

#endif
