find_library(MDPRIM_MPFR_LIBRARY mpfr REQUIRED)
add_library(mdprim_sum_oracle STATIC oracle.cpp)
target_link_libraries(mdprim_sum_oracle PRIVATE mdprim::math ${MDPRIM_MPFR_LIBRARY})

mdprim_add_test(reduction
    SOURCES exact_sum.cpp sum.cpp sum_shapes.cpp
    KERNEL_SOURCES integer_sum.cpp kernel_sums.cpp reciprocal.cpp reduce.cpp
        scatter_lists.cpp scatter_places.cpp scatter_sum.cpp
    LIBRARIES mdprim::reduction mdprim_sum_oracle OpenMP::OpenMP_CXX hwy::hwy)
if(MDPRIM_CUDA)
    set_property(SOURCE kernel_sums.cpp PROPERTY COMPILE_OPTIONS --use_fast_math -Xcompiler=-ffast-math)
else()
    set_property(SOURCE kernel_sums.cpp PROPERTY COMPILE_OPTIONS -ffast-math)
endif()
# musl gives a thread this much stack.
add_test(NAME reduction.ScatterOnSmallStacks COMMAND mdprim-test-reduction --gtest_filter=Scatter*/Cpu)
set_tests_properties(reduction.ScatterOnSmallStacks PROPERTIES
                     ENVIRONMENT "OMP_STACKSIZE=128K;OMP_NUM_THREADS=3")

if(MDPRIM_MPI)
    mdprim_add_executable(mdprim-test-mpi
        SOURCES mpi_values.cpp
        KERNEL_SOURCES mpi.cpp
        LIBRARIES mdprim::mpi mdprim_sum_oracle mdprim_testutils)
    foreach(ranks RANGE 1 4)
        mdprim_add_mpi_test(mpi.ranks${ranks} ${ranks} $<TARGET_FILE:mdprim-test-mpi>)
    endforeach()
    mdprim_add_executable(mdprim-test-mpi-process
        SOURCES mpi_process.cpp
        LIBRARIES mdprim::mpi mdprim_testutils GTest::gmock_main)
    mdprim_add_mpi_test(mpi.process 2 $<TARGET_FILE:mdprim-test-mpi-process>)
endif()
