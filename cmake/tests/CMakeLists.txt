# Tests mdprim from outside, as an engine gets it.

find_program(MDPRIM_GCC g++)
find_program(MDPRIM_CLANG clang++)
if(MDPRIM_MPI)
    list(TRANSFORM MPI_CXX_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE mpi_options)
    foreach(compiler IN ITEMS GCC CLANG)
        foreach(standard IN ITEMS 17 20)
            set(name packaging.HeadersAlone/${compiler}/C++${standard})
            add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/headers_alone.sh
                     ${MDPRIM_${compiler}} -std=c++${standard} -DOMPI_SKIP_MPICXX ${mpi_options})
            if(NOT MDPRIM_${compiler})
                set_tests_properties(${name} PROPERTIES DISABLED ON)
            endif()
        endforeach()
    endforeach()
endif()

find_package(Python3 REQUIRED)
add_test(NAME packaging.HouseRules
         COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/house_rules.py
                 ${PROJECT_SOURCE_DIR}/src ${mdprim_modules})
if(MDPRIM_MPI AND MDPRIM_CUDA)
    list(TRANSFORM MPI_CXX_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE mpi_folders)
    add_test(NAME packaging.HeadersTogether
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/headers_together.sh ${CMAKE_CUDA_COMPILER}
                     -ccbin ${CMAKE_CXX_COMPILER} -arch=sm_90 -DOMPI_SKIP_MPICXX ${mpi_folders})
endif()

# With this build's settings, ccache has most of the objects already.
foreach(setting IN ITEMS CMAKE_CXX_COMPILER CMAKE_CXX_COMPILER_LAUNCHER CMAKE_CUDA_COMPILER_LAUNCHER
                         CMAKE_CUDA_ARCHITECTURES MDPRIM_WERROR)
    string(REPLACE ";" "$<SEMICOLON>" value "${${setting}}")
    list(APPEND settings "-D${setting}=${value}")
endforeach()

add_test(NAME packaging.LinkTimeOptimisation
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/link_time_optimisation.sh ${settings}
                 -DMDPRIM_CUDA=${MDPRIM_CUDA} -DMDPRIM_MPI=${MDPRIM_MPI})

set(cases)
foreach(way IN ITEMS subdirectory fetch package)
    list(APPEND cases ${way}/cuda/static ${way}/cuda/shared ${way}/cpu/static ${way}/cpu/shared)
endforeach()
foreach(case IN LISTS cases)
    string(REPLACE / ";" arguments ${case})
    add_test(NAME packaging.Embed/${case}
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/embed.sh ${arguments} ${settings})
    set_tests_properties(packaging.Embed/${case} PROPERTIES RESOURCE_LOCK embed)
    if(case MATCHES cuda AND NOT MDPRIM_CUDA)
        set_tests_properties(packaging.Embed/${case} PROPERTIES DISABLED ON)
    endif()
endforeach()
