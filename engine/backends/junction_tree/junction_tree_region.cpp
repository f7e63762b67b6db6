#include "backends/junction_tree/junction_tree_region.hpp"

#include "backends/junction_tree/junction_tree.hpp"

namespace rsmap {
namespace {

class JunctionTreeRegion final : public Region {
 public:
  JunctionTreeRegion(const Subgraph& graph, Elimination elimination, const Control& control)
      : tree_(graph, std::move(elimination), control) {}

  void load(const Tables& tables, Reduction reduction) override {
    tables_ = &tables;
    reduction_ = reduction;
  }
  void set_fields(std::span<const double> fields) override { fields_ = fields; }
  double update(double /*damping*/) override { return 0; }
  void log_beliefs(std::span<double> beliefs) override { tree_.log_beliefs(*tables_, fields_, reduction_, beliefs); }
  double finish(std::span<double> probabilities, Expectations* expectations) override {
    return tree_.marginals(*tables_, fields_, probabilities, expectations);
  }

 private:
  JunctionTree tree_;
  const Tables* tables_ = nullptr;
  std::span<const double> fields_;
  Reduction reduction_ = Reduction::sum;
};

}  // namespace

std::unique_ptr<Region> make_junction_tree_region(const Subgraph& graph, Elimination elimination,
                                                  const Control& control) {
  return std::make_unique<JunctionTreeRegion>(graph, std::move(elimination), control);
}

}  // namespace rsmap
