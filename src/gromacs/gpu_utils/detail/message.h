/*! \internal \file
 * \brief Builds and throws error messages, out of the way of the code that checks.
 */
#ifndef MDPRIM_GPU_UTILS_DETAIL_MESSAGE_H
#define MDPRIM_GPU_UTILS_DETAIL_MESSAGE_H

#include <sstream>
#include <stdexcept>

namespace gmx::prim::detail
{

//! Throws an \p Error whose message is the \p parts, printed one after another.
template<typename Error = std::invalid_argument, typename... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(const Parts&... parts)
{
    std::ostringstream text;
    text.imbue(std::locale::classic());
    ((text << "mdprim: ") << ... << parts);
    throw Error(text.str());
}

} // namespace gmx::prim::detail

#endif
