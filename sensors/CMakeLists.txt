include(embed.cmake)
find_package(BZip2 REQUIRED)
find_package(fmt REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(ZLIB REQUIRED)
find_library(LZ4_LIBRARY lz4 REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)

# Debian ships OpenCV's CMake package only with all of its modules, so the three that are used are found one by one.
find_path(OPENCV_INCLUDE_DIR opencv2/core.hpp PATH_SUFFIXES opencv4 REQUIRED)
foreach(module IN ITEMS core imgproc imgcodecs)
  find_library(OPENCV_${module} opencv_${module} REQUIRED)
  list(APPEND opencv_libraries ${OPENCV_${module}})
endforeach()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(rsmap_sensors SHARED ${sources})
add_library(rsmap::sensors ALIAS rsmap_sensors)
# The tools and tests use its inner headers too; applications get only include/.
target_include_directories(rsmap_sensors PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include;${CMAKE_CURRENT_SOURCE_DIR}/.>")
target_include_directories(rsmap_sensors SYSTEM PUBLIC $<BUILD_INTERFACE:${OPENCV_INCLUDE_DIR}>)
target_link_libraries(rsmap_sensors PUBLIC rsmap::engine "$<BUILD_INTERFACE:fmt::fmt;${opencv_libraries}>"
  PRIVATE yaml-cpp BZip2::BZip2 ZLIB::ZLIB ${LZ4_LIBRARY} ${ZSTD_LIBRARY})
rsmap_embed(rsmap_sensors ${PROJECT_SOURCE_DIR}/schema/schema.sql)
rsmap_embed(rsmap_sensors ${PROJECT_SOURCE_DIR}/queries/indoor.sql)
rsmap_embed(rsmap_sensors ${PROJECT_SOURCE_DIR}/queries/indoor.weights.sql)
