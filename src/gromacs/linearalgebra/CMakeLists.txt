mdprim_add_module(linearalgebra
    DEPENDS mdprim::reduction
    LIBRARIES OpenMP::OpenMP_CXX hwy::hwy
    SOURCES plan.cpp updates.cpp cpu/update_kernels.cpp cpu/updates.cpp
    CUDA_SOURCES cuda/staged_factors.cpp cuda/updates.cu)

if(MDPRIM_TESTS)
    add_subdirectory(tests)
endif()
if(MDPRIM_BENCHMARKS)
    add_subdirectory(benchmarks)
endif()
