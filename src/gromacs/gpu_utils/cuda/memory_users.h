/*! \internal \file
 * \brief Orders the streams that use one allocation.
 */
#ifndef MDPRIM_GPU_UTILS_CUDA_MEMORY_USERS_H
#define MDPRIM_GPU_UTILS_CUDA_MEMORY_USERS_H

#include <memory>
#include <mutex>
#include <vector>

#include "gromacs/gpu_utils/arrays/allocation.h"
#include "gromacs/gpu_utils/cuda/timeline.h"

namespace gmx::prim::detail
{

//! A reader waits for the last writer, and a writer for that one and the readers since.
class MemoryUsers
{
public:
    enum class Role
    {
        Writer,
        Reader,
        //! Only the memory's next owner waits for it, as it may have gone on with a view.
        Past
    };

    struct User
    {
        std::shared_ptr<Timeline> timeline;
        Role role;
    };

    //! With \p mayMissWrites, a stream waits for the writer at each read, and not just its first.
    void add(const std::shared_ptr<Timeline>& stream, Access access, bool mayMissWrites);

    // These are for memory that has no owner, and so no thread that calls add().

    //! Makes \p stream wait for all users, and leaves it as the only one.
    void handTo(const std::shared_ptr<Timeline>& stream);
    //! Returns whether handTo() would tie \p stream to no stream that is a stranger to it.
    bool suit(const Timeline& stream) const;
    const std::vector<User>& all() const { return users_; }

private:
    std::mutex mutex_;
    std::vector<User> users_;
};

} // namespace gmx::prim::detail

#endif
