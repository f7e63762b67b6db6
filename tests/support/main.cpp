#define DOCTEST_CONFIG_IMPLEMENT
#include "support/data.hpp"

std::filesystem::path rsmap::test::data_folder() {
  const char* folder = std::getenv("RSMAP_DATA");
  return folder && *folder ? folder : RSMAP_SOURCE_DIR "/../shared/data";
}

int main(int argc, char** argv) {
  constexpr int exit_skipped = 77;
  const bool only_data = std::find(argv, argv + argc, std::string_view("--test-suite=data")) != argv + argc;
  if (only_data && !std::filesystem::exists(rsmap::test::data_folder())) return exit_skipped;
  return doctest::Context(argc, argv).run();
}
