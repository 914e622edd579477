/*! \internal \file
 * \brief Reads the title and the header of a LAMMPS data file.
 */
#ifndef MDPRIM_PROGRAMS_EWALD_DATA_HEADER_H
#define MDPRIM_PROGRAMS_EWALD_DATA_HEADER_H

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "programs/ewald/box.h"
#include "programs/ewald/line_reader.h"

namespace gmx::prim::ewald
{

//! A line of the title, or a comment in the header.
struct Remark
{
    std::int64_t line;
    std::string text;
};

struct DataHeader
{
    std::int64_t atoms = 0;
    std::optional<std::int64_t> bonds, atomTypes;
    //! What the first line says. It counts only if a Bonds section turns out to need it.
    std::optional<std::int64_t> bondsInTitle;
    //! Whether it announces ellipsoids, lines, triangles or bodies.
    bool hasShapes = false;
    Box box;
    std::vector<Remark> remarks;
};

/*! \brief Leaves \p lines at the first section's name.
 *
 * LAMMPS skips the first line, whatever it holds. People also write several lines of title, or
 * none; so the first line counts where it gives what the file needs and has nowhere else.
 */
DataHeader readHeader(LineReader& lines);

//! Returns whether the current line ends in one of the header's keywords.
bool isHeaderLine(const LineReader& lines);

} // namespace gmx::prim::ewald

#endif
