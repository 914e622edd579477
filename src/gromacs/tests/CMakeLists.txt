# Tests of the library as a whole.
mdprim_add_test(library SOURCES concurrency.cpp soak.cpp CUDA_SOURCES graph.cpp
                LIBRARIES mdprim::mdprim OpenMP::OpenMP_CXX)

# The linker can divert only a static library's calls, and sanitizers bring their own allocator.
if(NOT BUILD_SHARED_LIBS AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    mdprim_add_test(allocation SOURCES allocation.cpp allocation_hooks.cpp LIBRARIES mdprim::mdprim)
    set(hooked aligned_alloc free)
    if(MDPRIM_CUDA)
        list(APPEND hooked cudaMalloc cudaMallocManaged cudaMallocFromPoolAsync cudaHostAlloc
             cudaHostRegister cudaFree cudaFreeAsync cudaFreeHost)
    endif()
    list(TRANSFORM hooked PREPEND LINKER:--wrap=)
    target_link_options(mdprim-test-allocation PRIVATE ${hooked})
endif()

# It needs 20 GiB on the host and 40 GiB on a GPU, so CTest does not run it.
mdprim_add_executable(mdprim-huge-arrays SOURCES huge_arrays.cpp
                      LIBRARIES mdprim::mdprim mdprim_testutils GTest::gmock_main)
