#pragma once

#include <doctest/doctest.h>

#include <filesystem>

/// A TEST_CASE on the data in $RSMAP_DATA. Where that folder is absent, ctest reports it as skipped.
#define DATA_TEST_CASE(name) \
  TEST_CASE((name)*doctest::test_suite("data") * doctest::skip(!std::filesystem::exists(rsmap::test::data_folder())))

namespace rsmap::test {

/// $RSMAP_DATA, or ../shared/data beside the checkout.
std::filesystem::path data_folder();

}  // namespace rsmap::test
