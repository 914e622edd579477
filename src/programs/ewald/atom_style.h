/*! \internal \file
 * \brief Decides what the columns of a data file's atoms mean.
 */
#ifndef MDPRIM_PROGRAMS_EWALD_ATOM_STYLE_H
#define MDPRIM_PROGRAMS_EWALD_ATOM_STYLE_H

#include <cstdint>
#include <optional>
#include <string>

#include "programs/ewald/data_header.h"
#include "programs/ewald/system.h"

namespace gmx::prim::ewald
{

enum class AtomStyle : std::uint8_t
{
    Full,  //!< id molecule type charge x y z
    Charge //!< id type charge x y z
};

inline const char* nameOf(AtomStyle style)
{
    return style == AtomStyle::Full ? "full" : "charge";
}

//! Returns the number of columns, without image flags.
inline std::size_t columnsOf(AtomStyle style)
{
    return style == AtomStyle::Full ? 7 : 6;
}

//! Ends each message about a style that is in doubt.
constexpr const char* c_atomStyleAdvice =
        "if the file is of atom_style full or charge, say which with --atom-style";

/*! \brief Returns the style that the comment after `Atoms` names, or else the \p header's remarks.
 *
 * \p lines is at `Atoms`. Any other style is refused.
 */
std::optional<AtomStyle> statedAtomStyle(const LineReader& lines, const DataHeader& header);

/*! \brief Returns why the charges of \p system may be something else, or nothing if they are
 * charges.
 *
 * It is for a \p style that only the number of columns chose. Every other style with seven columns
 * has the type in the second, so there are none unless \p moleculesFitTypes.
 */
std::optional<std::string> doubtAbout(AtomStyle style, const DataHeader& header,
                                      const System& system, bool moleculesFitTypes);

} // namespace gmx::prim::ewald

#endif
