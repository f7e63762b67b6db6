#include "output/formats.hpp"

#include <array>

#include "streams.hpp"

namespace rsmap::command {
namespace {

struct Format {
  std::string_view name;
  void (*print)(Statement&, bool has_row);
};

constexpr std::array<Format, 3> formats{{{"table", print_table}, {"csv", print_csv}, {"json", print_json}}};

}  // namespace

Names format_names() {
  Names names;
  for (const Format& format : formats) names.emplace_back(format.name);
  return names;
}

Printer printer_for(std::string_view format) {
  return [print = formats.at(find_name(format_names(), format)).print](Statement& statement) {
    const bool has_row = statement.step();
    if (statement.columns().empty()) return statement.finish();
    print(statement, has_row);
    flush_output();
  };
}

}  // namespace rsmap::command
