# Installs the headers, the libraries, the CMake package and the program.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# Under include/mdprim, no file can replace one of GROMACS's.
set(include_dir ${CMAKE_INSTALL_INCLUDEDIR}/mdprim)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/mdprim)

get_property(modules GLOBAL PROPERTY MDPRIM_MODULES)
install(TARGETS mdprim ${modules} EXPORT mdprim-targets INCLUDES DESTINATION ${include_dir})
install(DIRECTORY src/gromacs DESTINATION ${include_dir} FILES_MATCHING PATTERN *.h
        PATTERN tests EXCLUDE PATTERN benchmarks EXCLUDE)
install(EXPORT mdprim-targets NAMESPACE mdprim:: DESTINATION ${package_dir})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/mdprim)

set_target_properties(${modules} PROPERTIES INSTALL_RPATH $ORIGIN INSTALL_RPATH_USE_LINK_PATH ON)
if(MDPRIM_PROGRAM)
    file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
    set_target_properties(mdprim-ewald mdprim-lj PROPERTIES
                          INSTALL_RPATH $ORIGIN/${bin_to_lib} INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS mdprim-ewald mdprim-lj)
endif()

get_target_property(library_type mdprim_gpu_utils TYPE)
configure_package_config_file(cmake/mdprim-config.cmake.in mdprim-config.cmake
                              INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(mdprim-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/mdprim-config.cmake
              ${PROJECT_BINARY_DIR}/mdprim-config-version.cmake DESTINATION ${package_dir})

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR TGZ)
    set(CPACK_SOURCE_IGNORE_FILES "/\\\\.git/" "^${PROJECT_SOURCE_DIR}/build")
    include(CPack)
endif()
