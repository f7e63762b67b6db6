// The C++ application of the benchmark `interfaces`. It runs a script, and then each line of standard input, whose
// first value it prints.
#include <iostream>
#include <rsmap/rsmap.hpp>

int main(int argc, char** argv) {
  try {
    rsmap::Database database(":memory:");
    database.execute(argc > 1 ? argv[1] : "");
    for (std::string line; std::getline(std::cin, line);)
      std::cout << std::get<std::string>(database.execute(line).rows.at(0).at(0)) << '\n';
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
