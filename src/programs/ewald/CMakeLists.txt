find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
find_package(ZLIB REQUIRED)

# Everything but main(), for the tests and the LAMMPS example too.
add_library(mdprim_ewald STATIC)
block()
    set(arg_SOURCES
        atom_style.cpp cells.cpp command.cpp data_file.cpp data_header.cpp exclusions.cpp
        input_file.cpp k_vectors.cpp line_reader.cpp parameters.cpp report.cpp system.cpp units.cpp)
    set(arg_KERNEL_SOURCES real_space.cpp reciprocal.cpp step.cpp)
    set(arg_LIBRARIES CLI11::CLI11 nlohmann_json::nlohmann_json ZLIB::ZLIB)
    mdprim_fill_target(mdprim_ewald)
endblock()
target_link_libraries(mdprim_ewald PUBLIC mdprim::mdprim)
# These let the loops over lanes become vector instructions, and change no result.
target_compile_options(mdprim_ewald PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:-fopenmp-simd;-fno-math-errno;-fno-trapping-math>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fopenmp-simd,-fno-math-errno,-fno-trapping-math>")
# The time to compile these would all go into optimising the option parser and the JSON writer.
set_source_files_properties(command.cpp report.cpp PROPERTIES COMPILE_OPTIONS -O0)

mdprim_add_executable(mdprim-ewald SOURCES main.cpp LIBRARIES mdprim_ewald)
if(MDPRIM_MPI)
    target_link_libraries(mdprim-ewald PRIVATE mdprim::mpi)
    target_compile_definitions(mdprim-ewald PRIVATE MDPRIM_EWALD_MPI)
endif()

if(MDPRIM_TESTS)
    add_subdirectory(tests)
endif()
