/*! \internal \file
 * \brief Waiting for microseconds without starving other threads.
 */
#ifndef MDPRIM_GPU_UTILS_CPU_SPIN_WAIT_H
#define MDPRIM_GPU_UTILS_CPU_SPIN_WAIT_H

#include <thread>

#include <hwy/cache_control.h>

namespace gmx::prim::detail
{

class SpinWait
{
public:
    //! Spins at first, then yields the core: there may be more threads than cores.
    void pause()
    {
        if (isLong())
        {
            std::this_thread::yield();
            return;
        }
        ++spins_;
        hwy::Pause();
    }

    //! Returns whether the wait has lasted some tens of microseconds.
    bool isLong() const { return spins_ == c_spins; }

private:
    static constexpr int c_spins = 2000;

    int spins_ = 0;
};

} // namespace gmx::prim::detail

#endif
