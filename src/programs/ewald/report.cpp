#include "programs/ewald/report.h"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iomanip>

#include <nlohmann/json.hpp>

#include "programs/ewald/constants.h"
#include "programs/ewald/input_error.h"

namespace gmx::prim::ewald
{
namespace
{

std::array<std::pair<const char*, std::optional<double>>, 7> energies(const Result& result)
{
    return { { { "real", result.real },
               { "reciprocal", result.reciprocal },
               { "self", result.self },
               { "intramolecular", result.intramolecular },
               { "background", result.background },
               { "total", result.total },
               { "kinetic", result.kinetic } } };
}

const char* nameOf(Precision precision)
{
    return precision == Precision::Mixed ? "mixed" : "double";
}

double madelungConstant(const Result& result)
{
    return -2 * result.total * c_rockSaltSpacing
           / (c_coulomb * static_cast<double>(result.forces.size()));
}

//! Returns false, with errno set, if it fails.
bool writeForcesTo(const std::filesystem::path& path, const System& system, const Result& result)
{
    std::ofstream out(path, std::ios::app);
    out << std::setprecision(17);
    for (int atom = 0; atom < system.size(); ++atom)
    {
        const Vector& force = result.forces[atom];
        out << system.ids[atom] << ' ' << force[0] << ' ' << force[1] << ' ' << force[2] << '\n';
    }
    out.close();
    return !out.fail();
}

} // namespace

void printTable(std::ostream& out, const Run& run, const Result& result)
{
    const auto row = [&](const std::string& name) -> std::ostream&
    { return out << std::left << std::setw(16) << name << std::right; };
    const auto quantity = [&](const char* name, std::optional<double> value, const char* unit)
    {
        if (value)
        {
            row(name) << std::setw(20) << *value + 0.0 << ' ' << unit << '\n';
        }
        else
        {
            row(name) << "unknown: the file has no Masses\n";
        }
    };
    const Parameters& parameters = result.parameters;
    row("device") << run.device.describe() << '\n';
    if (run.file != nullptr)
    {
        row("file") << "atom_style " << nameOf(run.file->atomStyle) << ", units "
                    << (run.file->units ? nameOf(*run.file->units) : "real (assumed)") << '\n';
    }
    row("system") << result.forces.size() << " atoms, " << nameOf(result.precision)
                  << " precision, " << run.ranks << (run.ranks == 1 ? " rank\n" : " ranks\n");
    row("Ewald") << "alpha " << parameters.alpha << " /Å, cutoff " << parameters.cutoff
                 << " Å, kcut " << parameters.kcut << " /Å, " << result.kVectors << " k-vectors\n\n"
                 << std::setprecision(12);
    for (const auto& [name, value] : energies(result))
    {
        quantity(name, value, "kcal/mol");
    }
    quantity("temperature", result.temperature, "K");
    if (run.file == nullptr)
    {
        row("Madelung") << std::setprecision(13) << std::setw(20) << madelungConstant(result)
                        << " (rock salt: " << c_rockSaltMadelungConstant << ")\n";
    }
    out << '\n' << std::fixed << std::setprecision(2);
    for (const auto& [stage, seconds] : result.secondsPerStage)
    {
        quantity(stage.c_str(), 1e3 * seconds, "ms");
    }
}

void printJson(std::ostream& out, const Run& run, const Result& result)
{
    using Json = nlohmann::ordered_json;
    const auto orNull = [](std::optional<double> value)
    { return value ? Json(*value + 0.0) : Json(); };
    Json json = { { "device", run.device.isGpu() ? "gpu" : "cpu" },
                  { "device_description", run.device.describe() },
                  { "ranks", run.ranks },
                  { "precision", nameOf(result.precision) },
                  { "atoms", result.forces.size() },
                  { "alpha", result.parameters.alpha },
                  { "cutoff", result.parameters.cutoff },
                  { "kcut", result.parameters.kcut },
                  { "k_vectors", result.kVectors } };
    for (const auto& [name, value] : energies(result))
    {
        json[name] = orNull(value);
    }
    json["temperature"] = orNull(result.temperature);
    json["virial"] = result.virial;
    if (run.file == nullptr)
    {
        json["madelung"] = madelungConstant(result);
    }
    else
    {
        json["atom_style"] = nameOf(run.file->atomStyle);
        json["file_units"] = nameOf(run.file->units.value_or(Units::Real));
    }
    for (const auto& [stage, seconds] : result.secondsPerStage)
    {
        json["seconds"][stage] = seconds;
    }
    out << json.dump(2) << '\n';
}

void writeForces(const std::string& path, const System& system, const Result& result)
{
    namespace fs = std::filesystem;
    const fs::file_status status = fs::status(path);
    // A pipe or a terminal cannot be replaced, and neither can what /dev/stdout leads to.
    if (fs::is_other(status) || fs::is_directory(status) || path == "/dev/stdout")
    {
        if (!writeForcesTo(path, system, result))
        {
            refuse("cannot write ", path, ": ", std::strerror(errno));
        }
        return;
    }

    const fs::path target = fs::weakly_canonical(path);
    const fs::path draft = target.string() + '.' + std::to_string(getpid()) + ".tmp";
    fs::remove(draft);
    if ((fs::exists(status) && access(path.c_str(), W_OK) != 0)
        || !writeForcesTo(draft, system, result))
    {
        const int error = errno;
        fs::remove(draft);
        refuse("cannot write ", path, ": ", std::strerror(error));
    }
    if (fs::exists(status))
    {
        fs::permissions(draft, status.permissions());
    }
    fs::rename(draft, target);
}

} // namespace gmx::prim::ewald
