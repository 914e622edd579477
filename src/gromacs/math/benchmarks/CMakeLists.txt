set(MDPRIM_PEER_CCCL_DIR "" CACHE PATH
    "The include folder of the CCCL that benchmarks compare with; the toolkit's if empty")
find_library(MDPRIM_QD_LIBRARY qd REQUIRED)

set(kernels)
if(MDPRIM_CUDA)
    set(kernels mdprim_math_kernels)
    add_library(${kernels} STATIC)
    block()
        set(arg_CUDA_SOURCES gpu_kernels.cu)
        set(arg_LIBRARIES mdprim::math)
        mdprim_fill_target(${kernels})
    endblock()
    target_include_directories(${kernels} BEFORE PRIVATE ${MDPRIM_PEER_CCCL_DIR})
endif()

mdprim_add_benchmark(math SOURCES cpu_speed.cpp CUDA_SOURCES gpu_speed.cpp
                     LIBRARIES ${kernels} ${MDPRIM_QD_LIBRARY})
mdprim_add_executable(mdprim-math-accuracy SOURCES accuracy_table.cpp
                      LIBRARIES ${kernels} mdprim_math_oracle OpenMP::OpenMP_CXX)
