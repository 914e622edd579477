/*! \internal \file
 * \brief The temporary memory of the CPU back end.
 */
#ifndef MDPRIM_SORTING_CPU_SCRATCH_H
#define MDPRIM_SORTING_CPU_SCRATCH_H

#include <cstddef>

namespace gmx::prim::detail
{

/*! \brief Returns memory that is not initialised, and is valid until this thread's next call.
 *
 * It belongs to the calling thread, not to a stream, since threads may share a CPU stream.
 */
void* sortingScratch(std::size_t bytes);

} // namespace gmx::prim::detail

#endif
