# Tests of the library as a whole.
mdprim_add_test(library SOURCES concurrency.cpp conventions.cpp soak.cpp
                KERNEL_SOURCES overlapped_launch.cpp CUDA_SOURCES array_order.cu graph.cpp
                LIBRARIES mdprim::mdprim OpenMP::OpenMP_CXX)
mdprim_add_refused_code(library refused_code.cpp
    "NVCC_DEVICE_LAMBDA_IN_REDUCE=MDPRIM_HOST_DEVICE, not __device__"
    "NVCC_DEVICE_LAMBDA_IN_FOR_EACH=MDPRIM_HOST_DEVICE, not __device__"
    "FUNCTOR_WITHOUT_SEGMENT=the segment and the index"
    "FUNCTOR_WITHOUT_ADDER=then a const ScatterAdder"
    "NO_RESOLUTION=Name the components and the resolution"
    "MUTABLE_FUNCTOR=must not be mutable"
    "SUM_OF_STRUCTS=the functor returns float, double or integers"
    "POINTER_FOR_ARRAY=for a pointer, pass viewOf"
    "NUMBER_FOR_RESULT=Expected a View, a DeviceArray or a host container"
    "CONST_ARRAY_WRITTEN=writes to its view"
    "MIXED_PRECISIONS=need the same precision"
    "BLAS_OF_INTEGERS=BLAS takes float or double"
    "TEMPORARY_FACTORS=a temporary container needs a name"
    "UNPRINTABLE_ELEMENTS=needs operator<< for its elements")

# The linker can divert only a static library's calls, and sanitizers bring their own allocator.
if(NOT BUILD_SHARED_LIBS AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    mdprim_add_test(allocation SOURCES allocation.cpp allocation_hooks.cpp
                    KERNEL_SOURCES warm_calls.cpp LIBRARIES mdprim::mdprim)
    set(hooked aligned_alloc free)
    if(MDPRIM_CUDA)
        list(APPEND hooked cudaMalloc cudaMallocManaged cudaHostAlloc cudaHostRegister cudaFree
             cudaFreeHost cudaEventCreateWithFlags cudaStreamSynchronize cudaEventSynchronize)
    endif()
    list(TRANSFORM hooked PREPEND LINKER:--wrap=)
    target_link_options(mdprim-test-allocation PRIVATE ${hooked})
endif()

# It needs 20 GiB on the host and 40 GiB on a GPU, so CTest does not run it.
mdprim_add_executable(mdprim-huge-arrays SOURCES huge_arrays.cpp
                      LIBRARIES mdprim::mdprim mdprim_testutils GTest::gmock_main)
