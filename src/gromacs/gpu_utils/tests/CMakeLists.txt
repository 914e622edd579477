mdprim_add_test(gpu_utils
    SOURCES
        device_array.cpp engine_round_trips.cpp layout.cpp planner.cpp transfer.cpp
        transfer_errors.cpp transfer_property.cpp
    KERNEL_SOURCES for_each.cpp
    CUDA_SOURCES stream_order.cpp vector_casts.cu)

# Each case of refused_code.cpp must fail to compile, with a message that matches.
foreach(case IN ITEMS
        "FLOAT3_OF_DOUBLES=cannot change the scalar type"
        "FLOAT3_OF_INTEGERS=cannot change the scalar type"
        "FLOAT3_OF_FOUR=exactly three scalars"
        "FLOAT3_OUT_OF_ORDER=only their components, in order"
        "VECTOR_OF_HIGHER_ALIGNMENT=cannot raise the alignment"
        "UPLOAD_OF_TEMPORARY=no matching function for call to .viewOf"
        "UPLOAD_OF_TEMPORARY_CONTAINER=no matching function for call to .*Transfer"
        "CONST_DESTINATION=must be writable"
        "UNRELATED_TYPES=must be the same on both sides")
    string(REPLACE "=" ";" case "${case}")
    list(POP_FRONT case name message)
    add_test(NAME gpu_utils.RefusedCode.${name}
             COMMAND ${CMAKE_CXX_COMPILER} -std=c++17 -fsyntax-only -I${PROJECT_SOURCE_DIR}/src
                     -D${name} ${CMAKE_CURRENT_SOURCE_DIR}/refused_code.cpp)
    set_tests_properties(gpu_utils.RefusedCode.${name} PROPERTIES
                         PASS_REGULAR_EXPRESSION "${message}" ENVIRONMENT LC_ALL=C)
endforeach()
# With no case chosen, the same file compiles.
target_sources(mdprim-test-gpu_utils PRIVATE refused_code.cpp)

mdprim_add_executable(mdprim-static-array SOURCES static_array.cpp LIBRARIES mdprim::gpu_utils)
add_test(NAME gpu_utils.StaticArrayOutlivesMain COMMAND mdprim-static-array)

mdprim_add_fuzzer(planner SOURCES fuzz_planner.cpp LIBRARIES mdprim::gpu_utils)
