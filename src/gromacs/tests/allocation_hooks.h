/*! \internal \file
 * \brief Counts the calling thread's allocations of every kind, and makes chosen ones fail.
 */
#ifndef MDPRIM_TESTS_ALLOCATION_HOOKS_H
#define MDPRIM_TESTS_ALLOCATION_HOOKS_H

namespace gmx::prim::test
{

struct Allocations
{
    long made = 0;
    //! Of the library's own kinds, which leaves out `new`.
    long live = 0;
    //! How often the host has waited for a GPU, or freed memory, which waits too.
    long waits = 0;
    //! Allocations fail while `made` is from here on, up to `lastFailure`.
    long firstFailure = -1;
    long lastFailure = -1;
    bool refusesPinning = false;
};

Allocations& allocations();

} // namespace gmx::prim::test

#endif
