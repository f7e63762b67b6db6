#include <doctest/doctest.h>
#include <fmt/core.h>

#include <cmath>
#include <numbers>
#include <random>
#include <rsmap/rsmap.hpp>

#include "support/networks.hpp"

namespace rsmap::test {
namespace {

using Matrix = std::vector<std::vector<double>>;

/// Of the last of jointly Gaussian values with mean 0, given the others, by conditioning on one at a time.
double conditional_loglik(Matrix covariance, std::vector<double> values) {
  const size_t last = values.size() - 1;
  for (size_t given = 0; given < last; ++given) {
    for (size_t row = given + 1; row <= last; ++row) {
      const double gain = covariance[row][given] / covariance[given][given];
      values[row] -= gain * values[given];
      for (size_t column = given; column <= last; ++column) covariance[row][column] -= gain * covariance[given][column];
    }
  }
  const double variance = covariance[last][last];
  return -(values[last] * values[last] / variance + std::log(2 * std::numbers::pi * variance)) / 2;
}

}  // namespace

TEST_CASE("an adapted Gaussian predicts each value as the joint Gaussian of the others does") {
  struct Row {
    double value;
    int group;
    double weight;
  };
  std::mt19937 random(1);
  std::uniform_real_distribution<double> uniform(0.1, 2);
  for (int trial = 0; trial < 20; ++trial) {
    const double map_sd = trial % 4 == 0 ? 0 : uniform(random);
    const double group_sd = trial % 3 == 0 ? 0 : uniform(random);
    const double sd = uniform(random);
    Database database(":memory:");
    database.execute("CREATE TABLE t (value, g, weight)");
    std::vector<Row> rows(1 + trial % 9);
    for (Row& row : rows) {
      row = {4 + uniform(random), static_cast<int>(random() % 3), uniform(random)};
      database.execute(fmt::format("INSERT INTO t VALUES ({}, {}, {})", row.value, row.group, row.weight));
    }
    database.execute(fmt::format(
        "CREATE TABLE adapted AS SELECT gaussian_adapt(json_object('mean', 5, 'map_sd', {}, 'group_sd', {}, 'sd', {}), "
        "value, g, weight) AS model FROM t",
        map_sd, group_sd, sd));

    // A weight divides the variance of a row's noise.
    const size_t last = rows.size() - 1;
    Matrix covariance(rows.size());
    std::vector<double> values;
    for (size_t i = 0; i <= last; ++i) {
      values.push_back(rows[i].value - 5);
      for (const Row& other : rows)
        covariance[i].push_back(map_sd * map_sd + (other.group == rows[i].group ? group_sd * group_sd : 0));
      covariance[i][i] += sd * sd / (i == last ? 1 : rows[i].weight);
    }
    CHECK(number(database, "SELECT gaussian_loglik(model, value, g, weight) FROM t, adapted ORDER BY t.rowid DESC") ==
          doctest::Approx(conditional_loglik(covariance, values)).epsilon(1e-9));
  }
}

TEST_CASE("gaussian_fit recovers the variances from maps and groups of unequal sizes") {
  std::mt19937 random(2);
  std::normal_distribution<double> normal;
  Database database(":memory:");
  database.execute("CREATE TABLE t (value, m, g)");
  Statement insert = database.prepare("INSERT INTO t VALUES (?, ?, ?)");
  for (int map = 0; map < 4000; ++map) {
    const double of_map = 7 + normal(random);
    for (int group = 0; group <= map % 4; ++group) {
      const double of_group = of_map + 2 * normal(random);
      for (int row = 0; row <= group * group; ++row) insert.with(of_group + 1.5 * normal(random), map, group).finish();
    }
  }
  database.execute("CREATE TABLE fit AS SELECT gaussian_fit(value, m, g) AS model FROM t");
  CHECK(std::abs(number(database, "SELECT model ->> 'mean' FROM fit") - 7) < 0.1);
  CHECK(std::abs(number(database, "SELECT model ->> 'map_sd' FROM fit") - 1) < 0.15);
  CHECK(std::abs(number(database, "SELECT model ->> 'group_sd' FROM fit") - 2) < 0.1);
  CHECK(std::abs(number(database, "SELECT model ->> 'sd' FROM fit") - 1.5) < 0.03);
}

TEST_CASE("dirichlet_fit maximises the likelihood of the maps' counts") {
  const Matrix counts{{9, 1, 0}, {2, 6, 1}, {14, 0, 3}, {1, 1, 0}, {5, 2, 8}};
  Database database(":memory:");
  database.execute("CREATE TABLE t (value, m)");
  for (size_t map = 0; map < counts.size(); ++map) {
    for (int value = 0; value < 3; ++value) {
      for (int row = 0; row < counts[map][value]; ++row)
        database.execute(fmt::format("INSERT INTO t VALUES ({}, {})", value, map));
    }
  }
  const auto loglik = [&](const std::vector<double>& alpha) {
    const double total = alpha[0] + alpha[1] + alpha[2];
    double sum = 0;
    for (const std::vector<double>& map : counts) {
      sum += std::lgamma(total) - std::lgamma(total + map[0] + map[1] + map[2]);
      for (int value = 0; value < 3; ++value) sum += std::lgamma(alpha[value] + map[value]) - std::lgamma(alpha[value]);
    }
    return sum;
  };
  std::vector<double> fitted(3);
  for (int value = 0; value < 3; ++value)
    fitted[value] = number(database, fmt::format("SELECT dirichlet_fit(value, m) ->> '$.alpha.{}' FROM t", value));
  for (int value = 0; value < 3; ++value) {
    for (const double factor : {0.9999, 1.0001}) {
      std::vector<double> nudged = fitted;
      nudged[value] *= factor;
      CHECK(loglik(nudged) < loglik(fitted));
    }
  }
}

}  // namespace rsmap::test
