#include "regression/diff.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "output/values.hpp"
#include "regression/compare.hpp"
#include "terminal.hpp"

namespace rsmap::command {
namespace {

struct DiffLine {
  char mark;
  /// The row's number, then its values.
  Names cells;
};

DiffLine line_of(const RowPair& pair, const Record& record, const Result& actual) {
  DiffLine line{pair.matches()  ? ' '
                : pair.expected ? '-'
                                : '+',
                {std::to_string((pair.actual ? *pair.actual : *pair.expected) + 1)}};
  if (pair.expected) {
    for (const std::string& value : split_row(record.expected[*pair.expected])) line.cells.push_back(printable(value));
    return line;
  }
  for (const Value& value : actual.rows[*pair.actual]) {
    // Text in a column of numbers is quoted, or the difference would be invisible.
    const bool misplaced = record.argument[line.cells.size() - 1] != 't' && std::holds_alternative<std::string>(value);
    line.cells.push_back(misplaced ? "'" + written(value) + "'" : written(value));
  }
  return line;
}

std::string aligned(const std::vector<DiffLine>& lines) {
  std::vector<size_t> widths;
  for (const DiffLine& line : lines) {
    widths.resize(std::max(widths.size(), line.cells.size()));
    for (size_t i = 0; i < line.cells.size(); ++i) widths[i] = std::max(widths[i], display_width(line.cells[i]));
  }
  std::string text;
  for (const DiffLine& line : lines) {
    text += {'\n', line.mark, ' '};
    for (size_t i = 0; i < line.cells.size(); ++i) {
      text += line.cells[i];
      if (i + 1 < line.cells.size()) text.append(widths[i] - display_width(line.cells[i]) + 2, ' ');
    }
  }
  return text;
}

}  // namespace

std::string compare_rows(const Record& record, const Result& actual) {
  constexpr size_t most_shown = 40;
  constexpr size_t context = 2;
  if (actual.columns.size() != record.argument.size()) {
    return fmt::format("expected {} columns, got {}{}{}", record.argument.size(), actual.columns.size(),
                       actual.columns.empty() ? "" : ": ", printable(join(actual.columns)));
  }
  const std::vector<RowPair> pairs = align_rows(record, actual);
  const auto differences = [&](size_t begin, size_t end) -> size_t {
    return std::count_if(pairs.begin() + begin, pairs.begin() + std::min(end, pairs.size()),
                         [](const RowPair& pair) { return !pair.matches(); });
  };
  if (differences(0, pairs.size()) == 0) return "";

  std::vector<DiffLine> lines{{' ', {"row"}}};
  for (const std::string& name : actual.columns) lines[0].cells.push_back(printable(name));
  size_t at = 0;
  for (size_t shown = 0; at < pairs.size() && shown < most_shown; ++at) {
    if (differences(at - std::min(at, context), at + context + 1) > 0) {
      lines.push_back(line_of(pairs[at], record, actual));
      shown += pairs[at].matches() ? 0 : 1;
    } else if (lines.back().cells[0] != "...") {
      lines.push_back({' ', {"..."}});
    }
  }
  const size_t more = differences(at, pairs.size());
  return fmt::format("wrong result (- expected, {} rows; + returned, {} rows){}{}", record.expected.size(),
                     actual.rows.size(), aligned(lines), more == 0 ? "" : fmt::format("\n  and {} more", more));
}

}  // namespace rsmap::command
