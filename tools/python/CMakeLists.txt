# pip names its own interpreter. Otherwise it is the system's, which is where the Debian package goes.
if(NOT DEFINED Python_ROOT_DIR)
  set(Python_ROOT_DIR /usr)
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)
find_package(SQLite3 REQUIRED)
set(RSMAP_PYTHON_EXECUTABLE ${Python_EXECUTABLE} CACHE INTERNAL "The interpreter that the package is built for")
set(RSMAP_PYTHON_VERSION ${Python_VERSION_MAJOR}.${Python_VERSION_MINOR} CACHE INTERNAL "Its version")

file(GLOB sources CONFIGURE_DEPENDS core/*.cpp)
pybind11_add_module(rsmap_python NO_EXTRAS ${sources} ../command/mapping_module.cpp)
target_include_directories(rsmap_python PRIVATE ../command ${PROJECT_SOURCE_DIR}/engine)
target_link_libraries(rsmap_python PRIVATE rsmap::engine SQLite::SQLite3 ${CMAKE_DL_LIBS})
add_dependencies(rsmap_python rsmap_mapping)

# With PYTHONPATH=build/python, the package is used from the build folder.
set(package ${PROJECT_BINARY_DIR}/python/rsmap)
set_target_properties(rsmap_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS rsmap/*.py rsmap/*.pyi rsmap/py.typed)
if(NOT SKBUILD)
  list(FILTER modules EXCLUDE REGEX __main__)
endif()
file(MAKE_DIRECTORY ${package})
foreach(module IN LISTS modules)
  configure_file(${module} ${package}/ COPYONLY)
endforeach()

set(RSMAP_PYTHON_DIR lib/python${RSMAP_PYTHON_VERSION}/dist-packages/rsmap
  CACHE STRING "Where the Python package is installed, below the prefix")
rsmap_find_libraries(rsmap_python ${RSMAP_PYTHON_DIR})
install(TARGETS rsmap_python DESTINATION ${RSMAP_PYTHON_DIR})
install(FILES ${modules} DESTINATION ${RSMAP_PYTHON_DIR})
