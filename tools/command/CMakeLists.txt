find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
# The command reaches the engine through its public API. It shares only the source of the string helpers.
add_executable(rsmap ${sources} ${PROJECT_SOURCE_DIR}/engine/support/text.cpp)
target_include_directories(rsmap PRIVATE . ${PROJECT_SOURCE_DIR}/engine)
target_link_libraries(rsmap PRIVATE rsmap::engine CLI11::CLI11 fmt::fmt ${CMAKE_DL_LIBS})
set_target_properties(rsmap PROPERTIES BUILD_RPATH_USE_ORIGIN ON)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS RSMAP_VERSION="${PROJECT_VERSION}")
