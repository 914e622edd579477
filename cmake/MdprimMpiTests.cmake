# Adds the test <name>, which runs the command that follows on <ranks> ranks of this machine.
function(mdprim_add_mpi_test name ranks)
    add_test(NAME ${name} COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${ARGN})
    # Lets Open MPI start more ranks than cores, in a container, with no network.
    set(environment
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
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" PROCESSORS ${ranks})
endfunction()
