# build.cpp evaluates every operation, and is compiled once for each set of flags. Each copy renames
# the library's namespace, so that the linker cannot swap its inline functions for another copy's.
set(builds)
find_program(MDPRIM_GXX g++)
find_program(MDPRIM_CLANGXX clang++)
foreach(compiler IN ITEMS GXX CLANGXX)
    if(NOT MDPRIM_${compiler})
        message(STATUS "No MDPRIM_${compiler}: the math tests skip its fast-math build")
        continue()
    endif()
    set(object ${CMAKE_CURRENT_BINARY_DIR}/build_${compiler}.o)
    add_custom_command(
        OUTPUT ${object}
        COMMAND ${MDPRIM_${compiler}} -std=c++17 -O3 -ffast-math -march=native -fPIC
                -Dprim=prim_${compiler} -DMDPRIM_TEST_BUILD=${compiler} -I${PROJECT_SOURCE_DIR}/src
                -MD -MF ${object}.d -c ${CMAKE_CURRENT_SOURCE_DIR}/build.cpp -o ${object}
        DEPENDS build.cpp
        DEPFILE ${object}.d
        VERBATIM)
    list(APPEND builds ${object})
endforeach()

set_source_files_properties(build_cuda_fast_math.cu PROPERTIES COMPILE_OPTIONS --use_fast_math)
set_source_files_properties(build.cpp PROPERTIES COMPILE_DEFINITIONS MDPRIM_TEST_BUILD=Plain)

find_library(MDPRIM_FFTW_LIBRARY fftw3 REQUIRED)
mdprim_add_test(math
    SOURCES build.cpp ${builds} accuracy.cpp host_interface.cpp
    CUDA_SOURCES build_cuda.cu build_cuda_fast_math.cu kernels.cu
    LIBRARIES mdprim_math_oracle mdprim::gpu_utils OpenMP::OpenMP_CXX ${MDPRIM_FFTW_LIBRARY}
    CUDA_LIBRARIES CUDA::cufft)
