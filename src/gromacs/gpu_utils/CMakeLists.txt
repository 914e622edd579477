if(NOT MDPRIM_CUDA)
    set(absent_platform cuda/platform_absent.cpp)
endif()

mdprim_add_module(gpu_utils
    DEPENDS mdprim::math
    LIBRARIES OpenMP::OpenMP_CXX hwy::hwy
    SOURCES
        device.cpp encoded_view.cpp fill.cpp index_map.cpp layout.cpp pinned_vector.cpp
        prepared_transfer.cpp stream.cpp transfer.cpp view.cpp
        arrays/axes.cpp arrays/checks.cpp arrays/containers.cpp arrays/index_checks.cpp
        arrays/device_storage.cpp arrays/memory_watch.cpp arrays/overlap.cpp
        arrays/printing.cpp arrays/region.cpp arrays/results.cpp arrays/walk.cpp
        detail/back_end.cpp detail/faults.cpp
        cpu/cpu_stream.cpp cpu/ranges.cpp cpu/tuning.cpp cpu/walk_loops.cpp
        transfer/host_copies.cpp transfer/map_state.cpp
        transfer/plan/copy_task.cpp transfer/plan/footprints.cpp transfer/plan/item_job.cpp
        transfer/plan/staging.cpp transfer/plan/tiling.cpp transfer/plan/transfer_plan.cpp
        transfer/cpu/host_copy.cpp transfer/cpu/scalar_copy.cpp transfer/cpu/simd_kernels.cpp
        transfer/cpu/tiled_copy.cpp
        ${absent_platform}
    CUDA_SOURCES
        cuda/driver.cpp cuda/gpu_context.cpp cuda/gpu_stream.cpp cuda/memory_cache.cpp
        cuda/memory_users.cpp cuda/platform.cpp cuda/pointer_query.cpp cuda/runtime.cpp
        cuda/scratch.cpp cuda/staged_results.cpp cuda/timeline.cpp cuda/workspace.cpp
        transfer/cuda/bus_transfer.cpp transfer/cuda/copy_launcher.cpp transfer/cuda/item_kernel.cu
        transfer/cuda/kept_work.cpp transfer/cuda/launch_plan.cpp transfer/cuda/map_kernels.cu
        transfer/cuda/row_kernel.cu transfer/cuda/staged_chunk.cpp transfer/cuda/staging_ring.cpp
        transfer/cuda/tile_kernel.cu)

# Lets the compiler work out both sides of a choice, and so vectorise. The loops run with traps off.
set_source_files_properties(transfer/cpu/simd_kernels.cpp PROPERTIES
                            COMPILE_OPTIONS -fno-trapping-math)

if(MDPRIM_TESTS)
    add_subdirectory(tests)
endif()
if(MDPRIM_BENCHMARKS)
    add_subdirectory(benchmarks)
endif()
