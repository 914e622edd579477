mdprim_add_benchmark(gpu_utils
    SOURCES layout_changes.cpp
    CUDA_SOURCES bus_transfers.cpp peers.cu
    LIBRARIES mdprim::gpu_utils OpenMP::OpenMP_CXX
    CUDA_LIBRARIES CUDA::cublas)
