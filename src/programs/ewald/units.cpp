#include "programs/ewald/units.h"

#include <map>

namespace gmx::prim::ewald
{
namespace
{

bool isLammpsSystem(std::string_view name)
{
    return isOneOf(name, "real metal lj si cgs electron micro nano");
}

//! Returns each name in `units = NAME`, `units NAME` or `NAME units`, with its first line.
std::map<std::string, std::int64_t> statedUnits(const DataHeader& header)
{
    std::map<std::string, std::int64_t> lineOfName;
    for (const auto& [line, text] : header.remarks)
    {
        std::vector<std::string> tokens = tokensOf(text);
        tokens.insert(tokens.end(), 2, "?");
        for (std::size_t i = 0; i + 2 < tokens.size(); ++i)
        {
            if (tokens[i] != "units")
            {
                continue;
            }
            const bool assigns = isOneOf(tokens[i + 1], "= :");
            const std::string& after = tokens[i + (assigns ? 2 : 1)];
            const bool isNamedBefore = i > 0 && isLammpsSystem(tokens[i - 1]);
            // The name after wins, since the one before may be a material: "bulk Si, units metal".
            if (isLammpsSystem(after) || (assigns && !isNamedBefore))
            {
                lineOfName.emplace(after, line);
            }
            else if (isNamedBefore)
            {
                lineOfName.emplace(tokens[i - 1], line);
            }
        }
    }
    return lineOfName;
}

} // namespace

std::optional<Units> chooseUnits(const LineReader& lines, const DataHeader& header,
                                 std::optional<Units> given)
{
    const auto stated = statedUnits(header);
    if (stated.empty() || (given && stated.count(nameOf(*given)) > 0))
    {
        return given;
    }
    for (const auto& [name, line] : stated)
    {
        if (given && isLammpsSystem(name))
        {
            lines.refuseAt(line, "the file states units ", name, ", against --units ",
                           nameOf(*given), ", which is for files that state none");
        }
    }
    if (given)
    {
        return given;
    }
    const auto& [name, line] = *stated.begin();
    if (stated.size() > 1)
    {
        lines.refuseAt(line, "the file states units ", shown(name), " and ",
                       shown(stated.rbegin()->first), "; say which holds with --units");
    }
    if (!isOneOf(name, "real metal"))
    {
        lines.refuseAt(line, "units ", shown(name), " are not supported; ",
                       isLammpsSystem(name) ? "convert the file to real or metal"
                                            : "if they are real or metal, say so with --units");
    }
    return name == "real" ? Units::Real : Units::Metal;
}

} // namespace gmx::prim::ewald
