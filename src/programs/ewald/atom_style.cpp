#include "programs/ewald/atom_style.h"

#include <numeric>

namespace gmx::prim::ewald
{
namespace
{

bool isLammpsStyle(std::string_view name)
{
    return isOneOf(
            name, "amoeba angle atomic body bond bpm charge dielectric dipole dpd edpd electron "
                  "ellipsoid full hybrid line mdpd mesont molecular oxdna peri rheo smd sph sphere "
                  "spin tdpd template tri wavepacket");
}

//! Returns the name that follows `atom_style` in \p tokens, or nothing.
std::string styleAfterKeyword(const std::vector<std::string>& tokens)
{
    for (std::size_t i = 0; i + 1 < tokens.size(); ++i)
    {
        if (tokens[i] == "atom_style" || (i > 0 && tokens[i - 1] == "atom" && tokens[i] == "style"))
        {
            const bool assigns = isOneOf(tokens[i + 1], "= :") && i + 2 < tokens.size();
            const std::string& name = tokens[i + (assigns ? 2 : 1)];
            // Two words may also be the start of a sentence.
            if (assigns || tokens[i] == "atom_style" || isLammpsStyle(name))
            {
                return name;
            }
        }
    }
    return {};
}

//! One word is a style's name, known or not. Several, such as the columns' names, need not be.
std::string styleInComment(std::string_view comment)
{
    const std::vector<std::string> tokens =
            tokensOf(comment.substr(0, comment.find('/'))); // As in full/omp.
    return tokens.size() == 1 || (!tokens.empty() && isLammpsStyle(tokens[0]))
                   ? tokens[0]
                   : styleAfterKeyword(tokens);
}

} // namespace

std::optional<AtomStyle> statedAtomStyle(const LineReader& lines, const DataHeader& header)
{
    std::int64_t line = lines.lineNumber();
    std::string name = styleInComment(lines.comment());
    for (auto remark = header.remarks.begin(); name.empty() && remark != header.remarks.end();
         ++remark)
    {
        line = remark->line;
        name = styleAfterKeyword(tokensOf(remark->text));
    }
    if (name.empty())
    {
        return std::nullopt;
    }
    if (!isOneOf(name, "full charge"))
    {
        lines.refuseAt(line, "atom_style ", shown(name), " is not supported; ", c_atomStyleAdvice);
    }
    return name == "full" ? AtomStyle::Full : AtomStyle::Charge;
}

std::optional<std::string> doubtAbout(AtomStyle style, const DataHeader& header,
                                      const System& system, bool moleculesFitTypes)
{
    constexpr double c_largestUsualCharge = 10;
    const bool isFull = style == AtomStyle::Full;
    if (header.hasShapes)
    {
        return "the header announces ellipsoids, lines, triangles or bodies, which have no charges";
    }
    if (isFull && !moleculesFitTypes)
    {
        return std::nullopt;
    }

    // A type, a temperature, a mass and a density are above zero. Styles with the last two have no
    // bonds.
    const auto [least, most] = std::minmax_element(system.charges.begin(), system.charges.end());
    if (*least > 0 && !(isFull && !system.bonds.empty()))
    {
        return isFull ? "column 4 is above zero throughout, so it may hold the densities or masses "
                        "of "
                        "atom_style sphere, ellipsoid, body or peri"
                      : "column 3 is above zero throughout, so it may hold the types of atom_style "
                        "molecular, bond or angle, or the temperatures of dpd";
    }

    // Styles hybrid and spin start with id type x y z.
    const double netCharge = std::accumulate(system.charges.begin(), system.charges.end(), 0.0);
    const bool spansBox = *most - *least > system.box.width(isFull ? 1 : 0) / 2;
    if (std::max(-*least, *most) > c_largestUsualCharge || (spansBox && std::abs(netCharge) > 0.5))
    {
        return std::string(isFull ? "column 4" : "column 3")
               + " is too large for charges, so it may hold coordinates, as in atom_style hybrid";
    }
    return std::nullopt;
}

} // namespace gmx::prim::ewald
