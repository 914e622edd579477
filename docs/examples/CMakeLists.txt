# Each .cpp file here is a program that the manual quotes, and a test that passes if it exits with 0
# and is skipped if it exits with 77.
# One with "mpi" in its name links mdprim::mpi and runs on two ranks.
file(GLOB examples CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
foreach(source IN LISTS examples)
    cmake_path(GET source STEM name)
    set(target mdprim-example-${name})
    if(NOT name MATCHES "mpi")
        mdprim_add_executable(${target} KERNEL_SOURCES ${source} LIBRARIES mdprim::mdprim)
        add_test(NAME examples.${name} COMMAND ${target})
        set_tests_properties(examples.${name} PROPERTIES SKIP_RETURN_CODE 77)
    elseif(MDPRIM_MPI)
        mdprim_add_executable(${target} KERNEL_SOURCES ${source} LIBRARIES mdprim::mdprim mdprim::mpi)
        mdprim_add_mpi_test(examples.${name} 2 $<TARGET_FILE:${target}>)
    endif()
endforeach()

add_subdirectory(gromacs)
add_subdirectory(lammps)
