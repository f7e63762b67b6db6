#include "spn/mixture.hpp"

#include <bit>
#include <utility>

#include "support/hash.hpp"

namespace rsmap::spn {
namespace {

/// A change of one label touches one piece in each decomposition.
class MixtureScorer final : public Scorer {
 public:
  MixtureScorer(const Mixture& mixture, std::span<const int> labels)
      : labels_(labels.begin(), labels.end()), totals_(mixture.decompositions.size()) {
    state_at_.resize(labels.size() * totals_.size());
    for (size_t number = 0; number < totals_.size(); ++number) {
      for (const Piece& piece : mixture.decompositions[number]) {
        for (const int position : piece.positions) state_at_[position * totals_.size() + number] = states_.size();
        stale_.push_back(states_.size());
        states_.push_back({&piece, number});
      }
    }
    constexpr size_t remembered_per_piece = 64;
    constexpr size_t most_remembered = 1U << 14U;
    recent_.resize(std::min(most_remembered, std::bit_ceil(remembered_per_piece * states_.size())));
  }

  void set(int position, int label) override {
    if (std::exchange(labels_[position], label) == label) return;
    for (const size_t index : std::span(state_at_).subspan(position * totals_.size(), totals_.size())) {
      if (!std::exchange(states_[index].is_stale, true)) stale_.push_back(index);
    }
  }

  double score() override {
    for (const size_t index : stale_) {
      State& state = states_[index];
      const double score = score_of(*state.piece);
      totals_[state.decomposition] += score - std::exchange(state.score, score);
      state.is_stale = false;
    }
    stale_.clear();
    return log_sum(totals_) - std::log(totals_.size());
  }

  void add_features(double /*share*/, std::span<double> /*totals*/) override {}

 private:
  struct State {
    const Piece* piece;
    size_t decomposition;
    double score = 0;
    bool is_stale = true;
  };

  /// Samplers and searches ask for the same few combinations again and again.
  double score_of(const Piece& piece) {
    auto hash = mix_hash(0, reinterpret_cast<std::uintptr_t>(piece.circuit.get()));
    for (const int position : piece.positions) hash = mix_hash(hash, labels_[position]);
    auto& [known_hash, score] = recent_[hash & (recent_.size() - 1)];
    if (std::exchange(known_hash, hash) == hash) return score;
    row_.clear();
    for (const int position : piece.positions) row_.push_back(labels_[position]);
    return score = passes_.up(*piece.circuit, row_);
  }

  std::vector<int> labels_;
  /// For each decomposition.
  std::vector<double> totals_;
  std::vector<State> states_;
  /// For each position and decomposition.
  std::vector<size_t> state_at_;
  std::vector<size_t> stale_;
  std::vector<int> row_;
  Passes passes_;
  /// Scores by a hash of the circuit and its labels. The size is a power of two.
  std::vector<std::pair<std::uint64_t, double>> recent_;
};

}  // namespace

std::unique_ptr<Scorer> Mixture::scorer(Weights /*weights*/, std::span<const int> labels,
                                        Reduction /*reduction*/) const {
  return std::make_unique<MixtureScorer>(*this, labels);
}

}  // namespace rsmap::spn
