// The message is log A - log B, where A is the sum of a(y) = q(y) exp(score(label, y)) over the neighbours' labels y,
// and B the same for the other label. With the logarithmic mean L(a, b) = (a - b) / (log a - log b),
//
//   log A - log B = sum over y of L(a(y), b(y)) / L(A, B) * (score(label, y) - score(versus, y)).
//
// That is linear in the scores, so it splits exactly by clique and feature. Where y is possible under one label alone,
// its term is (a(y) - b(y)) / L(A, B), and goes to the cliques that forbid the other.
#include "why/shares.hpp"

#include <array>

#include "support/log_math.hpp"
#include "why/clique_scorer.hpp"

namespace rsmap {
namespace {

/// log L(exp x, exp y)
double log_of_mean(double x, double y) {
  const double gap = std::abs(x - y);
  return std::max(x, y) + (gap == 0 ? 0 : std::log(-std::expm1(-gap) / gap));
}

class Sharing {
 public:
  Sharing(const RecalledNetwork& whole, Weights weights, const Knowledge& knowledge, const Influence& influence,
          const CellBeliefs& cavity, const Contest& contest)
      : whole_(whole), weights_(weights), knowledge_(knowledge), influence_(influence), contest_(contest) {
    for (const int neighbour : influence.neighbours) {
      std::vector<double> longer;
      for (const double before : prior_) {
        for (const double probability : cavity.at(neighbour)) longer.push_back(before + std::log(probability));
      }
      prior_ = std::move(longer);
    }
    for (const int side : sides) {
      terms_[side] = prior_;
      forbidders_[side].resize(prior_.size());
    }
    for (const int clique : influence.cliques) {
      for_each_case(clique, [&](Scorer& scorer, int side, size_t y) {
        const double score = scorer.score();
        terms_[side][y] += score;
        forbidders_[side][y] += score == impossible ? 1 : 0;
      });
    }
    for (const int side : sides) totals_[side] = log_sum(terms_[side]);
  }

  std::vector<LogOddsShare> run() {
    for (const int clique : influence_.cliques) {
      if (totals_[0] == impossible || totals_[1] == impossible) {
        blame(clique);
      } else {
        share(clique);
      }
    }
    return std::move(shares_);
  }

 private:
  /// The label, and the other one.
  static constexpr std::array sides{0, 1};
  static double sign(int side) { return side == 0 ? 1 : -1; }

  /// Calls visit(scorer, side, y) for each y that the neighbours allow, with the scorer set accordingly.
  template <class Visit>
  void for_each_case(int clique, const Visit& visit) const {
    const std::unique_ptr<Scorer> scorer = clique_scorer(whole_, weights_, knowledge_, clique);
    const std::span<const int> cells = whole_.index().cells_of[clique];
    const auto position_of = [&](int cell) {
      return static_cast<int>(std::find(cells.begin(), cells.end(), cell) - cells.begin());
    };
    std::vector<int> positions;
    for (const int neighbour : influence_.neighbours) positions.push_back(position_of(neighbour));
    for (const int side : sides) {
      scorer->set(position_of(contest_.cell), side == 0 ? contest_.label : contest_.versus);
      for (size_t y = 0; y < prior_.size(); ++y) {
        if (prior_[y] == impossible) continue;
        for (size_t i = positions.size(), rest = y; i-- > 0;) {
          const int cardinality = whole_.network().cardinality[influence_.neighbours[i]];
          if (positions[i] < std::ssize(cells)) scorer->set(positions[i], static_cast<int>(rest % cardinality));
          rest /= cardinality;
        }
        visit(*scorer, side, y);
      }
    }
  }

  /// One label is impossible whatever the neighbours do, so only the cliques that forbid it matter.
  void blame(int clique) {
    const int lost = totals_[1] == impossible ? 1 : 0;
    bool forbids = false;
    for_each_case(clique, [&](Scorer& scorer, int side, size_t y) {
      forbids = forbids || (side == lost && terms_[1 - lost][y] != impossible && scorer.score() == impossible);
    });
    if (forbids)
      shares_.push_back({clique, LogOddsShare::whole_clique, sign(lost) * impossible, sign(lost) * impossible});
  }

  void share(int clique) {
    const Cliques& cliques = whole_.network().templates[whole_.index().entries[clique].in_template];
    const double scale = log_of_mean(totals_[0], totals_[1]);
    const size_t weight_count = cliques.learned() ? cliques.weight_index(cliques.features.size(), 0) : 0;
    std::vector<double> differences(weight_count);
    std::vector<double> values(weight_count);
    double unsplit = 0;
    for_each_case(clique, [&](Scorer& scorer, int side, size_t y) {
      const double own = terms_[side][y];
      const double other = terms_[1 - side][y];
      if (own == impossible) {
        if (scorer.score() == impossible) unsplit -= sign(side) * std::exp(other - scale) / forbidders_[side][y];
        return;
      }
      const double weight = other == impossible ? 0 : sign(side) * std::exp(log_of_mean(own, other) - scale);
      if (!cliques.learned()) return void(unsplit += weight * scorer.score());
      scorer.add_features(weight, differences);
      if (side == 0) scorer.add_features(std::exp(own - totals_[0]), values);
    });
    if (cliques.learned()) return add_features(clique, differences, values);
    shares_.push_back({clique, LogOddsShare::whole_clique, unsplit, unsplit});
  }

  /// Both arrays have a place for each weight.
  void add_features(int clique, const std::vector<double>& differences, const std::vector<double>& values) {
    const int in_template = whole_.index().entries[clique].in_template;
    const Cliques& cliques = whole_.network().templates[in_template];
    std::vector<LogOddsShare> parts;
    for (int feature = 0; feature < std::ssize(cliques.features); ++feature) {
      LogOddsShare& part = parts.emplace_back(LogOddsShare{clique, feature, 0, 0});
      const double typical = whole_.typical(in_template)[feature];
      const int missing = cliques.features[feature].missing;
      for (size_t row = 0; row < cliques.weight_rows; ++row) {
        const auto difference = [&](size_t of) { return differences[cliques.weight_index(of, row)]; };
        const double weight = weights_[cliques.weight_index(feature, row)];
        const double presence = difference(Cliques::bias) - (missing < 0 ? 0 : difference(missing));
        const double usual = std::isnan(typical) ? 0 : weight * typical * presence;
        part.contribution += weight * difference(feature);
        part.centred += weight * difference(feature) - usual;
        part.value += values[cliques.weight_index(feature, row)];
        parts[Cliques::bias].centred += usual;
      }
    }
    std::copy_if(parts.begin(), parts.end(), std::back_inserter(shares_),
                 [](const LogOddsShare& part) { return part.contribution != 0 || part.centred != 0; });
  }

  const RecalledNetwork& whole_;
  Weights weights_;
  const Knowledge& knowledge_;
  const Influence& influence_;
  const Contest& contest_;
  /// log q(y), with the last neighbour changing fastest.
  std::vector<double> prior_{0};
  /// log a(y) and log b(y); how many cliques make each impossible; log A and log B.
  std::array<std::vector<double>, 2> terms_;
  std::array<std::vector<int>, 2> forbidders_;
  std::array<double, 2> totals_{};
  std::vector<LogOddsShare> shares_;
};

}  // namespace

std::vector<LogOddsShare> share_out(const RecalledNetwork& whole, Weights weights, const Knowledge& knowledge,
                                    const Influence& influence, const CellBeliefs& cavity, const Contest& contest) {
  return Sharing(whole, weights, knowledge, influence, cavity, contest).run();
}

}  // namespace rsmap
