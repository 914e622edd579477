if(NOT MDPRIM_CUDA)
    set(absent_platform cuda/platform_absent.cpp)
endif()

mdprim_add_module(gpu_utils
    DEPENDS mdprim::math
    LIBRARIES OpenMP::OpenMP_CXX hwy::hwy
    SOURCES
        device.cpp device_storage.cpp encoded_view.cpp fill.cpp for_each.cpp index_map.cpp
        layout.cpp pinned_vector.cpp stream.cpp transfer.cpp view.cpp
        planner/move.cpp planner/overlap.cpp planner/plan.cpp planner/staging.cpp
        planner/tiling.cpp
        cpu/cpu_stream.cpp cpu/host_move.cpp cpu/scalar_move.cpp cpu/simd_kernels.cpp
        cpu/tiled_move.cpp
        ${absent_platform}
    CUDA_SOURCES
        cuda/bus_transfer.cpp cuda/gpu_stream.cpp cuda/move_kernel.cu cuda/move_launcher.cpp
        cuda/platform.cpp cuda/pointer_query.cpp cuda/runtime.cpp cuda/scratch.cpp
        cuda/segment.cpp cuda/staging_ring.cpp)

if(MDPRIM_TESTS)
    add_subdirectory(tests)
endif()
if(MDPRIM_BENCHMARKS)
    add_subdirectory(benchmarks)
endif()
