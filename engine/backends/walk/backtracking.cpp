#include "backends/walk/backtracking.hpp"

#include "support/odometer.hpp"

namespace rsmap {
namespace {

/// Keeps every table arc consistent. A large clique is checked once all its variables are settled.
class Backtracking {
 public:
  Backtracking(Assignment& state, std::span<const int> preferred)
      : state_(state),
        model_(state.model),
        graph_(model_.graph),
        preferred_(preferred),
        alive_(graph_.label_count(), 1),
        supported_(graph_.label_count()),
        labels_(graph_.variable_count()),
        is_pending_(graph_.factor_count()) {
    for (int variable = 0; variable < graph_.variable_count(); ++variable)
      left_.push_back(graph_.cardinality(variable));
  }

  std::optional<bool> run(double work, const Control& control) {
    constexpr int steps_per_check = 256;
    for (int variable = 0; variable < graph_.variable_count(); ++variable) {
      wake(variable);
      for (int label = 0; label < graph_.cardinality(variable); ++label) {
        if (graph_.of(variable, state_.fields)[label] == impossible) remove(variable, label);
      }
    }
    const double last_work = state_.work + work;
    int next = 0;
    for (int step = 1; state_.work < last_work; ++step) {
      if (step % steps_per_check == 0) control.proceed();
      if (!propagate()) {
        if (decisions_.empty()) return false;
        next = reverse_decision();
        continue;
      }
      while (next < graph_.variable_count() && left_[next] == 1) ++next;
      if (next < graph_.variable_count()) {
        decide(next);
        continue;
      }
      for (int variable = 0; variable < graph_.variable_count(); ++variable) labels_[variable] = first_alive(variable);
      state_.set_all(labels_);
      return true;
    }
    return std::nullopt;
  }

 private:
  struct Decision {
    int variable;
    int label;
    size_t removed_before;
  };

  [[nodiscard]] int first_alive(int variable) const {
    const std::span<const char> alive = graph_.of(variable, alive_);
    return static_cast<int>(std::find(alive.begin(), alive.end(), 1) - alive.begin());
  }

  void wake(int variable) {
    for (const int factor : model_.guarded[variable]) {
      if (model_.is_hard(factor) && !is_pending_[factor]) pending_.push_back(factor);
      is_pending_[factor] = model_.is_hard(factor);
    }
    state_.work += static_cast<double>(1 + model_.guarded[variable].size());
  }

  void remove(int variable, int label) {
    char& alive = graph_.of(variable, alive_)[label];
    if (!alive) return;
    alive = 0;
    --left_[variable];
    removed_.emplace_back(variable, label);
    wake(variable);
  }

  void decide(int variable) {
    const int chosen = graph_.of(variable, alive_)[preferred_[variable]] ? preferred_[variable] : first_alive(variable);
    decisions_.push_back({variable, chosen, removed_.size()});
    for (int label = 0; label < graph_.cardinality(variable); ++label) {
      if (label != chosen) remove(variable, label);
    }
  }

  /// Returns the decision's variable.
  int reverse_decision() {
    const Decision decision = decisions_.back();
    decisions_.pop_back();
    for (; removed_.size() > decision.removed_before; removed_.pop_back()) {
      graph_.of(removed_.back().first, alive_)[removed_.back().second] = 1;
      ++left_[removed_.back().first];
    }
    remove(decision.variable, decision.label);
    return decision.variable;
  }

  bool propagate() {
    bool consistent = true;
    while (!pending_.empty()) {
      const int factor = pending_.back();
      pending_.pop_back();
      is_pending_[factor] = false;
      consistent = consistent && (model_.is_large(factor) ? check_large(factor) : revise(factor));
    }
    return consistent;
  }

  bool check_large(int factor) {
    // Variables are settled in ascending order, so the last is the likeliest to end this at once.
    const std::span<const int> scope = graph_.scopes[factor];
    if (std::any_of(scope.rbegin(), scope.rend(), [&](int variable) { return left_[variable] != 1; })) return true;
    for (const int variable : scope) state_.set(variable, first_alive(variable));
    state_.work += static_cast<double>(scope.size());
    return state_.factor_score(factor) != impossible;
  }

  /// Removes the labels that no possible entry has. Returns false if there is no such entry.
  bool revise(int factor) {
    const std::span<const int> scope = graph_.scopes[factor];
    limits_.clear();
    for (const int variable : scope) {
      limits_.push_back(graph_.cardinality(variable));
      std::fill_n(&supported_[graph_.first_label[variable]], limits_.back(), 0);
    }
    digits_.assign(scope.size(), 0);
    bool any = false;
    do {
      bool possible = true;
      for (size_t i = 0; i < scope.size() && possible; ++i)
        possible = graph_.of(scope[i], alive_)[labels_[scope[i]] = digits_[i]] != 0;
      state_.work += static_cast<double>(2 * scope.size());
      if (!possible || model_.score(factor, labels_) == impossible) continue;
      any = true;
      for (const int variable : scope) graph_.of(variable, supported_)[labels_[variable]] = 1;
    } while (next_combination(digits_, limits_));
    for (size_t i = 0; any && i < scope.size(); ++i) {
      for (int label = 0; label < limits_[i]; ++label) {
        if (!graph_.of(scope[i], supported_)[label]) remove(scope[i], label);
      }
    }
    return any;
  }

  Assignment& state_;
  const LocalModel& model_;
  const Subgraph& graph_;
  std::span<const int> preferred_;
  std::vector<char> alive_;
  std::vector<char> supported_;
  /// How many labels each variable has alive.
  std::vector<int> left_;
  std::vector<int> labels_;
  std::vector<int> pending_;
  std::vector<bool> is_pending_;
  std::vector<std::pair<int, int>> removed_;
  std::vector<Decision> decisions_;
  std::vector<int> digits_;
  std::vector<int> limits_;
};

}  // namespace

std::optional<bool> backtrack(Assignment& state, std::span<const int> preferred, double work, const Control& control) {
  return Backtracking(state, preferred).run(work, control);
}

}  // namespace rsmap
