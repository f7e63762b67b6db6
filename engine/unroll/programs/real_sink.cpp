#include "unroll/programs/compiler.hpp"

namespace rsmap {
namespace {

class RealSink final : public RowSink {
 public:
  RealSink(TemplateUnrolling& unrolling, const Branch& branch) : unrolling_(unrolling), branch_(branch) {}

  void add(const Datum* inputs) override {
    const BoundRow row(unrolling_, branch_.slots, inputs);
    const std::string shape = shape_of(row);
    if (const auto known = recipes_.find(shape); known != recipes_.end()) return follow(known->second, row);

    Assembler assembler;
    const Symbol score = Compiler(assembler, row, branch_.slots).score(unrolling_, branch_);
    if (score.constant == 0) return;
    assembler.conclude(score);
    Recipe recipe{add_assembled_clique(unrolling_, assembler), {}, assembler.parameters, assembler.columns};
    if (!assembler.serves_other_rows) return;
    for (const int variable : assembler.reals) recipe.real_slots.push_back(slot_of(row, variable));
    recipes_.emplace(shape, std::move(recipe));
  }

 private:
  /// How to make a clique from another row of the same shape, without compiling it.
  struct Recipe {
    int program;
    std::vector<int> real_slots;
    std::vector<double> parameters;
    std::vector<int> columns;
  };

  static int slot_of(const BoundRow& row, int real) {
    return static_cast<int>(
        std::find_if(row.slots.begin(), row.slots.end(), [&](const Bound& slot) { return slot.real == real; }) -
        row.slots.begin());
  }

  /// The type of each column, and which slots hold the same REAL variable.
  [[nodiscard]] std::string shape_of(const BoundRow& row) const {
    std::string shape;
    for (size_t column = 0; column < branch_.columns.size(); ++column)
      shape += static_cast<char>(row.inputs[column].type);
    for (const Bound& slot : row.slots) shape += static_cast<char>(slot_of(row, slot.real));
    return shape;
  }

  void follow(Recipe& recipe, const BoundRow& row) {
    for (size_t i = 0; i < recipe.columns.size(); ++i) {
      if (recipe.columns[i] >= 0 && row.inputs[recipe.columns[i]].is_number())
        recipe.parameters[i] = row.inputs[recipe.columns[i]].number();
    }
    reals_.clear();
    for (const int slot : recipe.real_slots) reals_.push_back(row.slots[slot].real);
    unrolling_.add_real_clique(recipe.program, reals_, {}, recipe.parameters);
  }

  TemplateUnrolling& unrolling_;
  const Branch& branch_;
  TextMap<Recipe> recipes_;
  std::vector<int> reals_;
};

}  // namespace

std::unique_ptr<RowSink> make_real_sink(TemplateUnrolling& unrolling, const Branch& branch) {
  return std::make_unique<RealSink>(unrolling, branch);
}

}  // namespace rsmap
