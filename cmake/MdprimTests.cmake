# What the tests of all folders share.

# Its variables must be in scope wherever a test is declared.
include(GoogleTest)

# Lets Open MPI start more ranks than cores, in a container, with no network.
set(MDPRIM_MPI_TEST_ENVIRONMENT
    OMPI_ALLOW_RUN_AS_ROOT=1
    OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_rmaps_base_oversubscribe=1
    OMPI_MCA_hwloc_base_binding_policy=none
    OMPI_MCA_mpi_yield_when_idle=1
    OMPI_MCA_btl=self,vader
    OMPI_MCA_btl_vader_single_copy_mechanism=none
    OMPI_MCA_pml=ob1
    OMPI_MCA_plm=isolated
    OMPI_MCA_oob_tcp_if_include=lo
    OMP_NUM_THREADS=1)

# Adds the test <name>, which runs the command that follows on <ranks> ranks of this machine.
function(mdprim_add_mpi_test name ranks)
    add_test(NAME ${name} COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${ARGN})
    set_tests_properties(${name} PROPERTIES
                         ENVIRONMENT "${MDPRIM_MPI_TEST_ENVIRONMENT}" PROCESSORS ${ranks})
endfunction()

# Adds the test <name>, which only reports that it is skipped, and why.
function(mdprim_skip_test name reason)
    add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo ${reason})
    set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION .)
endfunction()

# Declares the libFuzzer target mdprim-fuzz-<name>. Outside the fuzz preset it is only compiled.
function(mdprim_add_fuzzer name)
    cmake_parse_arguments(arg "" "" "${MDPRIM_TARGET_LISTS}" ${ARGN})
    if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
        add_executable(mdprim-fuzz-${name})
        target_link_options(mdprim-fuzz-${name} PRIVATE -fsanitize=fuzzer)
    else()
        add_library(mdprim-fuzz-${name} OBJECT)
    endif()
    mdprim_fill_target(mdprim-fuzz-${name})
endfunction()

# Adds a test for each MACRO=MESSAGE: with that macro, <file> must fail to compile with that message
# and at most one other error. nvcc compiles the cases that start with NVCC_. With no macro the file is
# part of mdprim-test-<name>.
function(mdprim_add_refused_code name file)
    target_sources(mdprim-test-${name} PRIVATE ${file})
    foreach(case IN LISTS ARGN)
        string(REPLACE "=" ";" case "${case}")
        list(POP_FRONT case macro message)
        if(NOT macro MATCHES "^NVCC_")
            set(compile ${CMAKE_CXX_COMPILER} -fsyntax-only)
        elseif(MDPRIM_CUDA)
            set(compile ${CMAKE_CUDA_COMPILER} -x cu --extended-lambda -c -o /dev/null)
        else()
            continue()
        endif()
        add_test(NAME ${name}.RefusedCode.${macro}
                 COMMAND ${compile} -std=c++17 -I${PROJECT_SOURCE_DIR}/src -D${macro}
                         ${CMAKE_CURRENT_SOURCE_DIR}/${file})
        set_tests_properties(${name}.RefusedCode.${macro} PROPERTIES ENVIRONMENT LC_ALL=C
                             PASS_REGULAR_EXPRESSION "${message}"
                             FAIL_REGULAR_EXPRESSION "error:.*error:.*error:")
    endforeach()
endfunction()
