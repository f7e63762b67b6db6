#include "solve/local_search.hpp"

#include <random>
#include <set>
#include <unordered_map>

#include "backends/schedule.hpp"
#include "support/log_math.hpp"

namespace rsmap {
namespace {

/// A score that counts impossible terms apart, so that search can climb out of a world that breaks constraints.
struct Merit {
  int broken = 0;
  double score = 0;

  void add(double term) { term == impossible ? void(++broken) : void(score += term); }
  [[nodiscard]] bool beats(const Merit& other) const {
    return broken != other.broken ? broken < other.broken : score > other.score + 1e-12 * (1 + std::abs(score));
  }
};

class LocalSearch {
 public:
  LocalSearch(const Subgraph& graph, const Tables& tables, std::span<const double> fields)
      : graph_(graph), fields_(fields), incidence_(graph.incidence()), labels_(graph.variable_count(), unknown) {
    std::unordered_map<int, Stored> shared;
    std::vector<double> scratch;
    for (const int table : graph.tables) {
      if (const auto found = shared.find(table); found != shared.end()) {
        stored_.push_back(found->second);
        continue;
      }
      const std::optional<Potts> potts = tables.potts(table);
      stored_.push_back({scores_.size(), potts.has_value()});
      if (potts) scratch = {potts->same, potts->different};
      const std::span<const double> scores = potts ? scratch : tables.scores(table, scratch);
      scores_.insert(scores_.end(), scores.begin(), scores.end());
      if (tables.graph.table_is_shared[table]) shared[table] = stored_.back();
    }
  }

  /// Follows the beliefs, and settles their ties by the neighbours already labelled.
  void decode(std::span<const double> log_beliefs) {
    constexpr double neighbour_weight = 1e-4;
    for (const int variable : breadth_first_order(graph_, incidence_)) {
      weigh_labels(variable);
      for (size_t label = 0; label < merits_.size(); ++label) {
        merits_[label].score *= neighbour_weight;
        merits_[label].add(graph_.of(variable, log_beliefs)[label]);
      }
      labels_[variable] = best_label(0);
    }
  }

  void climb() {
    for (bool improved = true; improved;) {
      improved = false;
      for (int variable = 0; variable < graph_.variable_count(); ++variable) {
        weigh_labels(variable);
        const int best = best_label(labels_[variable]);
        improved = improved || best != labels_[variable];
        labels_[variable] = best;
      }
    }
  }

  /// A noisy walk that keeps changing a variable of some broken factor. Returns whether none is left.
  bool repair(std::uint64_t seed) {
    std::mt19937_64 random(seed);
    std::vector<int> suspects(graph_.factor_count());
    std::iota(suspects.begin(), suspects.end(), 0);
    std::vector<bool> suspected(suspects.size(), true);
    for (size_t moves_left = 1000000 + 100 * labels_.size(); !suspects.empty() && moves_left > 0;) {
      std::swap(suspects[random() % suspects.size()], suspects.back());
      const int factor = suspects.back();
      if (factor_score(factor) != impossible) {
        suspected[factor] = false;
        suspects.pop_back();
        continue;
      }
      --moves_left;
      const int variable = graph_.scopes[factor][random() % graph_.scopes[factor].size()];
      const int drawn = static_cast<int>(random() % graph_.cardinality(variable));
      weigh_labels(variable);
      for (Merit& merit : merits_) merit.score = 0;
      const int label = random() % 10 == 0 ? drawn : best_label(drawn);
      if (graph_.of(variable, fields_)[label] != impossible) labels_[variable] = label;
      for (const int touched : incidence_[variable]) {
        if (!suspected[touched]) suspects.push_back(touched);
        suspected[touched] = true;
      }
    }
    return score() != impossible;
  }

  /// Best first, from the current world through its neighbours.
  std::vector<World> enumerate(size_t count) {
    std::vector<World> worlds;
    std::set<std::vector<int>> seen{labels_};
    std::set<std::pair<double, std::vector<int>>> frontier{{-score(), labels_}};
    while (!frontier.empty()) {
      labels_ = std::move(frontier.extract(frontier.begin()).value().second);
      worlds.push_back({score(), labels_});
      if (worlds.size() == count) break;
      std::vector<std::tuple<double, int, int>> moves;
      for (int variable = 0; variable < graph_.variable_count(); ++variable) {
        weigh_labels(variable);
        for (int label = 0; label < std::ssize(merits_); ++label) {
          const double loss = merits_[labels_[variable]].score - merits_[label].score;
          if (label != labels_[variable] && merits_[label].broken == 0) moves.emplace_back(loss, variable, label);
        }
      }
      std::sort(moves.begin(), moves.end());
      for (const auto& [loss, variable, label] : moves) {
        const bool full = frontier.size() >= count - worlds.size();
        if (full && loss - worlds.back().score >= frontier.rbegin()->first) break;
        std::vector<int> neighbour = labels_;
        neighbour[variable] = label;
        if (!seen.insert(neighbour).second) continue;
        frontier.emplace(loss - worlds.back().score, std::move(neighbour));
        if (full) frontier.erase(std::prev(frontier.end()));
      }
    }
    std::stable_sort(worlds.begin(), worlds.end(), [](const World& a, const World& b) { return a.score > b.score; });
    return worlds;
  }

 private:
  struct Stored {
    size_t offset;
    bool is_potts;
  };

  /// 0 while one of its variables has no label.
  [[nodiscard]] double factor_score(int factor) const {
    const std::span<const int> scope = graph_.scopes[factor];
    size_t entry = 0;
    for (const int variable : scope) {
      if (labels_[variable] == unknown) return 0;
      entry = entry * graph_.cardinality(variable) + labels_[variable];
    }
    if (stored_[factor].is_potts) entry = labels_[scope[0]] == labels_[scope[1]] ? 0 : 1;
    return scores_[stored_[factor].offset + entry];
  }

  [[nodiscard]] double score() const {
    double total = 0;
    for (int variable = 0; variable < graph_.variable_count(); ++variable)
      total += graph_.of(variable, fields_)[labels_[variable]];
    for (int factor = 0; factor < graph_.factor_count(); ++factor) total += factor_score(factor);
    return total;
  }

  void weigh_labels(int variable) {
    const int current = labels_[variable];
    merits_.assign(graph_.cardinality(variable), {});
    for (int label = 0; label < std::ssize(merits_); ++label) {
      labels_[variable] = label;
      if (graph_.of(variable, fields_)[label] == impossible) merits_[label].broken = graph_.factor_count() + 1;
      merits_[label].add(graph_.of(variable, fields_)[label]);
      for (const int factor : incidence_[variable]) merits_[label].add(factor_score(factor));
    }
    labels_[variable] = current;
  }

  [[nodiscard]] int best_label(int preferred) const {
    int best = preferred;
    for (int label = 0; label < std::ssize(merits_); ++label) best = merits_[label].beats(merits_[best]) ? label : best;
    return best;
  }

  const Subgraph& graph_;
  std::span<const double> fields_;
  Lists<int> incidence_;
  std::vector<Stored> stored_;
  std::vector<double> scores_;
  std::vector<int> labels_;
  std::vector<Merit> merits_;
};

}  // namespace

std::vector<World> search_worlds(const Subgraph& graph, const Tables& tables, std::span<const double> fields,
                                 std::span<const double> log_beliefs, int count, std::uint64_t seed) {
  LocalSearch search(graph, tables, fields);
  search.decode(log_beliefs);
  search.climb();
  if (!search.repair(seed)) return {};
  search.climb();
  return search.enumerate(count);
}

}  // namespace rsmap
