find_package(SQLite3 3.38 REQUIRED)
find_package(fmt REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(rsmap_engine SHARED ${sources})
add_library(rsmap::engine ALIAS rsmap_engine)
target_include_directories(rsmap_engine PUBLIC include PRIVATE .)
target_link_libraries(rsmap_engine PRIVATE SQLite::SQLite3 fmt::fmt)
