find_file(MDPRIM_PEPTIDE_FILE data.peptide PATH_SUFFIXES share/lammps/examples/peptide)
find_program(MDPRIM_LAMMPS_PROGRAM lmp)

mdprim_add_test(ewald
    SOURCES command.cpp data_file.cpp data_format.cpp reference_values.cpp step.cpp
    LIBRARIES mdprim_ewald nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX ZLIB::ZLIB)

# The tests look for the peptide and LAMMPS's forces on it here, and then in the data folder.
set(peptide_dir ${CMAKE_CURRENT_BINARY_DIR}/peptide)
cmake_path(SET examples_dir NORMALIZE "${MDPRIM_PEPTIDE_FILE}/../..")
target_compile_definitions(mdprim-test-ewald PRIVATE
    MDPRIM_PEPTIDE_DIR="${peptide_dir}" MDPRIM_LAMMPS_EXAMPLES="${examples_dir}")
if(MDPRIM_PEPTIDE_FILE AND MDPRIM_LAMMPS_PROGRAM)
    configure_file(${MDPRIM_PEPTIDE_FILE} ${peptide_dir}/data.peptide COPYONLY)
    add_custom_command(OUTPUT ${peptide_dir}/forces.peptide DEPENDS peptide_forces.in
        COMMAND ${CMAKE_COMMAND} -E env ${MDPRIM_MPI_TEST_ENVIRONMENT} ${MDPRIM_LAMMPS_PROGRAM}
                -in ${CMAKE_CURRENT_SOURCE_DIR}/peptide_forces.in -screen none -nocite
        WORKING_DIRECTORY ${peptide_dir})
    target_sources(mdprim-test-ewald PRIVATE ${peptide_dir}/forces.peptide)
endif()

mdprim_add_fuzzer(data-file SOURCES fuzz_data_file.cpp LIBRARIES mdprim_ewald)

if(MDPRIM_MPI)
    mdprim_add_executable(mdprim-mpitest-ewald SOURCES ranks.cpp LIBRARIES mdprim_ewald mdprim::mpi mdprim_testutils)
    foreach(ranks RANGE 1 4)
        mdprim_add_mpi_test(ewald.Ranks/${ranks} ${ranks} $<TARGET_FILE:mdprim-mpitest-ewald>)
    endforeach()
    mdprim_add_mpi_test(ewald.ProgramOnThreeRanks 3 $<TARGET_FILE:mdprim-ewald>)
    set_tests_properties(ewald.ProgramOnThreeRanks PROPERTIES PASS_REGULAR_EXPRESSION "3 ranks.*Madelung +1\\.7475")
endif()
