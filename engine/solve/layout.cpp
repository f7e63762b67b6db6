#include "solve/layout.hpp"

#include <map>
#include <utility>

#include "backends/factor_scores.hpp"
#include "support/disjoint_sets.hpp"
#include "support/log_math.hpp"

namespace rsmap {
namespace {

/// What the engine chooses itself goes by the name of the method.
BackendUse own_choice(const std::string& backend) {
  static const std::map<std::string, BackendChoice> choices{
      {"gibbs", {"gibbs"}}, {"mcsat", {"mcsat"}}, {"junction_tree", {"junction_tree"}}};
  return {&choices.at(backend).name, &choices.at(backend)};
}

class Divider {
 public:
  Divider(const Problem& problem, bool eliminates)
      : problem_(problem),
        graph_(problem.graph),
        options_(problem.options),
        eliminates_(eliminates),
        backends_(problem.named_backends()),
        named_(backends_.size()) {}

  Layout divide() {
    const bool samples_all = options_.method >= Method::gibbs && problem_.purpose != Purpose::best_worlds;
    for (int factor = 0; factor < graph_.factor_count(); ++factor) sort(factor, samples_all);
    if (samples_all) add_groups(std::exchange(layout_.plain, {}), sampler_for_all_.value_or(own_sampler()), false);
    for (size_t use = 0; use < named_.size(); ++use) {
      if (backends_[use]->samples) adopt_enclosed_factors(named_[use]);
      add_groups(named_[use], problem_.whole.backends[use], backends_[use]->factor_by_factor);
    }
    if (layout_.groups.empty() && plain_large_.empty()) return std::move(layout_);
    add_groups(plain_large_, own_choice("junction_tree"), true);
    const bool all_exact = std::all_of(layout_.groups.begin(), layout_.groups.end(), [&](const Group& group) {
      return group.backend->exact && !(group.backend->maximises_roughly && problem_.purpose == Purpose::best_worlds);
    });
    const Lists<int> parts = connected_parts(layout_.plain);
    const bool could_be_exact = all_exact && !leaves_out_ && is_tree(parts);
    if (eliminates_ && options_.method != Method::bp) eliminate_plain_parts(parts, could_be_exact);
    layout_.is_exact = could_be_exact && layout_.plain.empty();
    return std::move(layout_);
  }

 private:
  [[nodiscard]] BackendUse own_sampler() const {
    return own_choice(options_.method == Method::gibbs ? "gibbs" : "mcsat");
  }

  void sort(int factor, bool samples_all) {
    const int use = problem_.backends[factor];
    if (use == FactorGraph::automatic) return layout_.plain.push_back(factor);
    const Backend& backend = *backends_[use];
    const bool large = FactorGraph::is_large(graph_.tables[factor]);
    if (samples_all && (backend.samples || (backend.exact && !backend.eliminates))) {
      // One sampler takes them all. mcsat makes every move that gibbs does, so it honours either.
      if (backend.name == "mcsat") sampler_for_all_ = problem_.whole.backends[use];
      return layout_.plain.push_back(factor);
    }
    const bool maximises = problem_.purpose == Purpose::best_worlds;
    const bool skips_sampler = backend.samples && (maximises || (large && problem_.purpose == Purpose::learning));
    const bool has_own_region = backend.eliminates ? eliminates_ : backend.make_region && !skips_sampler;
    if (has_own_region) return named_[use].push_back(factor);
    if (!large) return layout_.plain.push_back(factor);
    if (problem_.can_tabulate(factor)) return plain_large_.push_back(factor);
    if (backend.samples && !maximises) return named_[use].push_back(factor);
    if (!maximises)
      fail("{} cannot take a clique of template {}: its {} variables are too many for a table", backend.name,
           *problem_.whole.backends[use].template_name, graph_.scopes[factor].size());
    leaves_out_ = true;
  }

  /// A plain factor among a sampler's variables would only make a loop with it, so the sampler takes it.
  void adopt_enclosed_factors(std::vector<int>& factors) {
    if (factors.empty() || layout_.plain.empty()) return;
    DisjointSets groups(graph_.variable_count());
    for (const int factor : factors) join(groups, graph_.scopes[factor]);
    std::erase_if(layout_.plain, [&](int factor) {
      const std::span<const int> scope = graph_.scopes[factor];
      const auto beside_first = [&](int variable) { return groups.find(variable) == groups.find(scope[0]); };
      if (problem_.backends[factor] != FactorGraph::automatic || !std::all_of(scope.begin(), scope.end(), beside_first))
        return false;
      factors.push_back(factor);
      return true;
    });
    std::sort(factors.begin(), factors.end());
  }

  /// Returns false if that closes a loop.
  static bool join(DisjointSets& sets, std::span<const int> variables) {
    bool is_loop = false;
    for (const int variable : variables.subspan(1)) {
      is_loop = is_loop || sets.find(variable) == sets.find(variables[0]);
      sets.unite(variable, variables[0]);
    }
    return !is_loop;
  }

  [[nodiscard]] Lists<int> connected_parts(std::span<const int> factors) const {
    Lists<int> parts;
    if (std::ssize(factors) == graph_.factor_count()) return parts.add(factors), parts;
    parts = Subgraph(graph_, factors).connected_parts();
    for (size_t part = 0; part < parts.size(); ++part) {
      for (int& member : parts[part]) member = factors[member];
    }
    return parts;
  }

  [[nodiscard]] bool is_tree(const Lists<int>& plain_parts) const {
    DisjointSets sets(graph_.variable_count());
    bool tree = true;
    for (const Group& group : layout_.groups) tree = tree && (!group.graph || join(sets, group.graph->outer_variable));
    for (size_t part = 0; tree && part < plain_parts.size(); ++part)
      tree = join(sets, Subgraph(graph_, plain_parts[part]).outer_variable);
    return tree;
  }

  [[nodiscard]] Group make_group(std::span<const int> factors, const BackendUse& use) const {
    const bool is_all = std::ssize(factors) == graph_.factor_count();
    return {is_all ? nullptr : std::make_unique<Subgraph>(graph_, factors), find_backend(use.choice->name), use};
  }

  bool plan(Group& group, double most_entries) const {
    group.elimination =
        plan_elimination(group.graph ? *group.graph : graph_, {most_entries, options_.memory_bytes}, options_.control);
    return group.elimination.has_value();
  }

  void add_groups(std::span<const int> factors, const BackendUse& use, bool one_by_one) {
    if (factors.empty()) return;
    Lists<int> parts = one_by_one ? Lists<int>() : connected_parts(factors);
    for (size_t i = 0; one_by_one && i < factors.size(); ++i) parts.add(factors.subspan(i, 1));
    for (size_t part = 0; part < parts.size(); ++part) {
      Group& group = layout_.groups.emplace_back(make_group(parts[part], use));
      if (!group.backend->eliminates || plan(group, -impossible)) continue;
      if (options_.control.seconds_left() <= 0) throw OutOfTime();
      fail("junction_tree cannot take template {}: a group of {} variables is too densely linked to fit in memory",
           *use.template_name, (group.graph ? *group.graph : graph_).variable_count());
    }
  }

  /// Where that makes everything exact it is worth the whole allowance. Otherwise it is done anew in every sweep, and
  /// pays only for small loops.
  void eliminate_plain_parts(const Lists<int>& parts, bool could_be_exact) {
    constexpr double small_entries = 4096;
    layout_.plain.clear();
    for (size_t part = 0; part < parts.size(); ++part) {
      Group group = make_group(parts[part], own_choice("junction_tree"));
      const double share = problem_.allowance() * group.graph->variable_count() / graph_.variable_count();
      const double most_entries = !could_be_exact                    ? small_entries
                                  : options_.method == Method::exact ? -impossible
                                                                     : share;
      const bool worth_trying =
          could_be_exact || (std::ssize(parts[part]) < small_entries && !group.graph->is_forest());
      if (worth_trying && plan(group, std::max(most_entries, small_entries))) {
        layout_.groups.push_back(std::move(group));
      } else {
        layout_.plain.insert(layout_.plain.end(), parts[part].begin(), parts[part].end());
      }
    }
    std::sort(layout_.plain.begin(), layout_.plain.end());
  }

  const Problem& problem_;
  const Subgraph& graph_;
  const SolveOptions& options_;
  bool eliminates_;
  std::vector<const Backend*> backends_;
  /// For each use of a backend, the factors that get its regions.
  std::vector<std::vector<int>> named_;
  /// Large cliques that are treated as tables.
  std::vector<int> plain_large_;
  std::optional<BackendUse> sampler_for_all_;
  bool leaves_out_ = false;
  Layout layout_;
};

}  // namespace

Problem::Problem(const FactorGraph& whole, const Component& component, const SolveOptions& options, Purpose purpose)
    : whole(whole),
      graph(whole, component),
      backends(std::span(whole.factor_backend).subspan(component.first_factor, graph.factor_count())),
      options(options),
      purpose(purpose) {}

double Problem::allowance() const { return options.exact_allowance * graph.variable_count() / whole.variable_count(); }

std::vector<const Backend*> Problem::named_backends() const {
  std::vector<const Backend*> found;
  found.reserve(whole.backends.size());
  for (const BackendUse& use : whole.backends) found.push_back(find_backend(use.choice->name));
  return found;
}

bool Problem::can_tabulate(int factor) const {
  const double most_entries = options.method == Method::exact ? 1U << 20U : always_tabulated_entries;
  return !FactorGraph::is_large(graph.tables[factor]) || entry_count(whole, graph.tables[factor]) <= most_entries;
}

Layout lay_out(const Problem& problem, bool eliminates) { return Divider(problem, eliminates).divide(); }

}  // namespace rsmap
