#define prim prim_nvcc_fast_math
#include "gromacs/math/tests/build_cuda.h"

[[maybe_unused]] static const bool c_isRegistered =
        gmx::prim::test::registerGpuBuild("nvcc --use_fast_math");
