#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "output/grid.hpp"
#include "output/values.hpp"
#include "shell/dot_commands.hpp"
#include "sql/quote.hpp"
#include "streams.hpp"

namespace rsmap::command {
namespace {

Value take_model(Names& words) {
  const std::optional<std::string> model = take_option(words, "--model");
  if (words.size() < 2) throw Error("name a variable and the key of a row, as in: node.type 7");
  return model ? Value(*model) : nullptr;
}

std::string shown(const Value& value) {
  if (const auto* real = std::get_if<double>(&value)) return fmt::format("{:.4g}", *real);
  std::string text;
  append_value(text, value);
  return printable(text);
}

double push_of(const std::vector<Value>& reason) { return std::get<double>(reason.back()); }

GridCell cell_of(const std::string& text, GridCell::Type type = GridCell::Type::text, Ink ink = Ink::plain) {
  GridCell cell(text, {});
  cell.type = type;
  cell.ink = ink;
  return cell;
}

GridCell bar(double contribution, double largest) {
  constexpr double longest = 10;
  const double share = std::isinf(contribution) ? 1 : std::abs(contribution) / largest;
  const auto length = static_cast<size_t>(std::lround(share * longest));
  return cell_of(repeat(contribution > 0 ? "+" : "-", length), GridCell::Type::text,
                 contribution > 0 ? Ink::green : Ink::red);
}

/// The rows of why(): label, versus, template, feature, value, typical, neighbours, centred.
void draw_reasons(const std::vector<std::vector<Value>>& rows, const PrintSettings& settings) {
  constexpr size_t usual_rows = 20;
  const size_t limit = settings.max_rows.value_or(usual_rows);
  const size_t count = limit == 0 || rows.size() <= limit + 1 ? rows.size() : limit;
  double largest = std::numeric_limits<double>::min();
  for (const auto& row : rows) largest = std::max(largest, std::isinf(push_of(row)) ? 0 : std::abs(push_of(row)));

  Grid grid({"template", "feature", "value", "typical", "neighbours", "push", ""});
  const auto add = [&](const std::vector<Value>& row, double contribution) {
    for (size_t i = 0; i < 5; ++i)
      grid.columns[i].cells.push_back(
          cell_of(shown(row[i + 2]), i == 2 || i == 3 ? GridCell::Type::real : GridCell::Type::text));
    grid.columns[5].cells.push_back(cell_of(fmt::format("{:+.3f}", contribution), GridCell::Type::integer));
    grid.columns[6].cells.push_back(bar(contribution, std::max(largest, std::abs(contribution))));
  };
  double rest = 0;
  for (size_t row = 0; row < rows.size(); ++row) {
    if (row < count) add(rows[row], push_of(rows[row]));
    if (row >= count) rest += push_of(rows[row]);
  }
  if (count < rows.size()) add({{}, {}, fmt::format("({} more)", rows.size() - count), {}, {}, {}, {}}, rest);
  std::erase_if(grid.columns, [](const GridColumn& column) {
    return std::all_of(column.cells.begin(), column.cells.end(),
                       [](const GridCell& cell) { return cell.text.empty(); });
  });
  print_box(std::move(grid), settings);
}

/// Draws the rows of network_around(): id, parent, clique, template, variable, key, label, p, known, repeated.
class NetworkDrawing {
 public:
  NetworkDrawing(Result network, const PrintSettings& settings)
      : rows_(std::move(network.rows)),
        children_(rows_.size()),
        width_(settings.max_width.value_or(terminal_.width)),
        most_branches_(settings.max_rows.value_or(usual_branches)) {
    for (size_t row = 0; row < rows_.size(); ++row) {
      const auto* parent = std::get_if<std::int64_t>(&rows_[row][1]);
      if (!parent) {
        roots_.push_back(row);
        continue;
      }
      std::vector<Clique>& cliques = children_[*parent - 1];
      if (cliques.empty() || rows_[cliques.back()[0]][2] != rows_[row][2]) cliques.emplace_back();
      cliques.back().push_back(row);
    }
  }

  void print() const {
    for (const size_t root : roots_) print_cell(root, {}, "");
  }

 private:
  using Clique = std::vector<size_t>;
  using Line = std::vector<std::pair<Ink, std::string>>;
  static constexpr size_t usual_branches = 20;

  void print_line(const Line& line) const {
    std::string text;
    size_t room = width_ > 0 ? width_ : std::numeric_limits<size_t>::max();
    for (const auto& [ink, part] : line) {
      if (room == 0) break;
      text += terminal_.paint(ink, clip(part, room));
      room -= std::min(room, display_width(part));
    }
    write_output(text + '\n');
  }

  void print_cell(size_t index, Line line, const std::string& indent) const {
    const std::vector<Value>& row = rows_[index];
    const bool is_known = row[8] == Value(std::int64_t{1});
    line.emplace_back(Ink::plain, fmt::format("{} {} {}", is_known ? "●" : "○", shown(row[4]), shown(row[5])));
    if (!std::holds_alternative<std::nullptr_t>(row[6])) line.emplace_back(Ink::bold, " = " + shown(row[6]));
    if (const auto* p = std::get_if<double>(&row[7]); p && !is_known)
      line.emplace_back(Ink::faint, fmt::format(" p {:.2f}", *p));
    if (row[9] == Value(std::int64_t{1})) line.emplace_back(Ink::faint, " (loop)");
    print_line(line);

    const std::vector<Clique>& cliques = children_[index];
    for (size_t i = 0; i < cliques.size(); ++i) {
      if (most_branches_ > 0 && i == most_branches_)
        return print_line({{Ink::faint, fmt::format("{}└─ {} more cliques", indent, cliques.size() - i)}});
      const bool is_last = i + 1 == cliques.size();
      print_clique(cliques[i], indent + (is_last ? "└─" : "├─"), indent + (is_last ? "  " : "│ "));
    }
  }

  void print_clique(const Clique& members, const std::string& branch, const std::string& indent) const {
    Line line{{Ink::faint, branch}, {Ink::cyan, "■ " + shown(rows_[members[0]][3])}};
    if (std::holds_alternative<std::nullptr_t>(rows_[members[0]][4])) return print_line(line);
    if (members.size() == 1) {
      const std::string below = indent + std::string(display_width(line[1].second) + 3, ' ');
      line.emplace_back(Ink::faint, " ──");
      return print_cell(members[0], line, below);
    }
    print_line(line);
    for (size_t i = 0; i < members.size(); ++i) {
      if (most_branches_ > 0 && i == most_branches_)
        return print_line({{Ink::faint, fmt::format("{}└─ {} more cells", indent, members.size() - i)}});
      const bool is_last = i + 1 == members.size();
      print_cell(members[i], {{Ink::faint, indent + (is_last ? "└─" : "├─")}}, indent + (is_last ? "  " : "│ "));
    }
  }

  Terminal terminal_ = output_terminal();
  std::vector<std::vector<Value>> rows_;
  std::vector<std::vector<Clique>> children_;
  std::vector<size_t> roots_;
  size_t width_;
  size_t most_branches_;
};

}  // namespace

void dot_why(Shell& shell, const Names& arguments) {
  Names words = arguments;
  const Value model = take_model(words);
  if (words.size() > 4) throw Error("give at most two labels");
  std::vector<Value> values{words[0], value_argument(words[1]), model};
  for (size_t i = 2; i < 4; ++i) values.push_back(i < words.size() ? value_argument(words[i]) : nullptr);
  if (shell.printing.format != "table") return shell.show("SELECT * FROM why(?, ?, ?, ?, ?)", values);

  // A value of 1 without a typical one is an indicator's, and says nothing.
  const Result reasons = shell.query(
      "SELECT label, versus, template, feature, iif(typical ISNULL AND round(value, 9) = 1, NULL, value), typical, "
      "neighbours, centred FROM why(?, ?, ?, ?, ?) ORDER BY template ISNULL, abs(centred) DESC",
      values);
  double total = 0;
  for (const auto& row : reasons.rows) total += push_of(row);
  const Terminal terminal = output_terminal();
  write_output(fmt::format("{} {}: {} against {}, log-odds {:+.3f}\n", printable(words[0]), printable(words[1]),
                           terminal.paint(Ink::green, shown(reasons.rows.at(0)[0])),
                           terminal.paint(Ink::red, shown(reasons.rows[0][1])), total));
  draw_reasons(reasons.rows, shell.printing);
}

void dot_network(Shell& shell, const Names& arguments) {
  Names words = arguments;
  const Value model = take_model(words);
  if (words.size() > 3) throw Error("give one key, and at most a depth after it");
  const auto depth = static_cast<std::int64_t>(words.size() > 2 ? count_argument(words[2]) : 1);
  const std::vector<Value> values{words[0], value_argument(words[1]), model, depth};
  if (shell.printing.format != "table") return shell.show("SELECT * FROM network_around(?, ?, ?, ?)", values);
  const std::string sql =
      "SELECT id, parent, clique, template, variable, key, label, p, known, repeated FROM network_around(?, ?, ?, ?)";
  NetworkDrawing(shell.query(sql, values), shell.printing).print();
}

}  // namespace rsmap::command
