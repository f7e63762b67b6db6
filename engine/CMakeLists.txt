find_package(SQLite3 3.38 REQUIRED)
include(CheckCXXSymbolExists)
block()
  set(CMAKE_REQUIRED_DEFINITIONS -DSQLITE_ENABLE_PREUPDATE_HOOK)
  set(CMAKE_REQUIRED_LIBRARIES SQLite::SQLite3)
  check_cxx_symbol_exists(sqlite3_preupdate_hook sqlite3.h SQLITE_HAS_PREUPDATE_HOOK)
endblock()
if(NOT SQLITE_HAS_PREUPDATE_HOOK)
  message(FATAL_ERROR "rsmap needs a SQLite that is built with SQLITE_ENABLE_PREUPDATE_HOOK")
endif()
find_package(Eigen3 REQUIRED)
find_package(Boost REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(TBB REQUIRED)
find_package(ZLIB REQUIRED)
find_library(LBFGS_LIBRARY lbfgs REQUIRED)

include(${PROJECT_SOURCE_DIR}/cmake/grammar.cmake)

# All that the engine links but SQLite, which the loadable extension takes from its host.
add_library(rsmap_engine_libraries INTERFACE)
target_link_libraries(rsmap_engine_libraries INTERFACE
  rsmap_grammar Boost::headers Eigen3::Eigen fmt::fmt hwy::hwy TBB::tbb ZLIB::ZLIB ${LBFGS_LIBRARY})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(rsmap_engine SHARED ${sources})
add_library(rsmap::engine ALIAS rsmap_engine)
target_include_directories(rsmap_engine PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE .)
target_compile_features(rsmap_engine INTERFACE cxx_std_17)
target_link_libraries(rsmap_engine PRIVATE rsmap_engine_libraries SQLite::SQLite3)

file(GLOB_RECURSE numeric_sources CONFIGURE_DEPENDS backends/*.cpp network/*.cpp)
set_source_files_properties(${numeric_sources} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
set_source_files_properties(parse/parser.cpp PROPERTIES COMPILE_OPTIONS -fno-char8_t)
set_source_files_properties(catalog/format.cpp PROPERTIES COMPILE_DEFINITIONS RSMAP_VERSION="${PROJECT_VERSION}")
# These two use <functional> without including it.
set_source_files_properties(solve/exchange.cpp backends/continuous/tape/kernel.cpp PROPERTIES COMPILE_FLAGS "-include functional")
