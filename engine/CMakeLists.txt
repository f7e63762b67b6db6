find_package(SQLite3 3.38 REQUIRED)
find_package(Eigen3 REQUIRED)
find_package(Boost REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(TBB REQUIRED)
find_package(ZLIB REQUIRED)
find_library(LBFGS_LIBRARY lbfgs REQUIRED)

include(${PROJECT_SOURCE_DIR}/cmake/grammar.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(rsmap_engine SHARED ${sources})
add_library(rsmap::engine ALIAS rsmap_engine)
target_include_directories(rsmap_engine PUBLIC include PRIVATE .)
target_link_libraries(rsmap_engine PRIVATE
  rsmap_grammar Boost::headers SQLite::SQLite3 Eigen3::Eigen fmt::fmt hwy::hwy TBB::tbb ZLIB::ZLIB ${LBFGS_LIBRARY})

file(GLOB_RECURSE numeric_sources CONFIGURE_DEPENDS backends/*.cpp network/*.cpp)
set_source_files_properties(${numeric_sources} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
set_source_files_properties(parse/parser.cpp PROPERTIES COMPILE_OPTIONS -fno-char8_t)
