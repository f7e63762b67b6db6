find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(SQLite3 REQUIRED)
find_library(EDIT_LIBRARY edit REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(rsmap ${sources})
# The command reaches databases through the public API alone. It also borrows the engine's helpers for text and files.
target_include_directories(rsmap PRIVATE . ${PROJECT_SOURCE_DIR}/engine)
target_link_libraries(rsmap PRIVATE rsmap::engine CLI11::CLI11 fmt::fmt SQLite::SQLite3 ${EDIT_LIBRARY} ${CMAKE_DL_LIBS})
