# How the project's libraries, programs, tests and benchmarks are declared.
#
# Each function takes its files in three lists:
#   SOURCES         compiled by the host compiler
#   KERNEL_SOURCES  .cpp files that launch functors: compiled by nvcc in a CUDA build
#   CUDA_SOURCES    used only in a CUDA build
# and its dependencies in LIBRARIES and, for a CUDA build only, CUDA_LIBRARIES.

set(MDPRIM_TARGET_LISTS SOURCES KERNEL_SOURCES CUDA_SOURCES LIBRARIES CUDA_LIBRARIES)

# Adds the caller's arg_* lists to a target, with the project's private flags.
function(mdprim_fill_target target)
    target_sources(${target} PRIVATE ${arg_SOURCES} ${arg_KERNEL_SOURCES})
    target_link_libraries(${target} PRIVATE ${arg_LIBRARIES})
    target_compile_options(${target} PRIVATE
        "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow>"
        # Clang warns of each `omp simd` loop that it leaves as it is, as under a sanitizer.
        "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-pass-failed>"
        "$<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda;-Xcompiler=-Wall,-Wextra>")
    if(MDPRIM_WERROR)
        target_compile_options(${target} PRIVATE
            "$<$<COMPILE_LANGUAGE:CXX>:-Werror>"
            "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings;-Xcompiler=-Werror>")
    endif()
    if(MDPRIM_CUDA)
        target_sources(${target} PRIVATE ${arg_CUDA_SOURCES})
        target_link_libraries(${target} PRIVATE ${MDPRIM_CUDA_RUNTIME} ${arg_CUDA_LIBRARIES})
        target_compile_definitions(${target} PRIVATE MDPRIM_HAVE_CUDA)
        target_compile_features(${target} PRIVATE cuda_std_17)
        set_source_files_properties(${arg_KERNEL_SOURCES} PROPERTIES LANGUAGE CUDA)
    endif()
endfunction()

# Declares mdprim::<name>, header-only if it has no sources. DEPENDS lists its public dependencies.
function(mdprim_add_module name)
    cmake_parse_arguments(arg "" "" "DEPENDS;${MDPRIM_TARGET_LISTS}" ${ARGN})
    set(target mdprim_${name})
    if(arg_SOURCES OR arg_KERNEL_SOURCES)
        set(scope PUBLIC)
        add_library(${target})
        mdprim_fill_target(${target})
        # The compiled arithmetic must not follow an engine's global fast-math flags.
        target_compile_options(${target} PRIVATE
            "$<$<COMPILE_LANGUAGE:CXX>:-fno-fast-math;-ffp-contract=off;-fno-math-errno>"
            # A switch that lacks a tag must not compile.
            "$<$<COMPILE_LANGUAGE:CXX>:-Werror=switch>"
            "$<$<COMPILE_LANGUAGE:CUDA>:--ftz=false;--prec-div=true;--prec-sqrt=true;--fmad=false>")
        # Each SIMD level is compiled again, and these two add nothing to their neighbours.
        target_compile_definitions(${target} PRIVATE "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL)")
        set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    else()
        set(scope INTERFACE)
        add_library(${target} INTERFACE)
    endif()
    add_library(mdprim::${name} ALIAS ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} VERSION ${PROJECT_VERSION}
                          SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
    set_property(GLOBAL APPEND PROPERTY MDPRIM_MODULES ${target})
    target_include_directories(${target} ${scope} $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
    target_compile_features(${target} ${scope} cxx_std_17)
    target_link_libraries(${target} ${scope} ${arg_DEPENDS})
endfunction()

function(mdprim_add_executable target)
    cmake_parse_arguments(arg "" "" "${MDPRIM_TARGET_LISTS}" ${ARGN})
    add_executable(${target})
    mdprim_fill_target(${target})
endfunction()

# Declares the GoogleTest program mdprim-test-<name>.
function(mdprim_add_test name)
    mdprim_add_executable(mdprim-test-${name} ${ARGN})
    target_link_libraries(mdprim-test-${name} PRIVATE mdprim_testutils GTest::gmock_main)
    gtest_discover_tests(mdprim-test-${name} TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST
                         DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
endfunction()

# Declares the program mdprim-bench-<name>; see testutils/comparison.h.
function(mdprim_add_benchmark name)
    mdprim_add_executable(mdprim-bench-${name} ${ARGN})
    target_link_libraries(mdprim-bench-${name} PRIVATE mdprim_comparison)
endfunction()
