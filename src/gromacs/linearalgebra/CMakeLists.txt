mdprim_add_module(linearalgebra
    DEPENDS mdprim::reduction
    LIBRARIES OpenMP::OpenMP_CXX hwy::hwy
    SOURCES
        detail/batch.cpp detail/checks.cpp detail/factor_table.cpp detail/groups.cpp
        detail/iamax.cpp detail/plan.cpp detail/sums.cpp detail/updates.cpp
        cpu/groups.cpp cpu/iamax.cpp cpu/sum_kernels.cpp cpu/sums.cpp cpu/update_kernels.cpp
        cpu/updates.cpp cpu/word_updates.cpp
    CUDA_SOURCES
        cuda/batch.cu cuda/groups.cu cuda/iamax.cu cuda/staged_factors.cpp cuda/sums.cu
        cuda/updates.cu cuda/word_updates.cu)

if(MDPRIM_TESTS)
    add_subdirectory(tests)
endif()
if(MDPRIM_BENCHMARKS)
    add_subdirectory(benchmarks)
endif()
