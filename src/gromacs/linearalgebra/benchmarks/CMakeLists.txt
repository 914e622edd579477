find_package(PkgConfig REQUIRED)
pkg_check_modules(MDPRIM_OPENBLAS REQUIRED IMPORTED_TARGET openblas)

mdprim_add_benchmark(linearalgebra
    SOURCES cliffs.cpp cpu_blas.cpp
    CUDA_SOURCES gpu_blas.cpp read_kernel.cu
    LIBRARIES mdprim::linearalgebra OpenMP::OpenMP_CXX PkgConfig::MDPRIM_OPENBLAS
    CUDA_LIBRARIES CUDA::cublas)
