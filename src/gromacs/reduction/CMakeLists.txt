mdprim_add_module(reduction
    DEPENDS mdprim::gpu_utils
    LIBRARIES OpenMP::OpenMP_CXX hwy::hwy
    SOURCES
        sum.cpp detail/segment_loop.cpp scatter/thread_totals.cpp scatter/cpu/add_records.cpp
        exact/cpu/exact_terms.cpp exact/cpu/functor_sum.cpp exact/cpu/integer_sum.cpp
        exact/cpu/short_sums.cpp exact/cpu/sum_array.cpp exact/cpu/view_sum.cpp
    KERNEL_SOURCES scatter_sum.cpp scatter/saved_state.cpp segments.cpp sum_accumulator.cpp
    CUDA_SOURCES exact/cuda/view_sum.cu)

if(MDPRIM_MPI)
    find_package(MPI REQUIRED COMPONENTS CXX)
    mdprim_add_module(mpi
        DEPENDS mdprim::reduction MPI::MPI_CXX
        SOURCES mpi/all_reduce.cpp mpi/exchange.cpp mpi/long_arrays.cpp mpi/rank_sum.cpp
                mpi/rank_group.cpp mpi/summed_numbers.cpp
                mpi/scatter_all_reduce.cpp)
endif()

if(MDPRIM_TESTS)
    add_subdirectory(tests)
endif()
if(MDPRIM_BENCHMARKS)
    add_subdirectory(benchmarks)
endif()
