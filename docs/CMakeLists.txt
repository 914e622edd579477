if(MDPRIM_TESTS)
    add_subdirectory(examples)
endif()

find_package(Doxygen QUIET COMPONENTS dot)
if(DOXYGEN_FOUND)
    configure_file(Doxyfile.in Doxyfile @ONLY)
    add_custom_target(mdprim-docs COMMAND Doxygen::doxygen Doxyfile
                      COMMENT "Writing the manual to ${CMAKE_CURRENT_BINARY_DIR}/html")
endif()
