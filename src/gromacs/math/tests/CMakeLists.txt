# build.cpp evaluates every operation, and is compiled once for each set of flags. Each copy renames
# the library's namespace, so that the linker cannot swap its inline functions for another copy's.
set(builds)
function(mdprim_add_math_build name compiler)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/build_${name}.o)
    add_custom_command(
        OUTPUT ${object}
        COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${compiler} -std=gnu++17 -O3 ${ARGN} -fPIC
                -Dprim=prim_${name} -DMDPRIM_TEST_BUILD=${name} -I${PROJECT_SOURCE_DIR}/src
                -MD -MF ${object}.d -c ${CMAKE_CURRENT_SOURCE_DIR}/build.cpp -o ${object}
        DEPENDS build.cpp
        DEPFILE ${object}.d
        VERBATIM)
    set(builds ${builds} ${object} PARENT_SCOPE)
endfunction()

if(CMAKE_CROSSCOMPILING)
    mdprim_add_math_build(FastMath ${CMAKE_CXX_COMPILER} -ffast-math -DMDPRIM_TEST_COMPLEX)
else()
    find_program(MDPRIM_GXX g++)
    find_program(MDPRIM_CLANGXX clang++)
    foreach(family IN ITEMS GXX CLANGXX)
        set(compiler ${MDPRIM_${family}})
        if(NOT compiler)
            message(STATUS "No MDPRIM_${family}: the math tests skip its builds")
            continue()
        endif()
        mdprim_add_math_build(${family}_FastMath ${compiler} -ffast-math -march=native -DMDPRIM_TEST_COMPLEX)
        mdprim_add_math_build(${family}_Fusing ${compiler} -ffp-contract=fast -fno-math-errno -march=native)
        add_test(NAME math.RefusesMistakesInOneLine.${family}
                 COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/refusals.sh ${compiler})
        if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
            add_test(NAME math.LoopsVectorise.${family}
                     COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/vectorised.sh ${compiler})
        endif()
    endforeach()
    # Fast-math that no macro reveals.
    if(MDPRIM_GXX)
        mdprim_add_math_build(GXX_Attribute ${MDPRIM_GXX} -march=native
                              "-DMDPRIM_TEST_ATTRIBUTE=[[gnu::optimize(\"fast-math\")]]")
    endif()
    if(MDPRIM_CLANGXX)
        mdprim_add_math_build(CLANGXX_Unsafe ${MDPRIM_CLANGXX} -funsafe-math-optimizations -fno-math-errno -march=native)
    endif()
endif()

set_source_files_properties(build_cuda_fast_math.cu PROPERTIES COMPILE_OPTIONS --use_fast_math)
set_source_files_properties(build.cpp PROPERTIES
                            COMPILE_DEFINITIONS "MDPRIM_TEST_BUILD=Plain;MDPRIM_TEST_COMPLEX")

find_library(MDPRIM_FFTW_LIBRARY fftw3 REQUIRED)
mdprim_add_test(math
    SOURCES build.cpp ${builds} accuracy.cpp exceptions.cpp host_interface.cpp same_bits.cpp
            stored_sums.cpp
    CUDA_SOURCES build_cuda.cu build_cuda_fast_math.cu kernels.cu
    LIBRARIES mdprim_math_oracle mdprim::gpu_utils OpenMP::OpenMP_CXX ${MDPRIM_FFTW_LIBRARY}
    CUDA_LIBRARIES CUDA::cufft)
target_compile_definitions(mdprim-test-math PRIVATE
                           MDPRIM_STORED_SUMS="${CMAKE_CURRENT_SOURCE_DIR}/stored_sums.txt")
