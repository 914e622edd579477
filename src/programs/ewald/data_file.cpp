#include "programs/ewald/data_file.h"

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <unordered_map>

#include "programs/ewald/line_reader.h"

namespace gmx::prim::ewald
{
namespace
{

constexpr std::int64_t c_maxBonds = 10 * std::int64_t{ c_maxAtoms };
constexpr double c_minWidth = 1e-3;

//! Returns whether \p word is among the space-separated \p choices.
bool isOneOf(std::string_view word, std::string_view choices)
{
    return (' ' + std::string(choices) + ' ').find(' ' + std::string(word) + ' ')
           != std::string::npos;
}

bool isName(std::string_view word)
{
    return std::isalpha(static_cast<unsigned char>(word[0])) != 0;
}

class DataFileReader
{
public:
    DataFileReader(std::istream& input, const std::string& name) : lines_(input, name) {}

    System read()
    {
        readHeader();
        while (!lines_.words().empty())
        {
            readSection();
        }
        resolveReferences();
        return std::move(system_);
    }

private:
    //! A line that names atoms by id. The Atoms section may still be to come.
    template<typename Value>
    struct Reference
    {
        std::int64_t line, id;
        Value value;
    };

    std::size_t columns() const { return lines_.words().size(); }

    bool atSectionOrEnd() const
    {
        return std::all_of(lines_.words().begin(), lines_.words().end(), isName);
    }

    void requireColumns(std::size_t count, const char* names) const
    {
        if (columns() != count)
        {
            lines_.refuse("expected ", count, " columns (", names, "), found ", columns());
        }
    }

    Vector vectorAt(std::size_t word, const char* what) const
    {
        return { lines_.real(word, what), lines_.real(word + 1, what),
                 lines_.real(word + 2, what) };
    }

    std::int64_t countUpTo(std::int64_t limit, const char* what) const
    {
        if (const double rough = std::strtod(std::string(lines_.words()[0]).c_str(), nullptr);
            rough < 0 || rough > limit)
        {
            lines_.refuse("the header asks for ", shown(lines_.words()[0]), ' ', what,
                          "; the limit is 0 to ", limit);
        }
        return lines_.integer(0, what);
    }

    //! Reads the current line as one of the header, or returns false if it is not one.
    bool readHeaderLine()
    {
        if (isName(lines_.words()[0]))
        {
            return false;
        }
        const std::string counted = lines_.phrase(1);
        if (counted == "atoms")
        {
            atomCount_ = countUpTo(c_maxAtoms, "atoms");
        }
        else if (counted == "bonds")
        {
            bondCount_ = countUpTo(c_maxBonds, "bonds");
        }
        else if (counted == "atom types")
        {
            typeCount_ = countUpTo(c_maxAtoms, "atom types");
        }
        else if (lines_.phrase(3) == "xy xz yz")
        {
            const Vector tilts = vectorAt(0, "a tilt");
            edges_[1][0] = tilts[0];
            edges_[2][0] = tilts[1];
            edges_[2][1] = tilts[2];
        }
        else if (!readEdge())
        {
            return lines_.phrase(3) == "abc origin"
                   || (columns() == 3 && lines_.phrase(2) == "types")
                   || (columns() == 5 && lines_.phrase(3) == "per atom")
                   || isOneOf(counted, "angles dihedrals impropers ellipsoids lines triangles "
                                       "bodies crossterms");
        }
        return true;
    }

    bool readEdge()
    {
        for (int axis = 0; axis < 3; ++axis)
        {
            if (lines_.phrase(2) == c_boundNames[axis])
            {
                const double low = lines_.real(0, "a box bound");
                edges_[axis][axis] = lines_.real(1, "a box bound") - low;
                if (edges_[axis][axis] <= 0)
                {
                    lines_.refuse("the box's upper bound must exceed its lower bound");
                }
                return true;
            }
            if (lines_.phrase(3) == c_edgeNames[axis])
            {
                edges_[axis] = vectorAt(0, "a box edge");
                return true;
            }
        }
        return false;
    }

    void readHeader()
    {
        // Text before the first header line is the title. LAMMPS has exactly one such line, which
        // may hold anything; people also leave it out or write several.
        while (lines_.next() && !readHeaderLine())
        {
            if (lines_.lineNumber() > 1 && isOneOf(lines_.phrase(), "atoms masses"))
            {
                break;
            }
        }
        while (!atSectionOrEnd() && lines_.next() && !atSectionOrEnd())
        {
            if (!readHeaderLine())
            {
                lines_.refuse(shown(lines_.phrase()),
                              " is not a line of a LAMMPS data file's header");
            }
        }
        if (atomCount_ == 0)
        {
            lines_.refuse("found no atoms in the header; a LAMMPS data file has a line 'N atoms'");
        }
        system_.box = Box(edges_[0], edges_[1], edges_[2]);
        for (int axis = 0; axis < 3; ++axis)
        {
            if (system_.box.volume() == 0 && edges_[axis][axis] == 0)
            {
                lines_.refuse("the header ends without the box's '", c_boundNames[axis], "'");
            }
        }
        if (!(system_.box.volume() > 0 && system_.box.narrowestWidth() >= c_minWidth))
        {
            lines_.refuse("the header's box is flatter than the limit of ", c_minWidth, " Å");
        }
    }

    void readSection()
    {
        const std::string name = lines_.phrase();
        if (name == "atoms")
        {
            readStyleHint();
            readRows("Atoms", atomCount_, &DataFileReader::readAtom);
        }
        else if (name == "velocities")
        {
            readRows("Velocities", atomCount_, &DataFileReader::readVelocity);
        }
        else if (name == "bonds")
        {
            readRows("Bonds", bondCount_, &DataFileReader::readBond);
        }
        else if (name == "masses")
        {
            readRows("Masses", c_anyCount, &DataFileReader::readMass);
        }
        else if (name == "atom type labels")
        {
            readRows("Atom Type Labels", c_anyCount, &DataFileReader::readLabel);
        }
        else if (isOneOf(name.substr(0, 3), "mas vel"))
        {
            // No count in the header would show that these two went missing.
            lines_.refuse(shown(name), " looks like a misspelt Masses or Velocities");
        }
        else
        {
            while (lines_.next() && !atSectionOrEnd())
            {
            }
        }
    }

    void readRows(const char* section, std::int64_t expected, void (DataFileReader::*readRow)())
    {
        if (!sectionLines_.emplace(section, lines_.lineNumber()).second)
        {
            lines_.refuse("a second ", section, " section");
        }
        std::int64_t rows = 0;
        for (; lines_.next() && !atSectionOrEnd(); ++rows)
        {
            if (rows == expected)
            {
                lines_.refuse(section, " has more than the ", expected,
                              " lines that the header announces");
            }
            (this->*readRow)();
        }
        if (rows < expected)
        {
            lines_.refuse(section, " ends after ", rows, " of the ", expected,
                          " lines that the header announces");
        }
    }

    void readStyleHint()
    {
        std::string style;
        std::istringstream(std::string(lines_.comment())) >> style;
        style.resize(std::min(style.find('/'), style.size())); // Drops a suffix such as /omp.
        if (isOneOf(style,
                    "angle atomic body bond dipole dpd edpd electron ellipsoid hybrid line mdpd "
                    "molecular peri smd sph sphere spin tdpd template tri wavepacket"))
        {
            lines_.refuse("atom_style ", style, " is not supported; use full or charge");
        }
        styleColumns_ = style == "full" ? c_fullColumns : style == "charge" ? c_chargeColumns : 0;
        mayLackCharges_ = styleColumns_ == 0;
    }

    void readAtom()
    {
        if (styleColumns_ == 0)
        {
            styleColumns_ = columns() % 3 == 1 ? c_fullColumns : c_chargeColumns;
        }
        if (columns() != styleColumns_ && columns() != styleColumns_ + 3)
        {
            lines_.refuse("found ", columns(),
                          " columns; atom_style full has 7 (id molecule type charge x y z) "
                          "and charge has 6 (no molecule), each with or without 3 image flags");
        }
        const std::int64_t id = lines_.integer(0, "the atom's id");
        if (!indexOfId_.emplace(id, system_.size()).second)
        {
            lines_.refuse("a second atom with id ", id);
        }
        if (styleColumns_ == c_fullColumns)
        {
            lines_.integer(1, "the molecule");
        }
        for (std::size_t flag = styleColumns_; flag < columns(); ++flag)
        {
            lines_.integer(flag, "an image flag");
        }
        system_.ids.push_back(id);
        system_.charges.push_back(lines_.real(styleColumns_ - 4, "the charge"));
        system_.positions.push_back(vectorAt(styleColumns_ - 3, "a coordinate"));

        // Styles molecular, bond and angle also have six columns, with the type in the third.
        const bool thirdIsType =
                lines_.words()[2].find_first_not_of("0123456789") == std::string_view::npos
                && system_.charges.back() >= 1;
        mayLackCharges_ = mayLackCharges_ && styleColumns_ == c_chargeColumns && thirdIsType;
        if (mayLackCharges_ && (bondCount_ > 0 || system_.size() == atomCount_))
        {
            lines_.refuseAt(sectionLines_["Atoms"],
                            "the columns look like atom_style molecular, which has "
                            "no charges; if the third is the charge, write 'Atoms # charge'");
        }
        types_.push_back({ lines_.lineNumber(), id, typeAt(styleColumns_ - 5) });
    }

    std::int64_t typeAt(std::size_t word) const
    {
        const auto label = typeOfLabel_.find(lines_.words()[word]);
        return label != typeOfLabel_.end() ? label->second : lines_.integer(word, "the atom type");
    }

    void readVelocity()
    {
        requireColumns(4, "id vx vy vz");
        velocities_.push_back({ lines_.lineNumber(), lines_.integer(0, "the atom's id"),
                                vectorAt(1, "a velocity") });
    }

    void readBond()
    {
        requireColumns(4, "id type atom atom");
        bonds_.push_back({ lines_.lineNumber(), lines_.integer(2, "an atom's id"),
                           lines_.integer(3, "an atom's id") });
    }

    void readMass()
    {
        requireColumns(2, "type mass");
        const double mass = lines_.real(1, "the mass");
        if (mass <= 0 || !massOfType_.emplace(typeAt(0), mass).second)
        {
            lines_.refuse("type ", typeAt(0), " needs one mass, above zero");
        }
    }

    void readLabel()
    {
        requireColumns(2, "type label");
        typeOfLabel_.emplace(lines_.words()[1], lines_.integer(0, "the atom type"));
    }

    int indexOf(std::int64_t id, std::int64_t line) const
    {
        const auto found = indexOfId_.find(id);
        if (found == indexOfId_.end())
        {
            lines_.refuseAt(line, "no atom has id ", id);
        }
        return found->second;
    }

    void resolveReferences()
    {
        if (system_.size() < atomCount_ || static_cast<std::int64_t>(bonds_.size()) < bondCount_)
        {
            lines_.refuse("the file ends without the ",
                          system_.size() < atomCount_ ? "Atoms" : "Bonds",
                          " section that its header announces");
        }
        for (const auto& [line, id, type] : types_)
        {
            if (type < 1 || type > typeCount_)
            {
                lines_.refuseAt(line, "atom ", id, " has type ", type, ", outside 1 to ",
                                typeCount_);
            }
            if (!massOfType_.empty())
            {
                const auto mass = massOfType_.find(type);
                if (mass == massOfType_.end())
                {
                    lines_.refuseAt(line, "atom ", id, " has type ", type, ", which Masses lacks");
                }
                system_.masses.push_back(mass->second);
            }
        }
        system_.velocities.resize(velocities_.size());
        std::vector<bool> hasVelocity(velocities_.size());
        for (const auto& [line, id, velocity] : velocities_)
        {
            const int atom = indexOf(id, line);
            if (hasVelocity[atom])
            {
                lines_.refuseAt(line, "a second velocity for atom ", id);
            }
            hasVelocity[atom] = true;
            system_.velocities[atom] = velocity;
        }
        for (const auto& [line, id, partner] : bonds_)
        {
            if (id == partner)
            {
                lines_.refuseAt(line, "atom ", id, " is bonded to itself");
            }
            system_.bonds.push_back({ indexOf(id, line), indexOf(partner, line) });
        }
    }

    static constexpr std::int64_t c_anyCount = -1;
    static constexpr std::size_t c_fullColumns = 7;
    static constexpr std::size_t c_chargeColumns = 6;
    static constexpr const char* c_boundNames[] = { "xlo xhi", "ylo yhi", "zlo zhi" };
    static constexpr const char* c_edgeNames[] = { "avec", "bvec", "cvec" };

    LineReader lines_;
    System system_;

    std::int64_t atomCount_ = 0;
    std::int64_t bondCount_ = 0;
    std::int64_t typeCount_ = c_maxAtoms;
    Vector edges_[3] = { { 0, 0, 0 }, { 0, 0, 0 }, { 0, 0, 0 } };

    std::map<std::string, std::int64_t> sectionLines_;
    std::size_t styleColumns_ = 0; //!< Without image flags; 0 while unknown.
    bool mayLackCharges_ = false;

    std::unordered_map<std::int64_t, int> indexOfId_;
    std::map<std::string, std::int64_t, std::less<>> typeOfLabel_;
    std::map<std::int64_t, double> massOfType_;
    std::vector<Reference<std::int64_t>> types_;
    std::vector<Reference<Vector>> velocities_;
    std::vector<Reference<std::int64_t>> bonds_;
};

} // namespace

System readDataFile(std::istream& input, const std::string& name)
{
    return DataFileReader(input, name).read();
}

System readDataFile(const std::string& path)
{
    std::ifstream file(path, std::ios::binary);
    if (!file || std::filesystem::is_directory(path))
    {
        refuse("cannot read ", path, ": ", std::strerror(file ? EISDIR : errno));
    }
    return readDataFile(file, path);
}

} // namespace gmx::prim::ewald
