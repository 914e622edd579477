set(MDPRIM_PEER_CCCL_DIR "" CACHE PATH "Include folder of a newer CCCL, for the benchmarks' peers")

mdprim_add_benchmark(reduction
    SOURCES cpu_peers.cpp cpu_sums.cpp
    KERNEL_SOURCES scatter.cpp segments.cpp spreading.cpp
    CUDA_SOURCES gpu_peers.cu gpu_sums.cu
    LIBRARIES mdprim::reduction OpenMP::OpenMP_CXX hwy::hwy)
set_property(SOURCE gpu_peers.cu PROPERTY INCLUDE_DIRECTORIES ${MDPRIM_PEER_CCCL_DIR})

if(MDPRIM_MPI)
    mdprim_add_benchmark(mpi SOURCES mpi.cpp LIBRARIES mdprim::mpi)
endif()
