#include "functions/edit_distance.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "functions/aggregate.hpp"
#include "functions/nodes.hpp"
#include "support/mistake.hpp"

namespace rsmap {
namespace {

using Runs = std::vector<NodeIndex>;

std::int64_t levenshtein(const Runs& from, const Runs& to) {
  constexpr size_t most_runs = 30000;
  if (const size_t runs = std::max(from.size(), to.size()); runs > most_runs)
    fail("a path may have {} runs of equal labels, and this one has {}; GROUP BY each path", most_runs, runs);
  std::vector<int> costs(to.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const NodeIndex label : from) {
    int diagonal = costs[0]++;
    for (size_t end = 1; end < costs.size(); ++end) {
      const int replacing = diagonal + (label == to[end - 1] ? 0 : 1);
      diagonal = costs[end];
      costs[end] = std::min({replacing, costs[end] + 1, costs[end - 1] + 1});
    }
  }
  return costs.back();
}

/// Two labels at each position along a path.
class LabelledPath {
 public:
  void add(Arguments row) {
    if (is_null(row[0]) || is_null(row[1])) return;
    if (is_null(row[2])) fail("a position is NULL");
    const Labels labels{numbering_.add(to_node(row[0])), numbering_.add(to_node(row[1]))};
    if (!steps_.emplace(to_node(row[2]), labels).second)
      fail("two rows have the position {}; GROUP BY each path", describe(to_value(row[2])));
  }

 protected:
  using Labels = std::array<NodeIndex, 2>;
  enum Side { truth, inferred };

  [[nodiscard]] bool empty() const { return steps_.empty(); }
  [[nodiscard]] Runs runs(Side side) const {
    Runs result;
    for (const auto& step : steps_) {
      if (result.empty() || result.back() != step.second[side]) result.push_back(step.second[side]);
    }
    return result;
  }
  [[nodiscard]] std::int64_t edits() const { return levenshtein(runs(inferred), runs(truth)); }

 private:
  NodeNumbering numbering_;
  std::map<Value, Labels, decltype(&node_less)> steps_{node_less};
};

struct EditDistance : LabelledPath {
  static constexpr const char* name = "edit_distance";

  [[nodiscard]] std::optional<std::int64_t> result() const { return empty() ? std::nullopt : std::optional(edits()); }
};

struct EditRate : LabelledPath {
  static constexpr const char* name = "edit_rate";

  [[nodiscard]] std::optional<double> result() const {
    if (empty()) return std::nullopt;
    return static_cast<double>(edits()) / static_cast<double>(runs(truth).size());
  }
};

}  // namespace

void register_edit_distance(const Connection& connection) {
  SqlAggregate<EditDistance>::define(connection, 3);
  SqlAggregate<EditRate>::define(connection, 3);
}

}  // namespace rsmap
