#include "programs/ewald/data_file.h"

#include <istream>
#include <map>
#include <unordered_map>

#include "programs/ewald/input_file.h"

namespace gmx::prim::ewald
{
namespace
{

//! Reads the sections that follow the header.
class DataFileReader
{
public:
    DataFileReader(std::streambuf& input, const std::string& name, const DataFormat& given) :
        lines_(input, name), header_(readHeader(lines_)),
        units_(chooseUnits(lines_, header_, given.units)), style_(given.atomStyle)
    {}

    DataFile read()
    {
        lines_.expectAtoms(header_.atoms);
        system_.box = header_.box;
        while (!lines_.words().empty())
        {
            readSection();
        }
        resolveReferences();
        if (isStyleGuessed_)
        {
            if (const auto doubt = doubtAbout(style_.value(), header_, system_, moleculesFitTypes_))
            {
                lines_.refuseAt(sectionLines_["Atoms"], "the file names no atom style, and ",
                                *doubt, "; ", c_atomStyleAdvice);
            }
        }
        return { std::move(system_), style_.value(), units_ };
    }

private:
    //! A line that names atoms by id. The Atoms section may still be to come.
    template<typename Value>
    struct Reference
    {
        std::int64_t line, id;
        Value value;
    };

    struct Section
    {
        const char* name;
        std::optional<std::int64_t> rows; //!< As the header announces.
        bool mayHaveFewerRows;            //!< As a table of types may, if some are unused.
        void (DataFileReader::*readRow)();
    };

    std::size_t columns() const { return lines_.words().size(); }
    std::int64_t typeCount() const { return header_.atomTypes.value_or(c_maxAtoms); }

    void requireColumns(std::size_t count, const char* names) const
    {
        if (columns() != count)
        {
            lines_.refuse("expected ", count, " columns (", names, "), found ", columns());
        }
    }

    //! Returns the section that the current line names, if it is one that is read.
    std::optional<Section> sectionHere() const
    {
        const std::map<std::string, Section> sections = {
            { "atoms", { "Atoms", header_.atoms, false, &DataFileReader::readAtom } },
            { "velocities", { "Velocities", header_.atoms, false, &DataFileReader::readVelocity } },
            { "bonds",
              { "Bonds", header_.bonds.value_or(header_.bondsInTitle.value_or(0)), false,
                &DataFileReader::readBond } },
            { "masses", { "Masses", header_.atomTypes, true, &DataFileReader::readMass } },
            { "atom type labels",
              { "Atom Type Labels", header_.atomTypes, true, &DataFileReader::readLabel } }
        };
        const auto found = sections.find(lines_.phrase());
        return found == sections.end() ? std::nullopt : std::optional(found->second);
    }

    bool atLammpsSectionOrEnd() const
    {
        return columns() == 0 || sectionHere()
               || isOneOf(lines_.phrase(columns() - 1), "coeffs labels angles dihedrals impropers "
                                                        "ellipsoids lines triangles bodies");
    }

    void readSection()
    {
        const std::optional<Section> section = sectionHere();
        if (!section)
        {
            skipSection();
            return;
        }
        if (!sectionLines_.emplace(section->name, lines_.lineNumber()).second)
        {
            lines_.refuse("a second ", section->name, " section");
        }
        if (section->readRow == &DataFileReader::readAtom && !style_)
        {
            style_ = statedAtomStyle(lines_, header_);
            isStyleGuessed_ = !style_;
        }
        readRows(*section);
    }

    /*! \brief Moves from the line after a section's \p name to its first row, or to what follows
     * it.
     *
     * LAMMPS skips that line, whatever it holds. People also leave it out; so it
     * counts if it names another section, or is a row without which there would be fewer than \p
     * rows.
     */
    void passCaption(const std::string& name, std::int64_t rows)
    {
        const bool counts =
                columns() > 0
                && (lines_.isAllNames()
                            ? lines_.phrase() != name && sectionHere()
                            : lines_.isNumber(name == "atom type labels" ? 0 : columns() - 1)
                                      && lines_.countRowsAhead(rows) < rows);
        if (!counts)
        {
            lines_.next();
        }
    }

    void skipSection()
    {
        const std::string name = lines_.phrase();
        const std::int64_t nameLine = lines_.lineNumber();
        if (isOneOf(name.substr(0, 3), "mas vel"))
        {
            // No count in the header would show that these two went missing.
            lines_.refuse(shown(name), " looks like a misspelt Masses or Velocities");
        }
        // Any name may be that of a fix's section; or it is stray text, which would hide what
        // follows.
        const bool mayBeStray = !atLammpsSectionOrEnd();
        lines_.nextLine();
        if (lines_.isAllNames())
        {
            passCaption(name, 0);
        }
        for (; !lines_.isAllNames(); lines_.next())
        {
            if (mayBeStray && isHeaderLine(lines_))
            {
                lines_.refuseAt(nameLine, shown(name), " ends the header before its line ",
                                lines_.lineNumber(), "; start a comment with '#'");
            }
        }
    }

    void readRows(const Section& section)
    {
        const std::string name = lines_.phrase();
        lines_.nextLine();
        passCaption(name, section.rows.value_or(typeCount()));
        std::int64_t rows = 0;
        for (; !lines_.isAllNames(); lines_.next(), ++rows)
        {
            if (!section.mayHaveFewerRows && rows == section.rows)
            {
                lines_.refuse(section.name, " has more than the ", rows,
                              " lines that the header announces");
            }
            (this->*section.readRow)();
        }
        if (rows < section.rows.value_or(1) && !atLammpsSectionOrEnd())
        {
            lines_.refuse("expected another line of ", section.name, ", found ",
                          shown(lines_.phrase()), "; start a comment with '#'");
        }
        if (!section.mayHaveFewerRows && rows < section.rows)
        {
            lines_.refuse(section.name, " ends after ", rows, " of the ", section.rows.value(),
                          " lines that the header announces");
        }
    }

    void readAtom()
    {
        if (!style_)
        {
            style_ = columns() % 3 == 1 ? AtomStyle::Full : AtomStyle::Charge;
        }
        try
        {
            readAtomAs(*style_);
        }
        catch (const InputError& error)
        {
            if (!isStyleGuessed_)
            {
                throw;
            }
            refuse(error.what(),
                   ". The file names no atom style; without --atom-style it was read as ",
                   nameOf(*style_));
        }
    }

    void readAtomAs(AtomStyle style)
    {
        const std::size_t firstFlag = columnsOf(style);
        if (columns() != firstFlag && columns() != firstFlag + 3)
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
        if (style == AtomStyle::Full)
        {
            const std::int64_t molecule = lines_.integer(1, "the molecule");
            moleculesFitTypes_ &= molecule >= 1 && molecule <= typeCount();
        }
        const std::int64_t type = typeAt(firstFlag - 5);
        if (type < 1 || type > typeCount())
        {
            lines_.refuse("atom ", id, " has type ", type, ", outside 1 to ", typeCount());
        }
        for (std::size_t flag = firstFlag; flag < columns(); ++flag)
        {
            lines_.integer(flag, "an image flag");
        }
        system_.ids.push_back(id);
        system_.charges.push_back(lines_.real(firstFlag - 4, "the charge"));
        system_.positions.push_back(lines_.vector(firstFlag - 3, "a coordinate"));
        types_.push_back({ lines_.lineNumber(), id, type });
    }

    std::int64_t typeAt(std::size_t word) const
    {
        const auto label = typeOfLabel_.find(lines_.words()[word]);
        return label != typeOfLabel_.end() ? label->second : lines_.integer(word, "the atom type");
    }

    void readVelocity()
    {
        requireColumns(4, "id vx vy vz");
        velocities_.push_back(
                { lines_.lineNumber(), lines_.integer(0, "the atom's id"),
                  lines_.vector(1, "a velocity") / femtosecondsOf(units_.value_or(Units::Real)) });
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
        if (system_.size() < header_.atoms
            || static_cast<std::int64_t>(bonds_.size()) < header_.bonds)
        {
            lines_.refuse("the file ends without the ",
                          system_.size() < header_.atoms ? "Atoms" : "Bonds",
                          " section that its header announces");
        }
        for (const auto& [line, id, type] : types_)
        {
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

    LineReader lines_;
    DataHeader header_;
    std::optional<Units> units_;
    std::optional<AtomStyle> style_; //!< Known from the first atom on.
    bool isStyleGuessed_ = false;
    bool moleculesFitTypes_ = true;
    System system_;

    std::map<std::string, std::int64_t> sectionLines_;
    std::unordered_map<std::int64_t, int> indexOfId_;
    std::map<std::string, std::int64_t, std::less<>> typeOfLabel_;
    std::map<std::int64_t, double> massOfType_;
    std::vector<Reference<std::int64_t>> types_;
    std::vector<Reference<Vector>> velocities_;
    std::vector<Reference<std::int64_t>> bonds_;
};

} // namespace

DataFile readDataFile(std::istream& input, const std::string& name, const DataFormat& given)
{
    return DataFileReader(*input.rdbuf(), name, given).read();
}

DataFile readDataFile(const std::string& path, const DataFormat& given)
{
    InputFile file(path);
    return DataFileReader(file, path, given).read();
}

} // namespace gmx::prim::ewald
