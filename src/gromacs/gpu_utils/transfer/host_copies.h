/*! \internal \file
 * \brief The host's copies of a map's indices: the present one, and those that are still in use.
 */
#ifndef MDPRIM_GPU_UTILS_TRANSFER_HOST_COPIES_H
#define MDPRIM_GPU_UTILS_TRANSFER_HOST_COPIES_H

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "gromacs/gpu_utils/arrays/allocation.h"
#include "gromacs/gpu_utils/layout.h"
#include "gromacs/gpu_utils/stream.h"

namespace gmx::prim::detail
{

struct HostCopy
{
    std::int32_t* data() const { return static_cast<std::int32_t*>(memory.get()); }

    Allocation memory;
    Index words;
    //! Only pinned memory has one. It marks the end of the GPU's last read.
    std::optional<Event> uploaded;
};

class HostCopies
{
public:
    /*! \brief Returns room for \p words that nothing else holds or reads. It does not wait for
     * that.
     *
     * Pinning saves an upload a copy but takes long, so \p mayPin is for a map that is reused.
     */
    std::shared_ptr<HostCopy> unused(const Stream& stream, Index words, bool mayPin);

private:
    std::vector<std::shared_ptr<HostCopy>> copies_;
};

} // namespace gmx::prim::detail

#endif
