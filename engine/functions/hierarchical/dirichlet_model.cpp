#include "functions/hierarchical/dirichlet_model.hpp"

namespace rsmap {
namespace {

constexpr double least_alpha = 1e-300;

double number_or(const NumberByName& numbers, const std::string& name, double otherwise) {
  const auto found = numbers.find(name);
  return found == numbers.end() ? otherwise : found->second;
}

}  // namespace

DirichletModel::DirichletModel(NumberByName alpha, double unseen) : alpha_(std::move(alpha)), unseen_(unseen) {
  see({});
}

DirichletModel::DirichletModel(const ModelText& text)
    : alpha_(text.numbers("alpha", least_alpha)), unseen_(text.number("unseen", least_alpha)) {
  see(text.numbers("seen_count", 0));
}

std::string DirichletModel::json() const {
  Names members{json_member("alpha", alpha_), json_member("unseen", unseen_)};
  if (!seen_.empty()) members.push_back(json_member("seen_count", seen_));
  return "{" + join(members) + "}";
}

void DirichletModel::see(NumberByName counts) {
  seen_ = std::move(counts);
  total_ = unseen_;
  for (const auto& entry : alpha_) total_ += entry.second;
  for (const auto& entry : seen_) total_ += entry.second;
}

double DirichletModel::log_share(const std::string& value, double left_out) const {
  const double seen = number_or(seen_, value, 0);
  left_out = std::min(left_out, seen);
  return std::log((number_or(alpha_, value, unseen_) + (seen - left_out)) / (total_ - left_out));
}

double DirichletModel::loglik(const Row& row) const {
  return log_share(row.value, row.membership.count(log_share(row.value, 0)));
}

void DirichletModel::adapt(std::span<const Row> rows) {
  constexpr int most_rounds = 500;
  see({});
  double moved = HUGE_VAL;
  for (int round = 0; round < most_rounds && moved > 1e-12 * total_; ++round) {
    NumberByName counts;
    for (const Row& row : rows) counts[row.value] += row.membership.count(log_share(row.value, 0));
    moved = 0;
    for (const auto& [value, count] : counts) moved = std::max(moved, std::abs(count - number_or(seen_, value, 0)));
    see(std::move(counts));
  }
}

}  // namespace rsmap
