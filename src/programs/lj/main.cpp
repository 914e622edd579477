#include <chrono>
#include <cinttypes>
#include <cstdio>
#include <iostream>

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include "programs/choose_device.h"
#include "programs/lj/engine.h"

namespace gmx::prim::lj
{
namespace
{

struct Options
{
    int cells = 20;
    int steps = 100;
    int interval = 50;
    std::string device = "auto";
    std::string list = "auto";
    bool writesJson = false;
};

void addOptions(CLI::App& app, Options& options)
{
    app.option_defaults()->always_capture_default();
    app.add_option("--cells", options.cells, "Unit cells along each edge, of four atoms each")
            ->check(CLI::Range(c_leastCells, c_mostCells));
    app.add_option("--steps", options.steps, "Time steps")->check(CLI::Range(0, INT32_MAX));
    app.add_option("--thermo", options.interval, "Steps between thermodynamic lines")
            ->check(CLI::Range(1, INT32_MAX));
    app.add_option("--device", options.device, "Where to run")
            ->check(CLI::IsMember({ "auto", "cpu", "gpu" }));
    app.add_option("--list", options.list, "The neighbour list; it changes no result")
            ->check(CLI::IsMember({ "auto", "half", "full" }));
    app.add_flag("--json", options.writesJson, "Print one JSON object instead of lines");
}

void simulate(const Options& options, const Ranks& ranks)
{
    const Stream stream(chooseDevice(options.device, ranks.index()));
    const Melt melt(options.cells);
    Engine engine(stream, ranks, melt,
                  options.list == "auto"   ? Engine::listFor(stream.device())
                  : options.list == "half" ? ListKind::Half
                                           : ListKind::Full);
    const bool printsLines = ranks.index() == 0 && !options.writesJson;
    if (printsLines)
    {
        std::printf("%" PRId64 " atoms on %d %s: %s\n", melt.atoms(), ranks.count(),
                    ranks.count() == 1 ? "rank" : "ranks", stream.device().describe().c_str());
        std::printf("%8s %13s %13s %13s %13s\n", "step", "temperature", "potential", "total",
                    "pressure");
    }

    std::vector<Thermo> lines;
    stream.synchronize();
    const auto start = std::chrono::steady_clock::now();
    engine.run(options.steps, options.interval,
               [&](const Thermo& line)
               {
                   lines.push_back(line);
                   if (printsLines)
                   {
                       std::printf("%8d %13.7f %13.7f %13.7f %13.7f\n", line.step, line.temperature,
                                   line.potential, line.total, line.pressure);
                       std::fflush(stdout);
                   }
               });
    const double seconds =
            std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();

    char hash[17];
    std::snprintf(hash, sizeof(hash), "%016" PRIx64, engine.stateHash());
    if (printsLines)
    {
        std::printf("%d steps in %.4g s; state hash %s\n", options.steps, seconds, hash);
    }
    else if (ranks.index() == 0)
    {
        nlohmann::ordered_json report = { { "atoms", melt.atoms() },
                                          { "ranks", ranks.count() },
                                          { "device", stream.device().describe() },
                                          { "seconds", seconds },
                                          { "state_hash", hash } };
        for (const Thermo& line : lines)
        {
            report["thermo"].push_back({ { "step", line.step },
                                         { "temperature", line.temperature },
                                         { "potential", line.potential },
                                         { "total", line.total },
                                         { "pressure", line.pressure } });
        }
        std::cout << report.dump(2) << '\n';
    }
}

} // namespace
} // namespace gmx::prim::lj

int main(int argc, char** argv)
{
    using namespace gmx::prim::lj;
    const Ranks ranks;
    Options options;
    CLI::App app("Melts a Lennard-Jones crystal, with the same bits on any device and rank count.",
                 "mdprim-lj");
    addOptions(app, options);
    try
    {
        app.parse(argc, argv);
        simulate(options, ranks);
    }
    catch (const CLI::ParseError& error)
    {
        return ranks.index() == 0 ? app.exit(error) : error.get_exit_code();
    }
    catch (const std::exception& error)
    {
        const bool lacksMemory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
        std::cerr << "mdprim-lj: "
                  << (lacksMemory
                              ? "out of memory; an atom takes up to 1.5 kB, so use fewer --cells"
                              : error.what())
                  << '\n';
        ranks.abort(1);
        return 1;
    }
    return 0;
}
