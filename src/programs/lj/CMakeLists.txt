find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)

# Everything but main(), for the tests and the benchmarks too.
add_library(mdprim_lj STATIC)
block()
    if(MDPRIM_MPI)
        set(arg_SOURCES melt.cpp ranks_mpi.cpp)
        set(arg_LIBRARIES mdprim::mpi)
    else()
        set(arg_SOURCES melt.cpp ranks_alone.cpp)
    endif()
    set(arg_KERNEL_SOURCES domain.cpp engine.cpp)
    mdprim_fill_target(mdprim_lj)
endblock()
target_link_libraries(mdprim_lj PUBLIC mdprim::mdprim)
# Each operation rounds once, alike on all devices. With no traps the cutoff's test can be vectorised.
set(host_options -fno-fast-math -ffp-contract=off -fno-trapping-math)
list(JOIN host_options , nvcc_host_options)
target_compile_options(mdprim_lj PUBLIC "$<$<COMPILE_LANGUAGE:CXX>:${host_options}>"
    "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;--ftz=false;--prec-div=true;-Xcompiler=${nvcc_host_options}>")

mdprim_add_executable(mdprim-lj SOURCES main.cpp
                      LIBRARIES mdprim_lj CLI11::CLI11 nlohmann_json::nlohmann_json)
# The time to compile this would all go into optimising the option parser and the JSON writer.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)

if(MDPRIM_TESTS)
    add_subdirectory(tests)
endif()
if(MDPRIM_BENCHMARKS)
    add_subdirectory(benchmarks)
endif()
