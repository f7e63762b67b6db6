#include "backends/continuous/real_model.hpp"

#include "backends/continuous/real_failure.hpp"
#include "support/disjoint_sets.hpp"

namespace rsmap::continuous {
namespace {

constexpr const char* divergence = "the integral over it diverges: nothing anchors it";

/// The position of `item` in `items`, which gain it if it is new.
int number(int item, std::vector<int>& items) {
  // Stale entries do no harm, so this never needs clearing.
  thread_local std::vector<size_t> position_of;
  if (position_of.size() <= static_cast<size_t>(item)) position_of.resize(2 * item + 1);
  size_t& position = position_of[item];
  if (position >= items.size() || items[position] != item) {
    position = items.size();
    items.push_back(item);
  }
  return static_cast<int>(position);
}

}  // namespace

RealModel::RealModel(const Network& network, RealEvidence evidence, SolveOptions options)
    : network(network), evidence(std::move(evidence)), options(std::move(options)) {
  const RealNetwork& real = network.real;
  TextMap<int> ids;
  Lists<int> places;
  std::vector<int> shape;
  std::vector<int> unknowns;
  for (size_t clique = 0; clique < real.size(); ++clique) {
    shape.clear();
    unknowns.clear();
    for (const int variable : real.reals[clique])
      shape.push_back(is_unknown(variable) ? number(variable, unknowns) : Kernel::known);
    shape.insert(shape.end(),
                 {real.template_of[clique], real.program_of[clique], static_cast<int>(real.discretes[clique].size())});
    const std::span<const int> key(shape);
    auto found = ids.find(bytes_of(key));
    if (found == ids.end()) {
      found = ids.emplace(bytes_of(key), places.size()).first;
      places.add(key.first(real.reals[clique].size()));
    }
    kernel_of.push_back(found->second);
  }
  const auto cliques = Lists<int>::grouped(places.size(), [&](const auto& add) {
    for (int clique = 0; clique < std::ssize(kernel_of); ++clique) add(kernel_of[clique], clique);
  });
  for (size_t kernel = 0; kernel < places.size(); ++kernel) {
    this->options.control.proceed();
    kernels_.emplace_back(network, cliques[kernel], places[kernel]);
  }
}

void RealModel::check_memory(double bytes, int real) const {
  constexpr double mebibyte = 1U << 20U;
  if (bytes <= options.memory_bytes) return;
  throw RealFailure(
      fmt::format("its group of REAL variables needs at least {:.0f} MiB, and the memory budget is {:.0f} MiB",
                  std::ceil(bytes / mebibyte), options.memory_bytes / mebibyte),
      real, -1);
}

Group::Group(const RealModel& model, std::vector<int> members) : model(model), cliques(std::move(members)) {
  const auto by_kernel = [&](int a, int b) { return model.kernel_of[a] < model.kernel_of[b]; };
  if (!std::is_sorted(cliques.begin(), cliques.end(), by_kernel))
    std::stable_sort(cliques.begin(), cliques.end(), by_kernel);
  const RealNetwork& real = model.network.real;
  for (const int clique : cliques) {
    const Kernel& kernel = model.kernel(clique);
    for (const int position : kernel.unknown_positions) reals_of.push(number(real.reals[clique][position], reals));
    reals_of.close();
    quadratic = quadratic && kernel.quadratic;
  }
  for (const int clique : cliques) {
    for (const int variable : real.discretes[clique]) discretes_of.push(number(variable, discretes));
    discretes_of.close();
  }
}

Lists<int> Group::incidence() const {
  return Lists<int>::grouped(size(), [&](const auto& add) {
    for (int member = 0; member < member_count(); ++member) {
      for (const int real : reals_of[member]) add(real, member);
    }
  });
}

double Group::step_count() const {
  size_t count = 0;
  for (int member = 0; member < member_count(); ++member) count += kernel(member).score.steps.size();
  return static_cast<double>(count);
}

std::vector<double> Group::start() const {
  std::vector<double> point(size());
  for (int real = 0; real < size(); ++real) point[real] = has_start(real) ? model.network.real.start[reals[real]] : 0;
  return point;
}

int Group::option(const std::string& name, int least, int otherwise) const {
  constexpr int most = 1 << 24;
  int largest = 0;
  for (int member = 0; member < member_count(); ++member) {
    const Cliques& owner = kernel(member).owner;
    const auto given = owner.backend.options.find(name);
    if (given == owner.backend.options.end()) continue;
    if (given->second < least || given->second > most || given->second != std::floor(given->second))
      fail("option {} of template {} must be a whole number from {} to {}", name, owner.name, least, most);
    largest = std::max(largest, static_cast<int>(given->second));
  }
  return largest > 0 ? largest : otherwise;
}

std::uint64_t Group::seed() const { return mix_hash(mix_hash(1, model.options.seed), cliques[0]); }

void Group::diverges(int real) const { throw RealFailure(divergence, reals[real], -1); }

Lists<int> connected_cliques(const RealModel& model) {
  const RealNetwork& real = model.network.real;
  const int count = static_cast<int>(real.size());
  DisjointSets sets(count);
  std::vector<int> first_clique(model.evidence.size(), -1);
  for (int clique = 0; clique < count; ++clique) {
    for (const int variable : real.reals[clique]) {
      if (!model.is_unknown(variable)) continue;
      if (first_clique[variable] < 0) first_clique[variable] = clique;
      sets.unite(first_clique[variable], clique);
    }
  }
  std::vector<int> group_of(count);
  int groups = 0;
  for (int clique = 0; clique < count; ++clique)
    group_of[clique] = sets.find(clique) == clique ? groups++ : group_of[sets.find(clique)];
  return Lists<int>::grouped(groups, [&](const auto& add) {
    for (int clique = 0; clique < count; ++clique) add(group_of[clique], clique);
  });
}

void check_all_are_used(const RealModel& model) {
  std::vector<bool> used(model.evidence.size());
  for (const int variable : model.network.real.reals.items()) used[variable] = true;
  for (int variable = 0; variable < std::ssize(used); ++variable) {
    if (!used[variable] && model.is_unknown(variable)) throw RealFailure(divergence, variable, -1);
  }
}

}  // namespace rsmap::continuous
