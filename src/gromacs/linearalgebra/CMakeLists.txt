mdprim_add_module(linearalgebra
    DEPENDS mdprim::reduction
    LIBRARIES OpenMP::OpenMP_CXX hwy::hwy
    SOURCES
        batch.cpp groups.cpp largest.cpp plan.cpp sums.cpp updates.cpp
        cpu/groups.cpp cpu/largest.cpp cpu/sum_kernels.cpp cpu/sums.cpp cpu/update_kernels.cpp
        cpu/updates.cpp
    CUDA_SOURCES
        cuda/batch.cu cuda/groups.cu cuda/largest.cu cuda/staged_factors.cpp cuda/sums.cu
        cuda/updates.cu)

if(MDPRIM_TESTS)
    add_subdirectory(tests)
endif()
if(MDPRIM_BENCHMARKS)
    add_subdirectory(benchmarks)
endif()
