# A stand-in for an engine, which takes mdprim in each of the three ways.
cmake_minimum_required(VERSION 3.25)
project(engine LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 11) # mdprim raises this for the targets that use it.

add_executable(engine main.cpp)

if(ENGINE_KERNELS)
    # [kernels]
    enable_language(CUDA)
    set_source_files_properties(main.cpp PROPERTIES LANGUAGE CUDA)
    set(nvcc_flags --extended-lambda --Werror=cross-execution-space-call --diag-error=20013,20015)
    target_compile_options(engine PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${nvcc_flags}>")
    # [kernels]
endif()

if(ENGINE_WAY STREQUAL "subdirectory")
    # [subdirectory]
    add_subdirectory(external/mdprim)
    target_link_libraries(engine PRIVATE mdprim::mdprim)
    # [subdirectory]
elseif(ENGINE_WAY STREQUAL "fetch")
    # [fetch]
    include(FetchContent)
    FetchContent_Declare(mdprim GIT_REPOSITORY ${MDPRIM_URL} GIT_TAG main)
    FetchContent_MakeAvailable(mdprim)
    target_link_libraries(engine PRIVATE mdprim::mdprim)
    # [fetch]
else()
    # [package]
    find_package(mdprim 0.2 REQUIRED)
    target_link_libraries(engine PRIVATE mdprim::mdprim)
    # [package]
endif()
