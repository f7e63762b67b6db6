#pragma once

#include "backends/walk/assignment.hpp"
#include "support/random.hpp"

namespace rsmap {

/// A move between possible worlds that no single change could make. It changes one label, and then for as long as some
/// factor is broken, another variable of that factor, none twice. Such moves connect all possible worlds.
class RepairMove {
 public:
  /// The assignment must outlive it, and break nothing whenever a move begins.
  explicit RepairMove(Assignment& state);

  /// Draws a floor under each sliced factor's score, as MC-SAT does. Until the next call, sample() takes such a factor
  /// for a constraint, which is broken below its floor and otherwise scores nothing. Scores count `coldness` times.
  void slice(Random& random, double coldness);
  /// One step of Metropolis-Hastings, which leaves the distribution exactly as it is.
  void sample(int variable, Random& random);

  /// Always makes the most promising repair. Returns the score gained, or undoes everything and returns nothing.
  std::optional<double> force(int variable, int label);
  /// Takes back a force() that succeeded.
  void undo();

 private:
  struct Change {
    int variable;
    int label;
  };
  struct Option {
    Change change;
    double gain;
    /// Whether it is enough for the factor in hand.
    bool mends;
  };
  static constexpr int unlocked = -1;

  [[nodiscard]] bool is_broken(int factor) const;
  [[nodiscard]] bool breaks(int factor, double score) const;
  std::span<const Merit> weigh(int variable);
  void begin();
  void change(Change change);
  std::optional<int> next_broken();
  std::span<const double> list_options(int factor);
  template <class Choose>
  std::optional<double> walk(Change first, double gain, const Choose& choose);
  [[nodiscard]] double log_share_of_path() const;
  std::optional<double> walk_back(Random& random);

  Assignment& state_;
  const LocalModel& model_;
  std::vector<double> floors_;
  bool uses_floors_ = false;
  double coldness_ = 1;

  /// The changes of the walk in hand, each with the label that it replaced, which is also in `former_label_`.
  std::vector<Change> path_;
  std::vector<int> former_label_;
  std::vector<int> suspects_;
  /// Every step's options and their probabilities, and where each step's start.
  std::vector<Option> options_;
  std::vector<double> weights_;
  std::vector<size_t> first_option_;
  /// While walking back: the labels to return to, and those to go to if the move is accepted.
  std::vector<int> wanted_label_;
  std::vector<Change> proposal_;
  std::vector<double> consistent_;
};

}  // namespace rsmap
