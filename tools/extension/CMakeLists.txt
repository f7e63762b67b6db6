# The loadable extension. Its host may have any copy of SQLite, so it links none: it is the engine's objects once more,
# with every sqlite3_* function forwarded to the routines that the host hands over.
find_package(SQLite3 REQUIRED)
find_package(fmt REQUIRED)

file(STRINGS ${SQLite3_INCLUDE_DIRS}/sqlite3ext.h routines REGEX "^#define sqlite3_[a-z0-9_]+ +sqlite3_api->")
list(FILTER routines EXCLUDE REGEX "(printf|appendf|_config|_log|test_control) ")
list(TRANSFORM routines REPLACE "#define ([a-z0-9_]+) +sqlite3_api->([a-z0-9_]+).*" "RSMAP_FORWARD(\\1, \\2)")
list(REMOVE_DUPLICATES routines)
list(JOIN routines "\n" routines)
file(CONFIGURE OUTPUT routines.inc CONTENT "@routines@\n" @ONLY)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(rsmap_extension MODULE ${sources} $<TARGET_OBJECTS:rsmap_engine>)
set_target_properties(rsmap_extension PROPERTIES
  PREFIX "" OUTPUT_NAME rsmap LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_include_directories(rsmap_extension PRIVATE
  ${PROJECT_SOURCE_DIR}/engine ${PROJECT_SOURCE_DIR}/engine/include ${CMAKE_CURRENT_BINARY_DIR} ${SQLite3_INCLUDE_DIRS})
target_link_libraries(rsmap_extension PRIVATE rsmap_engine_libraries)
# The threads of oneTBB outlive the connection that loaded it, so it is never unloaded.
target_link_options(rsmap_extension PRIVATE
  LINKER:-z,defs,-z,nodelete,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
