#include "backends/continuous/draws.hpp"
#include "learn/partition_function.hpp"
#include "sample_model.hpp"

namespace rsmap::test {
namespace {

using continuous::Draws;

/// A chain of widths, each measured by something that may be an outlier. The scores have three learned weights.
SampleModel outlier_chain(int size, std::string_view backend = "") {
  SampleModel sample(size, size);
  sample.weights = {1, 1, 1};
  sample.network.weight_count = sample.weights.size();
  Draws draws(6);
  for (int i = 0; i < size; ++i) {
    const double measured = i % 4 == 2 ? 1.5 + draws.uniform() : 0.3 * draws.normal();
    sample.add(
        [&](CliqueText& text) {
          const Term x = text.real(i);
          return text.by_label(i, {0, 1}).choose(text.weight(0) * x.near(measured, 0.4),
                                                 x.near(0, 2) - text.weight(1) * 2);
        },
        backend);
    if (i > 0)
      sample.add([&](CliqueText& text) { return text.weight(2) * (text.real(i) - text.real(i - 1)).near(0, 0.4); });
  }
  return sample;
}

/// The answer by brute force, with each combination of labels given as evidence.
struct Enumerated {
  explicit Enumerated(SampleModel sample)
      : chances(sample.evidence.size()), means(sample.real_evidence.size()), sds(means) {
    double total = 0;
    for (unsigned bits = 0; bits < 1U << chances.size(); ++bits) {
      for (size_t i = 0; i < chances.size(); ++i) sample.evidence[i] = static_cast<int>((bits >> i) & 1U);
      const SampleModel::Result result = sample.solve();
      const double weight = std::exp(result.log_z());
      total += weight;
      for (size_t i = 0; i < chances.size(); ++i) chances[i] += weight * sample.evidence[i];
      for (size_t i = 0; i < means.size(); ++i) {
        means[i] += weight * result.reals.mean[i];
        sds[i] += weight * (std::pow(result.reals.mean[i], 2) + std::pow(result.reals.sd[i], 2));
      }
      best_scores.push_back(sample.solve({Question::Kind::best_worlds}).solution.worlds[0].score);
    }
    log_z = std::log(total);
    for (double& chance : chances) chance /= total;
    for (size_t i = 0; i < means.size(); ++i) {
      means[i] /= total;
      sds[i] = std::sqrt(sds[i] / total - means[i] * means[i]);
    }
    std::sort(best_scores.rbegin(), best_scores.rend());
  }

  void check(const SampleModel::Result& result, double tolerance) const {
    for (size_t i = 0; i < chances.size(); ++i)
      CHECK(result.chance(static_cast<int>(i)) == within(chances[i], tolerance));
    for (size_t i = 0; i < means.size(); ++i) {
      CHECK(result.reals.mean[i] == within(means[i], tolerance));
      CHECK(result.reals.sd[i] == within(sds[i], tolerance));
    }
  }

  std::vector<double> chances;
  std::vector<double> means;
  std::vector<double> sds;
  std::vector<double> best_scores;
  double log_z;
};

/// Leaves no allowance for enumeration.
SampleModel hurried(SampleModel sample) {
  sample.options.exact_allowance = 0;
  return sample;
}

/// Compares the gradient that learning is given with differences of the exact log Z.
void check_gradient(const SampleModel& sample, SampleModel exact, double tolerance) {
  constexpr double step = 1e-5;
  const LargeCliques cliques = group_real_cliques(sample.network, sample.real_evidence, sample.options);
  std::vector<double> gradient(sample.weights.size());
  double log_z = 0;
  if (std::count(sample.evidence.begin(), sample.evidence.end(), unknown) > 0) {
    log_z = PartitionFunction(sample.network, {.evidence = sample.evidence, .more = cliques}, sample.options)
                .evaluate(sample.weights, 1, gradient)
                .value;
  } else {
    const std::unique_ptr<Scorer> scorer = cliques.at(0)->scorer(sample.weights, sample.evidence, Reduction::sum);
    log_z = scorer->score();
    scorer->add_features(1, gradient);
  }
  CHECK(log_z == within(exact.solve().log_z(), tolerance));
  for (size_t i = 0; i < gradient.size(); ++i) {
    exact.weights[i] += step;
    const double above = exact.solve().log_z();
    exact.weights[i] -= 2 * step;
    CHECK(gradient[i] == within((above - exact.solve().log_z()) / (2 * step), tolerance));
    exact.weights[i] += step;
  }
}

}  // namespace

TEST_CASE("each way of meeting labels agrees with enumeration") {
  const SampleModel sample = outlier_chain(8);
  const Enumerated truth(sample);
  const auto check = [&](const SampleModel& variant, double tolerance, Status worst) {
    const SampleModel::Result result = variant.solve();
    truth.check(result, tolerance);
    CHECK(result.log_z() == within(truth.log_z, 2 * tolerance));
    CHECK(result.solution.outcome.status <= worst);
    const Solution best = variant.solve({Question::Kind::best_worlds}).solution;
    CHECK(best.worlds[0].score == within(truth.best_scores[0], 1e-6));
  };
  SUBCASE("a mixture") { check(sample, 1e-8, Status::exact); }
  SUBCASE("moment matching") { check(hurried(sample), 0.06, Status::converged); }
  SUBCASE("particles") { check(hurried(outlier_chain(8, "particles")), 0.01, Status::sampled); }
}

TEST_CASE("the best worlds of a mixture are ranked by their peaks") {
  const SampleModel sample = outlier_chain(4);
  const Enumerated truth(sample);
  const SampleModel::Result result = sample.solve({Question::Kind::best_worlds, 5});
  REQUIRE(result.solution.worlds.size() == 5);
  for (size_t rank = 0; rank < 5; ++rank) {
    CHECK(result.solution.worlds[rank].score == within(truth.best_scores[rank], 1e-9));
    SampleModel given = sample;
    given.evidence = result.solution.worlds[rank].labels;
    given.real_evidence = result.reals.worlds[rank];
    CHECK(given.solve().log_z() == within(truth.best_scores[rank], 1e-9));
  }
}

TEST_CASE("a clique with too many labels for moment matching is sampled") {
  constexpr int size = 11;
  SampleModel sample(1, size);
  sample.add([](CliqueText& text) {
    Term sum = text.real(0);
    for (int i = 0; i < size; ++i) sum = sum + text.by_label(i, {0, 0.1 * (i + 1)});
    return sum.near(2, 0.5) + text.real(0).near(0, 1);
  });
  const Enumerated truth(sample);
  sample.options.exact_allowance = 4e6;
  truth.check(sample.solve(), 0.08);
}

TEST_CASE("learning is given the gradient of log Z") {
  SampleModel sample = outlier_chain(6);
  SUBCASE("a mixture") { check_gradient(sample, sample, 1e-6); }
  SUBCASE("moment matching") { check_gradient(hurried(sample), sample, 0.15); }
  SUBCASE("particles") { check_gradient(hurried(outlier_chain(6, "particles")), sample, 0.2); }
  SUBCASE("known labels") {
    sample.evidence = {1, 1, 0, 1, 0, 1};
    check_gradient(sample, sample, 1e-6);
  }
  SUBCASE("some known reals") {
    sample.real_evidence[1] = 0.2;
    sample.real_evidence[4] = 0.5;
    check_gradient(sample, sample, 1e-6);
  }
  SUBCASE("a wide aggregate") {
    SampleModel wide(120);
    wide.weights = {0.7};
    wide.network.weight_count = 1;
    for (int i = 0; i < 120; ++i) wide.add([&](CliqueText& text) { return text.real(i).near(std::sin(i), 1); });
    wide.add([](CliqueText& text) {
      Term sum = text.number(0);
      for (int i = 0; i < 120; ++i) sum = sum + text.real(i);
      return text.weight(0) * sum.near(20, 5);
    });
    check_gradient(wide, wide, 1e-6);
  }
}

}  // namespace rsmap::test
