find_library(MDPRIM_MPFR_LIBRARY mpfr REQUIRED)
mdprim_add_test(gpu_utils
    SOURCES
        device_array.cpp engine_round_trips.cpp index_map.cpp layout.cpp planner.cpp
        prepared_transfer.cpp transfer.cpp
        transfer_conversions.cpp transfer_errors.cpp transfer_property.cpp
    KERNEL_SOURCES walk.cpp
    CUDA_SOURCES gpu_memory.cpp stream_order.cpp transfer_memory.cpp vector_casts.cu
    LIBRARIES ${MDPRIM_MPFR_LIBRARY})

mdprim_add_test(views SOURCES containers.cpp overlap.cpp unchecked_view.cpp
                KERNEL_SOURCES checked_view.cpp for_each.cpp LIBRARIES OpenMP::OpenMP_CXX)

# Other libraries' containers. Kokkos's own package would bring MPI's compiler and its flags.
find_package(Eigen3 QUIET NO_MODULE)
find_path(MDPRIM_KOKKOS_INCLUDE_DIR Kokkos_Core.hpp PATH_SUFFIXES trilinos)
find_library(MDPRIM_KOKKOS_LIBRARY trilinos_kokkoscore)
if(Eigen3_FOUND AND MDPRIM_KOKKOS_INCLUDE_DIR AND MDPRIM_KOKKOS_LIBRARY)
    mdprim_add_test(containers SOURCES eigen_and_kokkos.cpp CUDA_SOURCES mdspan.cpp
                    LIBRARIES Eigen3::Eigen ${MDPRIM_KOKKOS_LIBRARY})
    set(cccl_folders ${CUDAToolkit_INCLUDE_DIRS})
    list(TRANSFORM cccl_folders APPEND /cccl) # CUDA 13
    target_include_directories(mdprim-test-containers SYSTEM
                               PRIVATE ${MDPRIM_KOKKOS_INCLUDE_DIR} ${cccl_folders})
else()
    mdprim_skip_test(containers.EigenAndKokkos "Eigen or Kokkos is not installed")
endif()

mdprim_add_refused_code(gpu_utils refused_code.cpp
    "FLOAT3_OF_DOUBLES=cannot change the scalar type"
    "FLOAT3_OF_INTEGERS=cannot change the scalar type"
    "FLOAT3_OF_FOUR=exactly three scalars"
    "FLOAT3_OUT_OF_ORDER=only their components, in order"
    "VECTOR_OF_HIGHER_ALIGNMENT=cannot raise the alignment"
    "UPLOAD_OF_TEMPORARY=no matching function for call to .viewOf"
    "UPLOAD_OF_TEMPORARY_CONTAINER=a temporary container needs a name"
    "OPAQUE_CONTAINER=does not show where its elements lie"
    "CONST_DESTINATION=must be writable"
    "UNRELATED_TYPES=must be the same on both sides")

mdprim_add_executable(mdprim-static-array SOURCES static_array.cpp LIBRARIES mdprim::gpu_utils)
add_test(NAME gpu_utils.StaticArrayOutlivesMain COMMAND mdprim-static-array)

if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread" AND NOT CMAKE_CROSSCOMPILING)
    mdprim_add_executable(mdprim-stale-view SOURCES stale_view.cpp LIBRARIES mdprim::gpu_utils)
    target_compile_options(mdprim-stale-view PRIVATE -fsanitize=address)
    target_link_options(mdprim-stale-view PRIVATE $<HOST_LINK:-fsanitize=address>)
    foreach(change IN ITEMS Grow Shrink Overwrite)
        add_test(NAME views.SanitizerSeesAStaleView/${change} COMMAND mdprim-stale-view ${change})
        set_tests_properties(views.SanitizerSeesAStaleView/${change} PROPERTIES
                             PASS_REGULAR_EXPRESSION "resized.*AddressSanitizer: [a-z-]*use-after")
    endforeach()
endif()

mdprim_add_fuzzer(planner SOURCES fuzz_planner.cpp LIBRARIES mdprim::gpu_utils)

# The flags are read from the lines that the manual quotes.
if(MDPRIM_CUDA)
    file(READ ${PROJECT_SOURCE_DIR}/docs/examples/engine/CMakeLists.txt engine)
    string(REGEX MATCHALL "--[a-zA-Z][-=,a-z0-9]+" documented_flags "${engine}")
    foreach(call IN ITEMS MINIMUM limited onHostOnly)
        add_test(NAME views.HostCallInAKernelIsRefused/${call}
                 COMMAND ${CMAKE_CUDA_COMPILER} ${documented_flags} -std=c++17 -DCALL=${call} -ptx
                         -I${PROJECT_SOURCE_DIR}/src -o /dev/null ${CMAKE_CURRENT_SOURCE_DIR}/host_call.cu)
        set_tests_properties(views.HostCallInAKernelIsRefused/${call} PROPERTIES
                             PASS_REGULAR_EXPRESSION "error[^\n]*: calling a [a-z ]*__host__ function")
    endforeach()
endif()
