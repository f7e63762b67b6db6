#include <cmath>
#include <utility>

#include "plan/model_planner.hpp"
#include "solve/component_plan.hpp"
#include "spn/settings.hpp"
#include "sql/quote.hpp"
#include "sql/words.hpp"
#include "statements/solving.hpp"

namespace rsmap {
namespace {

void add_once(Names& list, const std::string& item) {
  if (find_name(list, item) < 0) list.push_back(item);
}

/// What SQLite says of a template's queries.
struct QueryPlan {
  Names steps;
  Names hints;

  void read(const Connection& connection, const Branch& branch) {
    bool in_inner_loop = false;
    for (Query query = connection.prepare("EXPLAIN QUERY PLAN " + branch.sql); query.step();) {
      const std::string& detail = steps.emplace_back(query.text(3));
      const std::string_view verb = first_word(detail);
      if (verb != "SCAN" && verb != "SEARCH") continue;
      const std::string name = detail.substr(verb.size() + 1, detail.find(" USING ") - verb.size() - 1);
      const auto table =
          branch.tables.find(name.substr(name.find('.') + 1, name.find(" LEFT-JOIN") - name.find('.') - 1));
      const bool outermost = query.integer(1) != 0 || !std::exchange(in_inner_loop, true);
      if (table == branch.tables.end()) continue;
      if (detail.find("AUTOMATIC") != std::string::npos) suggest_index(table->second, detail.substr(detail.rfind('(')));
      if (verb == "SCAN" && !outermost) {
        add_once(hints,
                 fmt::format("all of {} is read for each row before it: is a join condition or an index missing?",
                             table->second));
      }
    }
  }

  /// `terms` is like "(a=? AND b=?)".
  void suggest_index(const std::string& table, std::string_view terms) {
    Names columns;
    for (std::string_view word = first_word(terms); !word.empty(); word = first_word(after(word, terms))) {
      if (first_word(after(word, terms)) == "=") columns.emplace_back(word);
    }
    add_once(hints, fmt::format("SQLite builds an index on every run; keep one: CREATE INDEX {} ON {} ({})",
                                readable_name(table + "_" + join(columns, "_")), readable_name(table), join(columns)));
  }
};

/// Which methods take each template's cliques, and the template's share of their memory.
class MethodSurvey {
 public:
  MethodSurvey(const Unrolled& unrolled, const Evidence& evidence, const RealEvidence& real_evidence,
               const SolveOptions& options)
      : network_(unrolled.network),
        groups_(group_real_cliques(network_, real_evidence, options)),
        component_of_(evidence.size(), -1) {
    const FactorGraph graph(network_, {.evidence = evidence, .more = groups_});
    plans_ = plan_components(graph, options);
    for (size_t component = 0; component < plans_.size(); ++component) {
      for (int id = graph.components[component].first; id < graph.components[component].end; ++id)
        component_of_[graph.network_variable[id]] = static_cast<int>(component);
    }
    cliques_in_.resize(plans_.size());
    for (const Cliques& cliques : network_.templates)
      for_each_component(cliques, [&](int component) { ++cliques_in_[component]; });
    real_plan_ = plan_reals(network_, real_evidence, options);
  }

  struct Finding {
    Names backends;
    Names reasons;
    double bytes = 0;
  };

  [[nodiscard]] Finding of(size_t index) const {
    constexpr size_t most_reasons = 3;
    const Cliques& cliques = network_.templates[index];
    Finding finding;
    const auto note = [&](const std::string& backend, const std::string& reason) {
      add_once(finding.backends, cliques.backend.name.empty() ? backend : cliques.backend.name);
      if (finding.reasons.size() < most_reasons) add_once(finding.reasons, reason);
    };
    if (!cliques.backend.name.empty()) note({}, "named by USING");
    for (const auto& large : network_.large) {
      if (large->name != cliques.name || large->backend.name == spn::backend_name) continue;
      note(large->backend.name, large->backend.name == "fft"
                                    ? "its aggregates follow from one sum"
                                    : "its groups are too large for tables, and no function of one sum");
    }
    for (size_t clique = 0; clique < network_.real.size(); ++clique) {
      if (static_cast<size_t>(network_.real.template_of[clique]) != index) continue;
      note(std::string(real_plan_.cliques[clique].backend), std::string(real_plan_.cliques[clique].reason));
      finding.bytes += real_plan_.bytes / static_cast<double>(network_.real.size());
    }
    int last = -1;
    for_each_component(cliques, [&](int component) {
      if (std::exchange(last, component) != component) note(plans_[component].method, plans_[component].reason);
      finding.bytes += plans_[component].bytes / static_cast<double>(cliques_in_[component]);
    });
    if (finding.backends.empty()) note("none", "it has no unknown cell");
    return finding;
  }

 private:
  template <class Visit>
  void for_each_component(const Cliques& cliques, const Visit& visit) const {
    for (size_t clique = 0; clique < cliques.size(); ++clique) {
      int component = -1;
      for (const int variable : cliques.variables[clique]) component = std::max(component, component_of_[variable]);
      if (component >= 0) visit(component);
    }
  }

  const Network& network_;
  LargeCliques groups_;
  std::vector<int> component_of_;
  std::vector<ComponentPlan> plans_;
  std::vector<size_t> cliques_in_;
  RealPlan real_plan_;
};

}  // namespace

Result explain(Context& context, Node& explained) {
  constexpr double mebibyte = 1U << 20U;
  Node& statement = explained.children[0];
  const bool learns = statement.kind == Kind::learn;
  const SolveOptions solving =
      learns ? learning_solve_options(context, statement) : Inference(context, statement).solving;
  Result result{{"template", "rows", "cliques", "backend", "reason", "memory_mib", "plan", "hint"}};
  const std::vector<ModelPlan> stages = plan_stages(context.catalog, statement);
  for (const ModelPlan& stage : stages) {
    const Unrolled unrolled(context.connection(), stage, {learns, solving.memory_bytes, solving.control});
    const Cells& cells = unrolled.cells;
    const Evidence evidence = learns ? Evidence(cells.evidence().size(), unknown) : cells.evidence();
    const MethodSurvey survey(unrolled, evidence, cells.real_evidence(), solving);
    const bool is_first = &stage == stages.data();
    for (const std::string& warning : is_first ? describe_empty_templates(unrolled) : Names{}) context.warn(warning);
    for (size_t index = 0; index < stage.templates.size(); ++index) {
      QueryPlan sqlite;
      for (const Branch& branch : stage.templates[index].branches) sqlite.read(context.connection(), branch);
      const TemplateSize& size = unrolled.sizes[index];
      if (size.cliques == 0 && is_first) sqlite.hints.emplace_back("it unrolls to nothing");
      if (!is_first) sqlite.hints.emplace_back("a later stage, shown on the rows that are there now");
      const MethodSurvey::Finding finding = survey.of(index);
      result.rows.push_back({stage.templates[index].name, size.rows, size.cliques, join(finding.backends),
                             join(finding.reasons, "; "),
                             std::ceil((size.bytes + finding.bytes) / mebibyte * 1000) / 1000, join(sqlite.steps, "; "),
                             sqlite.hints.empty() ? Value(nullptr) : join(sqlite.hints, "; ")});
    }
  }
  return result;
}

}  // namespace rsmap
