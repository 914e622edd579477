#include "gromacs/math/tests/build_cuda.h"

[[maybe_unused]] static const bool c_isRegistered = gmx::prim::test::registerGpuBuild("nvcc");
