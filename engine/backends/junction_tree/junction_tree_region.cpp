#include "backends/junction_tree/junction_tree_region.hpp"

#include "backends/junction_tree/junction_tree.hpp"

namespace rsmap {
namespace {

class JunctionTreeRegion final : public Region {
 public:
  JunctionTreeRegion(const Subgraph& graph, Elimination elimination) : tree_(graph, std::move(elimination)) {}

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

std::unique_ptr<Region> make_region(const Subgraph& graph, const RegionRequest& request) {
  std::optional<Elimination> elimination = plan_elimination(graph, request.options.memory_bytes / sizeof(double));
  if (!elimination) {
    fail("junction_tree cannot take template {}: a group of {} variables is too densely linked to fit in memory",
         *request.use.template_name, graph.variable_count());
  }
  return std::make_unique<JunctionTreeRegion>(graph, std::move(*elimination));
}

}  // namespace

Backend junction_tree_backend() { return {.name = "junction_tree", .exact = true, .make_region = make_region}; }

}  // namespace rsmap
