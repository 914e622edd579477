mdprim_add_benchmark(gpu_utils
    SOURCES cliffs.cpp layout_changes.cpp
    CUDA_SOURCES bus_transfers.cpp offloaded_steps.cpp peers.cu resident_steps.cpp
    LIBRARIES mdprim::gpu_utils OpenMP::OpenMP_CXX
    CUDA_LIBRARIES CUDA::cublas)

mdprim_add_benchmark(for_each
    KERNEL_SOURCES for_each.cpp
    LIBRARIES mdprim::gpu_utils OpenMP::OpenMP_CXX)
target_compile_options(mdprim-bench-for_each PRIVATE
    $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${OpenMP_CXX_FLAGS}>)
