/*! \internal \file
 * \brief A libFuzzer target: any bytes are refused, or give a system whose lists can be built.
 */
#include <cstdlib>
#include <sstream>

#include "programs/ewald/cells.h"
#include "programs/ewald/data_file.h"
#include "programs/ewald/exclusions.h"
#include "programs/ewald/input_error.h"
#include "programs/ewald/parameters.h"

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size)
{
    using namespace gmx::prim::ewald;
    std::istringstream input(std::string(bytes, size));
    try
    {
        const System system = readDataFile(input, "input").system;
        const std::size_t atoms = system.positions.size();
        const auto isWholeOrEmpty = [atoms](const auto& values)
        { return values.empty() || values.size() == atoms; };
        if (system.ids.size() != atoms || system.charges.size() != atoms
            || !isWholeOrEmpty(system.masses) || !isWholeOrEmpty(system.velocities))
        {
            std::abort();
        }
        const Cells cells(system.box, system.positions,
                          chooseParameters({}, system.box, system.size()).cutoff);
        const Exclusions exclusions(system, cells.atomOfSlot);
    }
    catch (const InputError&) // NOLINT(bugprone-empty-catch): a refusal is a right answer.
    {}
    return 0;
}
