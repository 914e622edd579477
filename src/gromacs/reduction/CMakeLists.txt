mdprim_add_module(reduction
    DEPENDS mdprim::gpu_utils
    LIBRARIES OpenMP::OpenMP_CXX hwy::hwy
    SOURCES
        results.cpp segments.cpp sum.cpp walk.cpp
        cpu/exact_terms.cpp cpu/functor_sum.cpp cpu/ranges.cpp cpu/scatter_cache.cpp
        cpu/team_sum.cpp cpu/view_sum.cpp cpu/walk_loops.cpp
    KERNEL_SOURCES scatter_sum.cpp sum_accumulator.cpp
    CUDA_SOURCES cuda/view_sum.cu cuda/workspace.cpp)

if(MDPRIM_MPI)
    find_package(MPI REQUIRED COMPONENTS CXX)
    mdprim_add_module(mpi
        DEPENDS mdprim::reduction MPI::MPI_CXX
        SOURCES mpi/all_reduce.cpp mpi/scatter_all_reduce.cpp)
endif()

if(MDPRIM_TESTS)
    add_subdirectory(tests)
endif()
if(MDPRIM_BENCHMARKS)
    add_subdirectory(benchmarks)
endif()
