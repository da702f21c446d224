# What `cmake --install` and CPack deliver. The installed tree can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(data_folder ${CMAKE_INSTALL_DATADIR}/snug)
# Not the library folder, whose name may hold an architecture that a cross build would not search.
set(package_folder ${CMAKE_INSTALL_DATADIR}/cmake/snug)

set_target_properties(snug_runtime PROPERTIES EXPORT_NAME snug)
install(TARGETS snug_runtime EXPORT snug INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
set_target_properties(snug_tflm PROPERTIES EXPORT_NAME tflm EXCLUDE_FROM_ALL OFF)
# Its headers stay off the usual include path, where they would hide those of a real TFLM.
install(TARGETS snug_tflm EXPORT snug INCLUDES DESTINATION ${data_folder}/tflm)
install(EXPORT snug NAMESPACE snug:: FILE snugTargets.cmake DESTINATION ${package_folder})
install(DIRECTORY include/snug TYPE INCLUDE)
install(DIRECTORY src ports tflm DESTINATION ${data_folder})
install(FILES cmake/SnugModel.cmake cmake/SnugRuntime.cmake DESTINATION ${data_folder}/cmake)
install(FILES LICENSE TYPE DOC)
if(TARGET snug_command)
  install(TARGETS snug_command)
  install(FILES docs/snug.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

configure_package_config_file(cmake/snugConfig.cmake.in package/snugConfig.cmake INSTALL_DESTINATION ${package_folder}
  PATH_VARS data_folder CMAKE_INSTALL_BINDIR CMAKE_INSTALL_INCLUDEDIR NO_SET_AND_CHECK_MACRO
  NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(package/snugConfigVersion.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_folder})

file(RELATIVE_PATH library_to_headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(RELATIVE_PATH library_to_data ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_DATADIR})
foreach(package snug snug-tflm)
  configure_file(cmake/${package}.pc.in ${package}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${package}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_PACKAGE_CONTACT "The Snug authors")
  set(CPACK_PACKAGE_DESCRIPTION "The snug command, the C library, and its sources for cross builds.")
  set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
  set(CPACK_PACKAGE_FILE_NAME snug-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  include(CPack)
endif()
