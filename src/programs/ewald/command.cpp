#include "programs/ewald/command.h"

#include <filesystem>

#include <CLI/CLI.hpp>

#include "programs/choose_device.h"
#include "programs/ewald/data_file.h"
#include "programs/ewald/input_error.h"
#include "programs/ewald/report.h"

namespace gmx::prim::ewald
{
namespace
{

struct Options
{
    std::optional<std::string> file, forces;
    std::string device = "auto";
    std::string precision = "auto";
    std::string atomStyle, units;
    Settings settings;
    bool json = false;
};

//! Unlike CLI::Range, this refuses NaN.
CLI::Validator between(double low, double high)
{
    std::ostringstream range;
    range << low << " to " << high;
    return { [=, range = range.str()](const std::string& text)
             {
                 double value = 0;
                 const bool fits =
                         CLI::detail::lexical_cast(text, value) && value >= low && value <= high;
                 return fits ? "" : "expected a number from " + range + ", found '" + text + "'";
             },
             "" };
}

void declareOptions(CLI::App& app, Options& options)
{
    Request& request = options.settings.request;
    app.add_option("FILE", options.file,
                   "A LAMMPS data file of atom_style full or charge, plain or gzipped; without "
                   "one, rock salt");
    app.add_option("--atom-style", options.atomStyle,
                   "Of FILE, whatever it says or leaves in doubt")
            ->check(CLI::IsMember({ "full", "charge" }))
            ->needs("FILE");
    app.add_option("--units", options.units, "Of FILE, if it states none; the default is real")
            ->check(CLI::IsMember({ "real", "metal" }))
            ->needs("FILE");
    app.add_option("--device", options.device, "Where to compute")
            ->check(CLI::IsMember({ "auto", "cpu", "gpu" }))
            ->capture_default_str();
    app.add_option("--precision", options.precision,
                   "Of each term; auto takes mixed if that meets the accuracy")
            ->check(CLI::IsMember({ "auto", "mixed", "double" }))
            ->capture_default_str();
    app.add_option("--accuracy", request.accuracy,
                   "Sets those of the next three that are not given")
            ->check(between(1e-30, 0.5))
            ->capture_default_str();
    app.add_option("--alpha", request.alpha, "Ewald's splitting parameter, in 1/Å")
            ->check(between(1e-9, 1e9));
    app.add_option("--cutoff", request.cutoff,
                   "For pairs, in Å; up to half the box's narrowest width")
            ->check(between(1e-9, 1e9));
    app.add_option("--kcut", request.kcut, "The longest k-vector, in 1/Å")
            ->check(between(1e-9, 1e9));
    app.add_option("--temperature", options.settings.temperature,
                   "Rescales the velocities to this, in K")
            ->check(between(0, 1e9));
    app.add_option("--forces", options.forces,
                   "Writes 'id fx fy fz' lines to this file, in kcal/mol/Å");
    app.add_flag("--json", options.json, "Prints one JSON object in place of the table");
}

DataFormat givenFormat(const Options& options)
{
    DataFormat format;
    if (!options.atomStyle.empty())
    {
        format.atomStyle = options.atomStyle == "full" ? AtomStyle::Full : AtomStyle::Charge;
    }
    if (!options.units.empty())
    {
        format.units = options.units == "real" ? Units::Real : Units::Metal;
    }
    return format;
}

void run(Options options, std::ostream& out, std::ostream& errors, const Ranks& ranks)
{
    constexpr int c_ionsPerEdge = 8;
    std::error_code isMissing;
    if (options.forces && options.forces->empty())
    {
        refuse("--forces needs a file name");
    }
    if (options.file && options.forces
        && std::filesystem::equivalent(*options.file, *options.forces, isMissing))
    {
        refuse("--forces would overwrite the data file ", *options.file);
    }
    if (options.precision != "auto")
    {
        options.settings.precision =
                options.precision == "mixed" ? Precision::Mixed : Precision::Double;
    }

    const DataFile file =
            options.file ? readDataFile(*options.file, givenFormat(options))
                         : DataFile{ rockSalt(c_ionsPerEdge), AtomStyle::Charge, Units::Real };
    const System& system = file.system;
    const Stream stream(chooseDevice(options.device, ranks.index()));
    const Result result = runStep(stream, system, options.settings, ranks);
    if (ranks.index() != 0)
    {
        return;
    }

    const Request& request = options.settings.request;
    const double accuracy = result.parameters.accuracy();
    if (!request.cutoff && accuracy > 2 * request.accuracy)
    {
        errors << "mdprim-ewald: note: with the given --alpha or --kcut, this box allows an "
                  "accuracy of only "
               << accuracy << '\n';
    }
    // Velocities in Å/ps, taken as Å/fs, turn each kelvin into a million.
    if (!file.units && !options.settings.temperature && result.temperature > 1e6)
    {
        errors << "mdprim-ewald: note: the file states no units, and in real ones it is above a "
                  "million kelvin; if its velocities are in Å/ps, pass --units metal\n";
    }
    if (options.forces)
    {
        writeForces(*options.forces, system, result);
    }
    const Run summary{ stream.device(), ranks.count(), options.file ? &file : nullptr };
    (options.json ? printJson : printTable)(out, summary, result);
    if (!out.flush())
    {
        refuse("cannot write to standard output");
    }
}

} // namespace

int runCommand(int argc, const char* const* argv, std::ostream& out, std::ostream& errors,
               const Ranks& ranks)
{
    CLI::App app("Computes Ewald's electrostatic energies and forces, in LAMMPS's real units.",
                 "mdprim-ewald");
    Options options;
    declareOptions(app, options);
    try
    {
        app.parse(argc, argv);
        run(options, out, errors, ranks);
        return 0;
    }
    catch (const CLI::Success&)
    {
        out << (ranks.index() == 0 ? app.help() : "");
        return 0;
    }
    catch (const std::exception& error)
    {
        errors << "mdprim-ewald: " + std::string(error.what()) + '\n';
        return 1;
    }
}

} // namespace gmx::prim::ewald
