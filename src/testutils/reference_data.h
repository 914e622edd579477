/*! \internal \file
 * \brief Finds the outside reference data, which is not part of the project.
 */
#ifndef MDPRIM_TESTUTILS_REFERENCE_DATA_H
#define MDPRIM_TESTUTILS_REFERENCE_DATA_H

#include <cstdlib>
#include <filesystem>

namespace gmx::prim::test
{

/*! \brief Returns the path of \p name in the data folder. A test skips if no file is there.
 *
 * The environment's MDPRIM_DATA_DIR overrides the CMake setting of that name.
 */
inline std::filesystem::path referenceData(const std::filesystem::path& name)
{
    const char* folder = std::getenv("MDPRIM_DATA_DIR");
    return (folder != nullptr ? folder : MDPRIM_DATA_DIR) / name;
}

} // namespace gmx::prim::test

#endif
