#include "programs/ewald/data_header.h"

#include <cctype>

#include "programs/ewald/system.h"

namespace gmx::prim::ewald
{
namespace
{

constexpr std::int64_t c_maxBonds = 10 * std::int64_t{ c_maxAtoms };
constexpr double c_minWidth = 1e-3;
constexpr std::size_t c_maxRemarks = 10'000;
constexpr const char* c_boundNames[] = { "xlo xhi", "ylo yhi", "zlo zhi" };
constexpr const char* c_edgeNames[] = { "avec", "bvec", "cvec" };

//! What some lines of a header say.
struct Entries
{
    std::optional<std::int64_t> atoms, bonds, atomTypes;
    bool hasShapes = false, hasGeneralEdge = false;
    std::optional<Vector> edges[3], tilts;
};

std::int64_t countUpTo(const LineReader& lines, std::int64_t limit, const char* what)
{
    if (const double rough = std::strtod(std::string(lines.words()[0]).c_str(), nullptr);
        rough < 0 || rough > limit)
    {
        lines.refuse("the header asks for ", shown(lines.words()[0]), ' ', what,
                     "; the limit is 0 to ", limit);
    }
    return lines.integer(0, what);
}

bool readEdge(const LineReader& lines, Entries& entries)
{
    for (int axis = 0; axis < 3; ++axis)
    {
        if (lines.phrase(2) == c_boundNames[axis])
        {
            const double low = lines.real(0, "a box bound");
            Vector edge{};
            edge[axis] = lines.real(1, "a box bound") - low;
            if (edge[axis] <= 0)
            {
                lines.refuse("the box's upper bound must exceed its lower bound");
            }
            entries.edges[axis] = edge;
            return true;
        }
        if (lines.phrase(3) == c_edgeNames[axis])
        {
            entries.edges[axis] = lines.vector(0, "a box edge");
            entries.hasGeneralEdge = true;
            return true;
        }
    }
    return false;
}

//! Reads the current line as one of the header, or returns false if it is not one.
bool readEntry(const LineReader& lines, Entries& entries)
{
    const std::size_t columns = lines.words().size();
    if (columns == 0 || std::isalpha(static_cast<unsigned char>(lines.words()[0][0])) != 0)
    {
        return false;
    }
    const std::string counted = lines.phrase(1);
    if (counted == "atoms")
    {
        entries.atoms = countUpTo(lines, c_maxAtoms, "atoms");
    }
    else if (counted == "bonds")
    {
        entries.bonds = countUpTo(lines, c_maxBonds, "bonds");
    }
    else if (counted == "atom types")
    {
        entries.atomTypes = countUpTo(lines, c_maxAtoms, "atom types");
    }
    else if (isOneOf(counted, "ellipsoids lines triangles bodies"))
    {
        entries.hasShapes |= lines.integer(0, "a count") > 0;
    }
    else if (lines.phrase(3) == "xy xz yz")
    {
        entries.tilts = lines.vector(0, "a tilt");
    }
    else if (!readEdge(lines, entries))
    {
        return lines.phrase(3) == "abc origin" || (columns == 3 && lines.phrase(2) == "types")
               || (columns == 5 && lines.phrase(3) == "per atom")
               || isOneOf(counted, "angles dihedrals impropers crossterms");
    }
    return true;
}

//! Returns what the current line would say in a header, if anything. It may hold any text.
std::optional<Entries> entriesOfAnyLine(const LineReader& lines)
{
    try
    {
        Entries entries;
        return readEntry(lines, entries) ? std::optional(entries) : std::nullopt;
    }
    catch (const InputError&)
    {
        return std::nullopt;
    }
}

Box boxOf(const LineReader& lines, const Entries& entries, const Entries& title)
{
    Vector edges[3];
    for (int axis = 0; axis < 3; ++axis)
    {
        const auto& edge = entries.edges[axis] ? entries.edges[axis] : title.edges[axis];
        if (!edge)
        {
            lines.refuse("the header ends without the box's '", c_boundNames[axis], "'");
        }
        edges[axis] = *edge;
    }
    if (entries.tilts)
    {
        if (entries.hasGeneralEdge)
        {
            lines.refuse("the header has both 'xy xz yz' and 'avec', 'bvec' or 'cvec'");
        }
        edges[1][0] = (*entries.tilts)[0];
        edges[2][0] = (*entries.tilts)[1];
        edges[2][1] = (*entries.tilts)[2];
    }
    const Box box(edges[0], edges[1], edges[2]);
    if (!(box.volume() > 0 && box.narrowestWidth() >= c_minWidth))
    {
        lines.refuse("the header's box is flatter than the limit of ", c_minWidth, " Å");
    }
    return box;
}

} // namespace

bool isHeaderLine(const LineReader& lines)
{
    return entriesOfAnyLine(lines).has_value();
}

DataHeader readHeader(LineReader& lines)
{
    DataHeader header;
    lines.nextLine();
    header.remarks.push_back({ 1, lines.text() });
    const Entries title = entriesOfAnyLine(lines).value_or(Entries());

    Entries entries;
    for (bool isInTitle = true; lines.nextLine();)
    {
        const bool hasWords = !lines.words().empty();
        if (hasWords && (isInTitle ? isOneOf(lines.phrase(), "atoms masses") : lines.isAllNames()))
        {
            break;
        }
        if (readEntry(lines, entries))
        {
            isInTitle = false;
        }
        else if (hasWords && !isInTitle)
        {
            lines.refuse(shown(lines.phrase()), " is not a line of a LAMMPS data file's header");
        }
        if (const std::string_view remark = isInTitle ? lines.text() : lines.comment();
            !remark.empty())
        {
            if (header.remarks.size() == c_maxRemarks)
            {
                lines.refuse("found no end to the header within the limit of ", c_maxRemarks,
                             " lines of text; a LAMMPS data file has a line 'N atoms', and an "
                             "Atoms section");
            }
            header.remarks.push_back({ lines.lineNumber(), std::string(remark) });
        }
    }

    header.atoms = entries.atoms.value_or(title.atoms.value_or(0));
    if (header.atoms == 0)
    {
        lines.refuse("found no atoms in the header; a LAMMPS data file has a line 'N atoms'");
    }
    header.bonds = entries.bonds;
    header.bondsInTitle = title.bonds;
    header.atomTypes = entries.atomTypes;
    header.hasShapes = entries.hasShapes;
    header.box = boxOf(lines, entries, title);
    return header;
}

} // namespace gmx::prim::ewald
