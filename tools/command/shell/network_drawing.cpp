#include <fmt/core.h>

#include <algorithm>

#include "output/values.hpp"
#include "shell/dot_commands.hpp"
#include "streams.hpp"

namespace rsmap::command {
namespace {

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
    line.emplace_back(Ink::plain, fmt::format("{} {} {}", is_known ? "●" : "○", brief(row[4]), brief(row[5])));
    if (!std::holds_alternative<std::nullptr_t>(row[6])) line.emplace_back(Ink::bold, " = " + brief(row[6]));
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
    Line line{{Ink::faint, branch}, {Ink::cyan, "■ " + brief(rows_[members[0]][3])}};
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

void dot_network(Shell& shell, const Names& arguments) {
  Names words = arguments;
  std::vector<Value> values = take_cell(words);
  if (words.size() > 1) throw Error("give one key, and at most a depth after it");
  values.emplace_back(static_cast<std::int64_t>(words.empty() ? 1 : count_argument(words[0])));
  if (shell.printing.format != "table") return shell.show("SELECT * FROM network_around(?, ?, ?, ?)", values);
  const std::string sql =
      "SELECT id, parent, clique, template, variable, key, label, p, known, repeated FROM network_around(?, ?, ?, ?)";
  NetworkDrawing(shell.query(sql, values), shell.printing).print();
}

}  // namespace rsmap::command
