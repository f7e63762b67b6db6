#include <algorithm>

#include "unroll/tabulator.hpp"
#include "unroll/template_unrolling.hpp"

namespace rsmap {
namespace {

bool depends_on_row(const Branch& branch) {
  const auto reads_row = [](const Formula& formula) { return formula.contains(Formula::Op::input); };
  return !branch.gates.empty() || std::any_of(branch.items.begin(), branch.items.end(), [&](const Item& item) {
    return reads_row(item.value) || (item.name_from_data && reads_row(*item.name_from_data));
  });
}

class TableSink final : public RowSink {
 public:
  TableSink(TemplateUnrolling& unrolling, const Branch& branch)
      : unrolling_(unrolling),
        branch_(branch),
        tabulator_(unrolling, branch),
        depends_on_row_(depends_on_row(branch)) {}

  void add(const Datum* row) override {
    Tabulation& tabulation = tabulator_.tabulate(row);
    if (tabulation.pattern == Tabulation::none) return;
    std::uint32_t potential = tabulation.potential;
    if (potential == Tabulation::none) {
      PotentialBuilder& builder = unrolling_.potentials;
      potential = builder.build(branch_, row, tabulation.pattern, tabulation.atoms.data());
      if (potential == PotentialBuilder::none) return;
      for (const PotentialBuilder::Flaw& flaw : builder.flaws()) {
        if (flaw.in_case >= 0 && !tabulator_.is_reachable(tabulation, flaw.in_case, unrolling_.fixed)) continue;
        unrolling_.refuse(*flaw.item, flaw.problem, unrolling_.describe_row(branch_, row, tabulator_.variables()));
      }
      if (!depends_on_row_ && builder.flaws().empty()) tabulation.potential = potential;
    }
    unrolling_.add_clique(tabulator_.variables(), potential, branch_, row);
  }

 private:
  TemplateUnrolling& unrolling_;
  const Branch& branch_;
  Tabulator tabulator_;
  bool depends_on_row_;
};

}  // namespace

std::unique_ptr<RowSink> make_table_sink(TemplateUnrolling& unrolling, const Branch& branch) {
  return std::make_unique<TableSink>(unrolling, branch);
}

}  // namespace rsmap
