#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "functions/arguments.hpp"
#include "functions/result.hpp"
#include "functions/spatiograms/spatiogram.hpp"
#include "functions/spatiograms/sql_functions.hpp"
#include "support/mistake.hpp"

namespace rsmap::spatiograms {
namespace {

Spatiogram spatiogram_in(sqlite3_value* value) { return Spatiogram(bytes_of(value)); }

std::map<std::int32_t, double> histogram_of(const std::vector<Gaussian>& gaussians) {
  std::map<std::int32_t, double> shares;
  for (const Gaussian& gaussian : gaussians) shares[gaussian.bin] += gaussian.weight;
  return shares;
}

double similarity_of(Arguments given) {
  const double angle = given.size() > 2 ? finite_argument(given[2], "the angle") : 0;
  return similarity(spatiogram_in(given[0]), spatiogram_in(given[1]), {}, angle);
}

Match match_in(Arguments given) {
  const Spatiogram a = spatiogram_in(given[0]);
  const Spatiogram b = spatiogram_in(given[1]);
  if (given.size() == 2) return best_match(a, b, common_centres(a, b));
  const double angle = finite_argument(given[2], "the angle");
  return {similarity(a, b, common_centres(a, b), angle), angle};
}

double match_of(Arguments given) { return match_in(given).similarity; }
double turn_of(Arguments given) { return match_in(given).angle; }

double histogram_similarity(Arguments given) {
  std::map<std::int32_t, double> others = histogram_of(spatiogram_in(given[1]).gaussians());
  double sum = 0;
  for (const auto& [bin, share] : histogram_of(spatiogram_in(given[0]).gaussians())) {
    sum += std::sqrt(share * others[bin]);
  }
  return std::min(sum, 1.0);
}

Blob moved(Arguments given) {
  std::vector<Gaussian> gaussians = spatiogram_in(given[0]).gaussians();
  const double angle = given.size() > 4 ? finite_argument(given[4], "the angle") : 0;
  for (Gaussian& gaussian : gaussians) {
    turn(gaussian, angle);
    for (size_t axis = 0; axis < 3; ++axis) gaussian.mean[axis] += finite_argument(given[axis + 1], "a shift");
  }
  return pack(std::move(gaussians));
}

Blob smoothed(Arguments given) {
  std::vector<Gaussian> gaussians = spatiogram_in(given[0]).gaussians();
  const double deviation = finite_argument(given[1], "the deviation");
  const double heaviest = std::ranges::max(gaussians, {}, &Gaussian::weight).weight;
  const double least = given.size() > 2 ? std::min(finite_argument(given[2], "the least weight"), heaviest) : 0;
  std::erase_if(gaussians, [&](const Gaussian& gaussian) { return gaussian.weight < least; });
  for (Gaussian& gaussian : gaussians) widen(gaussian, deviation * deviation);
  return pack(std::move(gaussians));
}

std::string json_of(Arguments given) {
  std::vector<std::string> rows;
  for (const Gaussian& gaussian : spatiogram_in(given[0]).gaussians()) {
    rows.push_back(fmt::format("[{},{:.5g},{:.5g},{:.6g}]", gaussian.bin, fmt::join(gaussian.mean, ","),
                               gaussian.weight, fmt::join(gaussian.covariance, ",")));
  }
  return fmt::format("[{}]", fmt::join(rows, ","));
}

template <auto function>
void call(sqlite3_context* context, int count, sqlite3_value** values) {
  const Arguments given(values, count);
  if (std::ranges::any_of(given, is_null)) return;
  reporting_errors(context, static_cast<const char*>(sqlite3_user_data(context)),
                   [&] { set_result(context, function(given)); });
}

template <auto function>
void define(const Connection& connection, const char* name, std::initializer_list<int> argument_counts) {
  for (const int count : argument_counts) {
    sqlite3_create_function(connection.handle(), name, count, SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS,
                            const_cast<char*>(name), call<function>, nullptr, nullptr);
  }
}

}  // namespace

void register_scalars(const Connection& connection) {
  define<similarity_of>(connection, "spatiogram_similarity", {2, 3});
  define<match_of>(connection, "spatiogram_match", {2, 3});
  define<turn_of>(connection, "spatiogram_turn", {2});
  define<histogram_similarity>(connection, "histogram_similarity", {2});
  define<moved>(connection, "spatiogram_move", {4, 5});
  define<smoothed>(connection, "spatiogram_smooth", {2, 3});
  define<json_of>(connection, "spatiogram_json", {1});
}

}  // namespace rsmap::spatiograms
