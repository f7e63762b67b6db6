#include "unroll/unroll.hpp"

#include "sql/quote.hpp"
#include "support/log_math.hpp"
#include "unroll/potential_builder.hpp"
#include "unroll/tabulator.hpp"

namespace rsmap {
namespace {

constexpr size_t max_weights = size_t{1} << 30U;

bool depends_on_row(const Branch& branch) {
  const auto reads_row = [](const Formula& formula) { return formula.contains(Formula::Op::input); };
  return !branch.gates.empty() || std::any_of(branch.items.begin(), branch.items.end(), [&](const Item& item) {
    return reads_row(item.value) || (item.name_from_data && reads_row(*item.name_from_data));
  });
}

/// Runs one branch's query and adds a clique for each row.
class BranchUnroller {
 public:
  BranchUnroller(Unrolled& unrolled, const TemplatePlan& plan, const Branch& branch, PotentialBuilder& builder,
                 const Evidence& fixed)
      : plan_(plan),
        branch_(branch),
        cells_(unrolled.cells),
        cliques_(unrolled.network.templates.back()),
        builder_(builder),
        fixed_(fixed),
        tabulator_(plan, branch, unrolled.cells, unrolled.evaluator, cliques_.patterns),
        row_(branch.columns.size()),
        depends_on_row_(depends_on_row(branch)) {}

  void run(const Connection& connection) {
    Query query = connection.prepare(branch_.sql);
    while (query.step()) {
      for (size_t column = 0; column < row_.size(); ++column)
        row_[column] = Datum::of(query.raw(static_cast<int>(column)));
      add_row();
    }
  }

 private:
  void add_row() {
    Tabulation& tabulation = tabulator_.tabulate(row_.data());
    if (branch_.ambiguous_group >= 0 && row_[branch_.ambiguous_group].integer != 0) {
      fail("in template {}, GROUP BY does not determine the variable of {}: group by that table's key", plan_.name,
           describe_row());
    }
    if (tabulation.pattern == Tabulation::none) return;
    std::uint32_t potential = tabulation.potential;
    if (potential == Tabulation::none) {
      potential = builder_.build(branch_, row_.data(), tabulation.pattern, tabulation.atoms.data());
      if (potential == PotentialBuilder::none) return;
      for (const PotentialBuilder::Flaw& flaw : builder_.flaws()) refuse_if_reachable(flaw, tabulation);
      if (tabulator_.variables().empty()) refuse_if_impossible(potential);
      if (!depends_on_row_ && builder_.flaws().empty()) tabulation.potential = potential;
    }
    cliques_.variables.add(tabulator_.variables());
    cliques_.potential_of.push_back(potential);
  }

  void refuse_if_reachable(const PotentialBuilder::Flaw& flaw, const Tabulation& tabulation) const {
    if (flaw.in_case >= 0 && !tabulator_.is_reachable(tabulation, flaw.in_case, fixed_)) return;
    const std::string message = fmt::format("{} {} for {}", flaw.item->name, flaw.problem, describe_row());
    throw Error(point_at(plan_.script(), flaw.item->text, message));
  }

  /// Without variables, this is the last chance to say which row it was.
  void refuse_if_impossible(std::uint32_t potential) const {
    if (cliques_.learned() || cliques_.scores[cliques_.potentials[potential].first] != impossible) return;
    fail("contradiction: template {} rules out every world at {}", plan_.name, describe_row());
  }

  [[nodiscard]] std::string describe_row() const {
    constexpr size_t most_values = 6;
    constexpr size_t longest_value = 80;
    Names values;
    for (size_t column = 0; column < row_.size() && values.size() < most_values; ++column) {
      const std::string value = branch_.columns[column] + " = " + literal(row_[column].value());
      if (!branch_.columns[column].empty() && value.size() <= longest_value) values.push_back(value);
    }
    const std::string rows = tabulator_.variables().empty() ? "a row" : cells_.describe(tabulator_.variables());
    return values.empty() ? rows : rows + ", where " + join(values);
  }

  const TemplatePlan& plan_;
  const Branch& branch_;
  const Cells& cells_;
  Cliques& cliques_;
  PotentialBuilder& builder_;
  const Evidence& fixed_;
  Tabulator tabulator_;
  std::vector<Datum> row_;
  bool depends_on_row_;
};

}  // namespace

Unrolled::Unrolled(const Connection& connection, const ModelPlan& model, Purpose purpose)
    : model(model), evaluator(connection), cells(connection, model, evaluator), network{cells.cardinalities()} {
  const Evidence nothing_known(purpose == Purpose::learning ? network.cardinality.size() : 0, unknown);
  for (const TemplatePlan& plan : model.templates) {
    Cliques& cliques = network.templates.emplace_back(Cliques{plan.name, plan.backend});
    PotentialBuilder builder(plan, evaluator, cliques);
    for (const Branch& branch : plan.branches) {
      BranchUnroller(*this, plan, branch, builder, purpose == Purpose::learning ? nothing_known : cells.evidence())
          .run(connection);
    }
    if (!cliques.learned()) continue;
    cliques.weight_rows = LabelRows(plan).size();
    cliques.first_weight = network.weight_count;
    network.weight_count += cliques.weight_rows * cliques.features.size();
    if (network.weight_count > max_weights) {
      fail("template {} has {} features for each of {} combinations of labels; a model may have {} weights", plan.name,
           cliques.features.size(), cliques.weight_rows, max_weights);
    }
  }
}

}  // namespace rsmap
