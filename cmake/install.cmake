# Every installed file finds the others by relative paths, so the installation can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# Lets a target that is installed in `folder` find the libraries and the mapping module.
function(rsmap_find_libraries target folder)
  cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} NORMALIZE)
  file(RELATIVE_PATH libraries ${folder} ${CMAKE_INSTALL_FULL_LIBDIR})
  get_target_property(type ${target} TYPE)
  if(type STREQUAL EXECUTABLE)
    get_target_property(built_in ${target} RUNTIME_OUTPUT_DIRECTORY)
  else()
    get_target_property(built_in ${target} LIBRARY_OUTPUT_DIRECTORY)
  endif()
  file(RELATIVE_PATH built_libraries ${built_in} ${PROJECT_BINARY_DIR}/lib)
  # One path serves before and after installing. CMake would otherwise pad the first with empty entries, and those make
  # the loader look in the current folder.
  set_target_properties(${target} PROPERTIES BUILD_WITH_INSTALL_RPATH ON
    INSTALL_RPATH "$ORIGIN/${libraries};$ORIGIN/${libraries}/rsmap;$ORIGIN/${built_libraries}")
endfunction()

rsmap_find_libraries(rsmap ${CMAKE_INSTALL_BINDIR})
rsmap_find_libraries(rsmap-simulate ${CMAKE_INSTALL_BINDIR})
rsmap_find_libraries(rsmap_sensors ${CMAKE_INSTALL_LIBDIR})
rsmap_find_libraries(rsmap_mapping ${CMAKE_INSTALL_LIBDIR}/rsmap)
set_target_properties(rsmap_engine PROPERTIES EXPORT_NAME engine)
set_target_properties(rsmap_sensors PROPERTIES EXPORT_NAME sensors)
# A wheel cannot hold the links that versioned names need.
if(NOT SKBUILD)
  set_target_properties(rsmap_engine rsmap_sensors PROPERTIES SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
endif()

install(TARGETS rsmap rsmap-simulate)
install(TARGETS rsmap_extension DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(TARGETS rsmap_mapping DESTINATION ${CMAKE_INSTALL_LIBDIR}/rsmap)
get_property(modules GLOBAL PROPERTY rsmap_sensor_modules)
foreach(module IN LISTS modules)
  rsmap_find_libraries(${module} ${CMAKE_INSTALL_LIBDIR}/rsmap)
  install(TARGETS ${module} DESTINATION ${CMAKE_INSTALL_LIBDIR}/rsmap)
  add_dependencies(rsmap_mapping ${module})
endforeach()
install(TARGETS rsmap_engine rsmap_sensors EXPORT rsmap INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY engine/include/ sensors/include/ TYPE INCLUDE)
install(DIRECTORY queries schema DESTINATION ${CMAKE_INSTALL_DATADIR}/rsmap)
install(FILES package.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/rsmap)
install(DIRECTORY docs examples TYPE DOC PATTERN __pycache__ EXCLUDE)
install(FILES README.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/rsmap)
write_basic_package_version_file(rsmapConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT rsmap NAMESPACE rsmap:: FILE rsmapConfig.cmake DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/rsmapConfigVersion.cmake DESTINATION ${package_folder})
