mdprim_add_module(sorting
    DEPENDS mdprim::gpu_utils
    LIBRARIES OpenMP::OpenMP_CXX hwy::hwy
    SOURCES detail/plans.cpp cpu/scan.cpp cpu/scratch.cpp cpu/select.cpp cpu/sort.cpp
    CUDA_SOURCES cuda/cub_sort.cu cuda/resident_sort.cu cuda/scan.cu cuda/select.cu)

if(MDPRIM_TESTS)
    add_subdirectory(tests)
endif()
if(MDPRIM_BENCHMARKS)
    add_subdirectory(benchmarks)
endif()
