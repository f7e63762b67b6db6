#include "backends/continuous/particles/layout.hpp"

#include <map>
#include <set>

#include "support/disjoint_sets.hpp"

namespace rsmap::continuous {
namespace {

class Builder {
 public:
  Builder(Layout& layout, const Group& group) : layout_(layout), group_(group), sampled_(group.size()) {}

  void build(const std::vector<bool>& by_particles) {
    layout_.node_of_discrete.assign(group_.discretes.size(), Layout::none);
    for (size_t i = 0; i < layout_.free.size(); ++i) layout_.node_of_discrete[layout_.free[i]] = static_cast<int>(i);
    for (int member = 0; member < group_.member_count(); ++member) {
      if (by_particles[member]) sample_reals_of(member);
    }
    find_parts();
    find_blocks();
    count_particles();
    order(make_factors());
  }

 private:
  /// One member, or those of a Gaussian part, and the sampled reals that they join.
  struct Tie {
    std::vector<int> members;
    std::set<int> reals;
    bool is_part;
  };

  void sample_reals_of(int member) {
    for (const int real : group_.reals_of[member]) sampled_[real] = true;
  }

  [[nodiscard]] bool has_free_discrete(int member) const {
    const std::span<const int> discretes = group_.discretes_of[member];
    return std::any_of(discretes.begin(), discretes.end(),
                       [&](int discrete) { return layout_.node_of_discrete[discrete] != Layout::none; });
  }

  void add_tie(std::vector<int> members, bool is_part) {
    constexpr size_t most_reals = 256;
    Tie tie{std::move(members), {}, is_part};
    for (const int member : tie.members) {
      for (const int real : group_.reals_of[member]) {
        if (sampled_[real]) tie.reals.insert(real);
      }
    }
    if (tie.reals.size() > most_reals) {
      fail("particles cannot take a group in which template {} joins {} of its variables at once; the limit is {}",
           group_.kernel(tie.members[0]).owner.name, tie.reals.size(), most_reals);
    }
    ties_.push_back(std::move(tie));
  }

  /// Integrating a hub out would join all its neighbours in one factor, where particles on the hub keep them apart.
  [[nodiscard]] bool is_better_sampled(const std::vector<int>& members) const {
    constexpr size_t most_inner_reals = 200;
    std::array<std::set<int>, 2> inner_and_outer;
    const Cliques* named = nullptr;
    for (const int member : members) {
      for (const int real : group_.reals_of[member]) inner_and_outer[sampled_[real] ? 1 : 0].insert(real);
      if (!group_.kernel(member).owner.backend.name.empty()) named = &group_.kernel(member).owner;
    }
    if (std::none_of(members.begin(), members.end(), [&](int member) { return has_free_discrete(member); }))
      return !named && inner_and_outer[1].size() > 2 && inner_and_outer[0].size() <= most_inner_reals;
    if (named) {
      fail(
          "gaussian cannot take template {}: beside particles, it can depend on only a few unknown labels; "
          "leave out its USING",
          named->name);
    }
    return true;
  }

  void find_parts() {
    DisjointSets sets(group_.size());
    std::vector<int> inner_real(group_.member_count(), Layout::none);
    for (int member = 0; member < group_.member_count(); ++member) {
      for (const int real : group_.reals_of[member]) {
        if (sampled_[real]) continue;
        if (inner_real[member] == Layout::none) inner_real[member] = real;
        sets.unite(inner_real[member], real);
      }
    }
    std::map<int, std::vector<int>> parts;
    for (int member = 0; member < group_.member_count(); ++member)
      inner_real[member] == Layout::none ? add_tie({member}, false)
                                         : parts[sets.find(inner_real[member])].push_back(member);
    for (const auto& [root, members] : parts) {
      if (!is_better_sampled(members)) {
        add_tie(members, true);
        continue;
      }
      for (const int member : members) {
        sample_reals_of(member);
        add_tie({member}, false);
      }
    }
  }

  void find_blocks() {
    constexpr size_t largest_block = 6;
    constexpr int always_one_block = 3;
    std::vector<std::vector<int>> shared_ties(group_.size());
    const bool is_tiny = std::count(sampled_.begin(), sampled_.end(), true) <= always_one_block;
    for (int tie = 0; tie < std::ssize(ties_) && !is_tiny; ++tie) {
      if (ties_[tie].reals.size() < 2) continue;
      for (const int real : ties_[tie].reals) shared_ties[real].push_back(tie);
    }
    std::map<std::vector<int>, std::vector<int>> companions;
    for (int real = 0; real < group_.size(); ++real) {
      if (sampled_[real]) companions[shared_ties[real]].push_back(real);
    }
    layout_.node_of_real.assign(group_.size(), Layout::none);
    layout_.axis_of_real.resize(group_.size());
    for (const auto& [ties, reals] : companions) {
      const size_t size = reals.size() <= largest_block ? reals.size() : 1;
      for (size_t i = 0; i < reals.size(); ++i) {
        layout_.node_of_real[reals[i]] = layout_.block_count();
        layout_.axis_of_real[reals[i]] = static_cast<int>(i % size);
        layout_.blocks.push(reals[i]);
        if ((i + 1) % size == 0) layout_.blocks.close();
      }
    }
    for (const int discrete : layout_.free) layout_.node_of_discrete[discrete] += layout_.block_count();
  }

  void count_particles() {
    const int particles = group_.option("particles", 16, 256);
    // With no neighbours to multiply the cost, a block can afford more for its further dimensions.
    const int size = layout_.block_count() == 1 ? static_cast<int>(layout_.blocks[0].size()) : 1;
    layout_.counts.assign(layout_.block_count(), particles * size * size);
    for (const int discrete : layout_.free) layout_.counts.push_back(group_.cardinality(discrete));
  }

  std::vector<Layout::Factor> make_factors() {
    std::map<std::set<int>, Layout::Factor> by_nodes;
    for (Tie& tie : ties_) {
      std::set<int> nodes;
      for (const int real : tie.reals) nodes.insert(layout_.node_of_real[real]);
      for (const int discrete : group_.discretes_of[tie.members[0]]) nodes.insert(layout_.node_of_discrete[discrete]);
      nodes.erase(Layout::none);
      Layout::Factor& factor = by_nodes[nodes];
      factor.nodes.assign(nodes.begin(), nodes.end());
      if (tie.is_part) {
        factor.gaussian_parts.push_back(static_cast<int>(layout_.gaussian_parts.size()));
        layout_.gaussian_parts.push_back(std::move(tie.members));
      } else {
        factor.members.push_back(tie.members[0]);
      }
    }
    std::vector<Layout::Factor> factors;
    factors.reserve(by_nodes.size());
    for (auto& [nodes, factor] : by_nodes) factors.push_back(std::move(factor));
    return factors;
  }

  void link(const std::vector<Layout::Factor>& factors) {
    layout_.links = Lists<std::pair<int, int>>::grouped(layout_.node_count(), [&](const auto& add) {
      for (int factor = 0; factor < std::ssize(factors); ++factor) {
        for (int position = 0; position < std::ssize(factors[factor].nodes); ++position)
          add(factors[factor].nodes[position], {factor, position});
      }
    });
  }

  void order(std::vector<Layout::Factor> factors) {
    link(factors);
    std::vector<bool> reached(layout_.node_count());
    std::vector<bool> taken(factors.size());
    layout_.node_order = {0};
    reached[0] = true;
    for (size_t next = 0; next < layout_.node_order.size(); ++next) {
      for (const auto& [index, position] : layout_.links[layout_.node_order[next]]) {
        if (taken[index]) continue;
        taken[index] = true;
        Layout::Factor& factor = layout_.factors.emplace_back(std::move(factors[index]));
        std::swap(factor.nodes[0], factor.nodes[position]);
        for (const int node : std::span(factor.nodes).subspan(1)) {
          if (reached[node]) layout_.loopy = factor.closes_loop = true;
          if (!reached[node]) layout_.node_order.push_back(node);
          reached[node] = true;
        }
      }
    }
    link(layout_.factors);
  }

  Layout& layout_;
  const Group& group_;
  std::vector<bool> sampled_;
  std::vector<Tie> ties_;
};

}  // namespace

Layout::Layout(const Group& group, const std::vector<bool>& by_particles, std::vector<int> free)
    : free(std::move(free)) {
  Builder(*this, group).build(by_particles);
}

int Layout::blocks_among(std::span<const int> nodes) const {
  return static_cast<int>(std::count_if(nodes.begin(), nodes.end(), [&](int node) { return node < block_count(); }));
}

double Layout::bytes() const {
  constexpr size_t arrays_per_node = 32;  // most of them while its proposal adapts
  double numbers = 0;
  for (int node = 0; node < node_count(); ++node)
    numbers += static_cast<double>(counts[node] * (links[node].size() + arrays_per_node));
  return numbers * sizeof(double);
}

}  // namespace rsmap::continuous
