mdprim_add_test(linearalgebra
    SOURCES batches.cpp double_singles.cpp environment.cpp operands.cpp sums.cpp updates.cpp
    LIBRARIES mdprim::linearalgebra mdprim_sum_oracle OpenMP::OpenMP_CXX hwy::hwy)

if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    mdprim_skip_test(linearalgebra.netlib "Netlib's programs cannot load an instrumented library")
    return()
endif()

add_library(mdprim_netlib_shim MODULE)
block()
    set(arg_SOURCES netlib_shim.cpp)
    set(arg_LIBRARIES mdprim::linearalgebra)
    mdprim_fill_target(mdprim_netlib_shim)
endblock()

set(routines_s sscal,saxpy,sswap,sdot,snrm2,sasum,isamax)
set(routines_d dscal,daxpy,dswap,ddot,dsdot,dnrm2,dasum,idamax)
set(routines_c cscal,csscal,caxpy,cswap,cdotu,cdotc,scnrm2,scasum,icamax)
set(routines_z zscal,zdscal,zaxpy,zswap,zdotu,zdotc,dznrm2,dzasum,izamax)
foreach(type IN ITEMS s d c z)
    find_program(MDPRIM_XBLAT1_${type} xblat1${type}
                 PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/blas)
    foreach(backend IN ITEMS Cpu Gpu)
        set(name linearalgebra.netlib.xblat1${type}/${backend})
        add_test(NAME ${name}
                 COMMAND ${CMAKE_COMMAND} -DPROGRAM=${MDPRIM_XBLAT1_${type}} -DBACKEND=${backend}
                         -DSHIM=$<TARGET_FILE:mdprim_netlib_shim> -DROUTINES=${routines_${type}}
                         -P ${CMAKE_CURRENT_SOURCE_DIR}/run_netlib.cmake)
        set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped:")
    endforeach()
endforeach()
