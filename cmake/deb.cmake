# `cpack` in the build folder makes a Debian package. Its dependencies are read from the programs and libraries in it.
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The rsmap authors")
set(CPACK_PACKAGE_DESCRIPTION "The rsmap command, the C++ libraries and their headers, the SQLite extension
and the Python package.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(RSMAP_PYTHON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "python3 (>= ${RSMAP_PYTHON_VERSION}), python${RSMAP_PYTHON_VERSION}")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "python3-numpy, python3-pandas")
endif()
include(CPack)
