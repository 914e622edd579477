#include "gromacs/gpu_utils/detail/back_end.h"

#include "gromacs/gpu_utils/detail/message.h"

namespace gmx::prim::detail
{

void failWithoutNvcc()
{
    fail("a functor got a GPU stream, but the file that holds it was not compiled by nvcc");
}

} // namespace gmx::prim::detail
