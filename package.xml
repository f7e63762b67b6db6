<?xml version="1.0"?>
<package format="3">
  <name>rsmap</name>
  <version>0.1.0</version>
  <description>Relational inference over SQLite, and semantic maps built with it</description>
  <maintainer email="rsmap@example.invalid">The rsmap authors</maintainer>
  <license file="LICENSE">MIT</license>

  <!-- tools/setup installs all that the build needs, including what rosdep has no name for. -->
  <buildtool_depend>cmake</buildtool_depend>
  <build_depend>eigen</build_depend>
  <build_depend>libboost-dev</build_depend>
  <build_depend>nlohmann-json-dev</build_depend>
  <build_depend>pybind11-dev</build_depend>
  <build_depend>python3-dev</build_depend>
  <depend>bzip2</depend>
  <depend>fmt</depend>
  <depend>libopencv-dev</depend>
  <depend>libpng-dev</depend>
  <depend>libsqlite3-dev</depend>
  <depend>libzstd-dev</depend>
  <depend>lz4</depend>
  <depend>tbb</depend>
  <depend>yaml-cpp</depend>
  <depend>zlib</depend>

  <export>
    <build_type>cmake</build_type>
  </export>
</package>
