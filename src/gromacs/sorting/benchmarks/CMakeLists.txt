mdprim_add_benchmark(sorting
    SOURCES cpu.cpp
    CUDA_SOURCES gpu.cpp gpu_peers.cu
    LIBRARIES mdprim::sorting OpenMP::OpenMP_CXX)
set_property(SOURCE gpu_peers.cu PROPERTY INCLUDE_DIRECTORIES ${MDPRIM_PEER_CCCL_DIR})
