find_program(MDPRIM_LAMMPS_PROGRAM lmp)
mdprim_add_test(lj SOURCES melt.cpp LIBRARIES mdprim_lj OpenMP::OpenMP_CXX)
target_compile_definitions(mdprim-test-lj PRIVATE MDPRIM_LAMMPS_PROGRAM="${MDPRIM_LAMMPS_PROGRAM}")

add_test(NAME lj.RefusesATooSmallBox COMMAND mdprim-lj --cells 3)
set_tests_properties(lj.RefusesATooSmallBox PROPERTIES PASS_REGULAR_EXPRESSION "--cells: .* not in range 4")

# The hash is that of one CPU thread. With 4 ranks a slab is thinner than the halo.
set(melt --cells 6 --steps 1000 --json)
set(hash "\"state_hash\": \"d31de7b7785adc86\"")
add_test(NAME lj.Hash COMMAND mdprim-lj ${melt})
set_tests_properties(lj.Hash PROPERTIES PASS_REGULAR_EXPRESSION ${hash})
if(MDPRIM_MPI)
    foreach(ranks RANGE 2 4)
        mdprim_add_mpi_test(lj.Hash/${ranks} ${ranks} $<TARGET_FILE:mdprim-lj> ${melt})
        set_tests_properties(lj.Hash/${ranks} PROPERTIES PASS_REGULAR_EXPRESSION ${hash})
    endforeach()
endif()
