#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "output/grid.hpp"
#include "output/values.hpp"
#include "shell/dot_commands.hpp"
#include "streams.hpp"

namespace rsmap::command {
namespace {

struct Push {
  std::string in_template;
  std::string evidence;
  double log_odds;
};

/// "width_m = 1.7 (typical 2.379), node.type 7 = room"
std::string evidence_in(const Value& feature, const Value& value, const Value& typical, const Value& neighbours) {
  const bool has_neighbours = neighbours != Value(nullptr);
  // The bias of a template with neighbours is the weight of their labels.
  if (feature == Value(nullptr) || (has_neighbours && brief(feature) == "bias")) return brief(neighbours);
  std::string text = brief(feature);
  if (typical != Value(nullptr)) {
    text += fmt::format(" = {} (typical {})", brief(value), brief(typical));
  } else if (value != Value(nullptr) && brief(value) != "1") {
    text += " × " + brief(value);
  }
  return has_neighbours ? text + ", " + brief(neighbours) : text;
}

/// Beyond the limit, the smallest become one.
void abridge(std::vector<Push>& pushes, size_t limit) {
  if (limit == 0 || pushes.size() <= limit + 1) return;
  Push rest{"", fmt::format("{} more", pushes.size() - limit), 0};
  for (; pushes.size() > limit; pushes.pop_back()) rest.log_odds += pushes.back().log_odds;
  pushes.push_back(rest);
}

void draw(const std::vector<Push>& pushes, const PrintSettings& settings) {
  constexpr double longest_bar = 10;
  double largest = std::numeric_limits<double>::min();
  for (const Push& push : pushes) largest = std::max(largest, std::isinf(push.log_odds) ? 0 : std::abs(push.log_odds));
  Grid grid({"template", "evidence", "push", ""});
  for (const Push& push : pushes) {
    const auto add = [&](size_t column, const std::string& text) -> GridCell& {
      return grid.columns[column].cells.emplace_back(text, settings);
    };
    const auto length =
        static_cast<size_t>(std::lround(longest_bar * std::min(1.0, std::abs(push.log_odds) / largest)));
    add(0, push.in_template);
    add(1, push.evidence);
    add(2, fmt::format("{:+.3f}", push.log_odds)).type = GridCell::Type::integer;
    add(3, repeat(push.log_odds > 0 ? "+" : "-", length)).ink = push.log_odds > 0 ? Ink::green : Ink::red;
  }
  print_box(std::move(grid), settings);
}

}  // namespace

void dot_why(Shell& shell, const Names& arguments) {
  constexpr size_t usual_rows = 20;
  Names words = arguments;
  std::vector<Value> values = take_cell(words);
  if (words.size() > 2) throw Error("give one key, and at most two labels after it");
  for (const std::string& label : words) values.push_back(value_argument(label));
  values.resize(5);
  if (shell.printing.format != "table") return shell.show("SELECT * FROM why(?, ?, ?, ?, ?)", values);

  const Result reasons = shell.query(
      "SELECT label, versus, template, feature, value, typical, neighbours, centred FROM why(?, ?, ?, ?, ?) "
      "ORDER BY template IS NULL, abs(centred) DESC",
      values);
  std::vector<Push> pushes;
  double total = 0;
  for (const std::vector<Value>& row : reasons.rows) {
    pushes.push_back({brief(row[2]), evidence_in(row[3], row[4], row[5], row[6]), value_as<double>(row[7])});
    total += pushes.back().log_odds;
  }
  const Terminal terminal = output_terminal();
  write_output(fmt::format("{} {}: {} against {}, log-odds {:+.3f}\n", brief(values[0]), brief(values[1]),
                           terminal.paint(Ink::green, brief(reasons.rows.at(0)[0])),
                           terminal.paint(Ink::red, brief(reasons.rows[0][1])), total));
  abridge(pushes, shell.printing.max_rows.value_or(usual_rows));
  draw(pushes, shell.printing);
}

}  // namespace rsmap::command
