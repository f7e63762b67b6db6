#include "backends/continuous/tape/derivatives.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "backends/continuous/tape/slopes.hpp"

namespace rsmap::continuous {
namespace {

using Op = Step::Op;
using Pair = std::pair<int, int>;
constexpr int not_polynomial = 3;

/// Finds a sparse Hessian in one backward pass, by pushing second derivatives from each step down to its inputs.
class Differentiator {
 public:
  Differentiator(Expressions graph, int score, int unknown_count)
      : graph_(std::move(graph)),
        score_(score),
        unknown_count_(unknown_count),
        degree_(degrees(graph_, score)),
        zero_(graph_.constant(0)),
        slopes_(score + 1),
        leaf_(score + 1, Step::none) {
    for (int id = 0; id <= score; ++id) {
      if (graph_[id].op == Op::unknown) leaf_[id] = graph_[id].index;
      if (is_operation(id)) slopes_[id] = slopes_of(graph_, id);
    }
    find_wide_values();
  }

  Derivatives build() {
    const std::vector<int> adjoints = adjoints_of(score_);
    const std::array<std::map<Pair, int>, 2> hessians{hessian(adjoints, gauss_newton_steps()),
                                                      hessian(adjoints, std::vector<bool>(score_ + 1, true))};
    Derivatives result{.wide_count = static_cast<int>(wide_.size())};
    for (const auto& [pair, value] : hessians[1]) result.pairs.push_back(pair);
    std::vector<int> wide_outputs;
    for (int wide = 0; wide < result.wide_count; ++wide) {
      const std::vector<int> slopes = gradient(adjoints_of(wide_[wide]));
      for (int unknown = 0; unknown < unknown_count_; ++unknown) {
        if (slopes[unknown] == zero_) continue;
        result.wide_slopes.emplace_back(unknown, wide);
        wide_outputs.push_back(slopes[unknown]);
      }
    }
    for (size_t kind = 0; kind < hessians.size(); ++kind) {
      std::vector<int> outputs = gradient(adjoints);
      outputs.insert(outputs.begin(), score_);
      for (const Pair& pair : result.pairs) {
        const auto found = hessians[kind].find(pair);
        outputs.push_back(found == hessians[kind].end() ? zero_ : found->second);
      }
      outputs.insert(outputs.end(), wide_outputs.begin(), wide_outputs.end());
      result.tapes[kind] = graph_.tape(outputs);
    }
    return result;
  }

 private:
  struct Input {
    int id;
    int slope;
    int position;
  };

  [[nodiscard]] bool varies(int id) const { return id != Step::none && degree_[id] > 0; }
  [[nodiscard]] bool is_operation(int id) const { return varies(id) && graph_[id].is_arithmetic(); }
  int times(int a, int b) { return graph_.add(Op::times, a, b); }

  /// The inputs through which a change can reach the step.
  [[nodiscard]] std::vector<Input> inputs_of(int id) const {
    std::vector<Input> inputs;
    for (int position = 0; position < 3 && is_operation(id); ++position) {
      const Input input{graph_[id].inputs[position], slopes_[id].first[position], position};
      if (varies(input.id) && input.slope != zero_) inputs.push_back(input);
    }
    return inputs;
  }

  [[nodiscard]] int second_slope(int id, const Input& a, const Input& b) const {
    return std::max(a.position, b.position) < 2 ? slopes_[id].second[a.position + b.position] : zero_;
  }

  [[nodiscard]] bool bends(int id) const {
    const std::vector<Input> inputs = inputs_of(id);
    return std::any_of(inputs.begin(), inputs.end(), [&](const Input& input) {
      return second_slope(id, input, input) != zero_ || second_slope(id, input, inputs[0]) != zero_;
    });
  }

  void find_wide_values() {
    constexpr int least_width = 96;
    if (unknown_count_ < least_width) return;
    std::vector<int> readers(score_ + 1);
    std::vector<bool> feeds_bend(score_ + 1);
    std::vector<bool> under_bend(score_ + 1);
    for (int id = score_; id >= 0; --id) {
      if (id != score_ && readers[id] == 0) continue;
      for (const Input& input : inputs_of(id)) {
        ++readers[input.id];
        if (bends(id)) feeds_bend[input.id] = true;
        if (feeds_bend[input.id] || under_bend[id]) under_bend[input.id] = true;
      }
    }
    std::vector<int> width(score_ + 1);
    for (int id = 0; id <= score_; ++id) {
      for (const Input& input : inputs_of(id)) width[id] = std::min(least_width, width[id] + width[input.id]);
      if (width[id] == least_width && under_bend[id] && (feeds_bend[id] || readers[id] > 1)) {
        leaf_[id] = unknown_count_ + static_cast<int>(wide_.size());
        wide_.push_back(id);
      }
      if (leaf_[id] != Step::none) width[id] = 1;
    }
  }

  /// The steps whose curvature Gauss-Newton keeps: the outermost products, and whatever has nothing to do with one.
  [[nodiscard]] std::vector<bool> gauss_newton_steps() const {
    const auto is_product = [&](int id) { return graph_[id].op == Op::multiply && bends(id); };
    std::vector<bool> inside(score_ + 1);
    for (int id = score_; id >= 0; --id) {
      if (!inside[id] && !is_product(id)) continue;
      for (const Input& input : inputs_of(id)) inside[input.id] = true;
    }
    std::vector<bool> has_product(score_ + 1);
    std::vector<bool> kept(score_ + 1);
    for (int id = 0; id <= score_; ++id) {
      for (const Input& input : inputs_of(id)) has_product[id] = has_product[id] || has_product[input.id];
      kept[id] = !inside[id] && (is_product(id) || !has_product[id]);
      if (is_product(id)) has_product[id] = true;
    }
    return kept;
  }

  /// The derivative of `root` by each earlier step.
  std::vector<int> adjoints_of(int root) {
    std::vector<int> adjoints(root + 1, zero_);
    adjoints[root] = graph_.constant(1);
    for (int id = root; id >= 0; --id) {
      if (adjoints[id] == zero_) continue;
      for (const Input& input : inputs_of(id))
        adjoints[input.id] = graph_.add(Op::add, adjoints[input.id], times(adjoints[id], input.slope));
    }
    return adjoints;
  }

  [[nodiscard]] std::vector<int> gradient(const std::vector<int>& adjoints) const {
    std::vector<int> slopes(unknown_count_, zero_);
    for (int id = 0; id < std::ssize(adjoints); ++id) {
      if (graph_[id].op == Op::unknown) slopes[graph_[id].index] = adjoints[id];
    }
    return slopes;
  }

  /// Adds to the second derivative by two steps. An entry waits with the later of them that is no leaf.
  void add_entry(int a, int b, int value) {
    if (value == zero_) return;
    const auto rank = [&](int id) { return leaf_[id] == Step::none ? id : Step::none; };
    if (rank(a) < rank(b)) std::swap(a, b);
    int& entry = rank(a) == Step::none ? finished_.try_emplace(std::minmax(leaf_[a], leaf_[b]), zero_).first->second
                                       : waiting_[a].try_emplace(b, zero_).first->second;
    entry = graph_.add(Op::add, entry, value);
  }

  /// The same for a term that stands on both sides of the diagonal.
  void add_cross_entry(int a, int b, int value) { add_entry(a, b, a == b ? times(graph_.constant(2), value) : value); }

  void push_down(int id, int adjoint) {
    const std::vector<Input> inputs = inputs_of(id);
    int diagonal = zero_;
    for (const auto& [other, value] : std::exchange(waiting_[id], {})) {
      if (other == id) {
        diagonal = value;
        continue;
      }
      for (const Input& input : inputs) add_cross_entry(input.id, other, times(value, input.slope));
    }
    for (auto a = inputs.begin(); a != inputs.end(); ++a) {
      for (auto b = a; b != inputs.end(); ++b) {
        const int value =
            graph_.add(Op::add, times(times(diagonal, a->slope), b->slope), times(adjoint, second_slope(id, *a, *b)));
        a == b ? add_entry(a->id, a->id, value) : add_cross_entry(a->id, b->id, value);
      }
    }
  }

  std::map<Pair, int> hessian(const std::vector<int>& adjoints, const std::vector<bool>& curved) {
    waiting_.assign(score_ + 1, {});
    for (int id = score_; id >= 0; --id) push_down(id, curved[id] ? adjoints[id] : zero_);
    return std::exchange(finished_, {});
  }

  Expressions graph_;
  int score_;
  int unknown_count_;
  std::vector<int> degree_;
  int zero_;
  std::vector<Slopes> slopes_;
  /// For unknowns and wide values, their number.
  std::vector<int> leaf_;
  std::vector<int> wide_;
  std::vector<std::map<int, int>> waiting_;
  std::map<Pair, int> finished_;
};

int degree_of(const Step& step, const std::vector<int>& earlier) {
  const auto of = [&](int position) {
    return step.inputs[position] == Step::none ? 0 : earlier[step.inputs[position]];
  };
  const int highest = std::max({of(0), of(1), of(2)});
  switch (step.op) {
    case Op::unknown:
      return 1;
    case Op::add:
    case Op::subtract:
      return highest;
    case Op::multiply:
      return std::min(of(0) + of(1), not_polynomial);
    case Op::divide:
      return of(1) == 0 ? highest : not_polynomial;
    case Op::equal:
      // A value compared with itself is a test for NULL, and a polynomial is NULL everywhere or nowhere.
      return highest == 0 || (step.inputs[0] == step.inputs[1] && highest < not_polynomial) ? 0 : not_polynomial;
    case Op::select:
      return of(0) == 0 ? highest : not_polynomial;
    default:
      return highest == 0 ? 0 : not_polynomial;
  }
}

}  // namespace

std::vector<int> degrees(const Expressions& graph, int score) {
  std::vector<int> result;
  for (int id = 0; id <= score; ++id) result.push_back(degree_of(graph[id], result));
  return result;
}

Derivatives differentiate(Expressions graph, int score, int unknown_count) {
  return Differentiator(std::move(graph), score, unknown_count).build();
}

}  // namespace rsmap::continuous
