#include "network/sum_clique.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace rsmap {
namespace {

class SumScorer final : public Scorer {
 public:
  SumScorer(const SumClique& clique, Weights weights, std::span<const int> labels)
      : clique_(clique),
        weights_(weights),
        labels_(labels.begin(), labels.end()),
        outer_count_(clique.outer_cardinalities.size()) {
    labels_.push_back(0);  // for the step that is always taken
    find_combination();
    add_up();
  }

  void set(int position, int label) override {
    const int before = std::exchange(labels_[position], label);
    if (static_cast<size_t>(position) >= outer_count_) {
      const std::span<const int> steps = clique_.steps_under(combination_)[position - outer_count_];
      sum_ += steps[label] - steps[before];
      return;
    }
    find_combination();
    if (clique_.steps.size() > 1) add_up();
  }

  double score() override {
    double total = 0;
    entry().add_scores(weights_, {&total, 1});
    return total;
  }

  void add_features(double share, std::span<double> totals) override {
    entry().add_expected_features({&share, 1}, totals);
  }

 private:
  void find_combination() {
    combination_ = 0;
    for (size_t i = 0; i < outer_count_; ++i) combination_ = combination_ * clique_.outer_cardinalities[i] + labels_[i];
  }

  void add_up() {
    sum_ = 0;
    for (size_t i = outer_count_; i < labels_.size(); ++i)
      sum_ += clique_.steps_under(combination_)[i - outer_count_][labels_[i]];
  }

  [[nodiscard]] PotentialView entry() const {
    return {*clique_.cliques, clique_.potential, one_entry_,
            static_cast<std::uint32_t>(combination_ * clique_.range + sum_)};
  }

  const SumClique& clique_;
  Weights weights_;
  std::vector<int> labels_;
  size_t outer_count_;
  size_t combination_ = 0;
  int sum_ = 0;
  Projection one_entry_{std::array{1}, std::array{-1}};
};

}  // namespace

std::unique_ptr<Scorer> SumClique::scorer(Weights weights, std::span<const int> labels, Reduction /*reduction*/) const {
  return std::make_unique<SumScorer>(*this, weights, labels);
}

std::vector<bool> reachable_sums(const Lists<int>& steps, size_t range) {
  constexpr size_t word_bits = 64;
  // Steps no longer than the run of sums so far only lengthen that run, which settles a count at once.
  size_t low = 0;
  size_t length = 1;
  std::vector<size_t> others;
  for (size_t list = 0; list < steps.size(); ++list) {
    if (steps[list].empty()) return std::vector<bool>(range);
    const auto [least, most] = std::minmax_element(steps[list].begin(), steps[list].end());
    if (static_cast<size_t>(*most - *least) > length) {
      others.push_back(list);
      continue;
    }
    low += *least;
    length += *most - *least;
  }
  std::vector<std::uint64_t> bits(range / word_bits + 2);
  for (size_t sum = low; sum < low + length; ++sum) bits[sum / word_bits] |= std::uint64_t{1} << (sum % word_bits);
  for (const size_t list : others) {
    std::vector<std::uint64_t> moved(bits.size());
    for (const size_t step : steps[list]) {
      for (size_t word = 0; word + step / word_bits + 1 < bits.size(); ++word) {
        moved[word + step / word_bits] |= bits[word] << (step % word_bits);
        moved[word + step / word_bits + 1] |= bits[word] >> 1U >> (word_bits - 1 - step % word_bits);
      }
    }
    bits = std::move(moved);
  }
  std::vector<bool> reachable(range);
  for (size_t sum = 0; sum < range; ++sum) reachable[sum] = ((bits[sum / word_bits] >> (sum % word_bits)) & 1U) != 0;
  return reachable;
}

}  // namespace rsmap
