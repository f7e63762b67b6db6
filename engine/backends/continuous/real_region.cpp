#include "backends/continuous/real_region.hpp"

#include "backends/continuous/hybrid/coupling.hpp"

namespace rsmap {
namespace continuous {
namespace {

/// One group of reals among the regions of belief propagation.
class RealRegion final : public Region {
 public:
  RealRegion(const Subgraph& graph, const RealClique& clique, const LargeFactor& factor)
      : task_{clique, {}, Reduction::sum, factor.positions, graph.first_label, factor.labels} {}

  void load(const Tables& tables, Reduction reduction) override {
    coupling_.reset();
    task_.weights = tables.weights();
    task_.reduction = reduction;
  }
  void set_fields(std::span<const double> fields) override { fields_ = fields; }

  double update(double damping) override {
    if (!coupling_) coupling_ = couple();
    return coupling_->update(fields_, damping);
  }

  void log_beliefs(std::span<double> beliefs) override {
    if (!coupling_) update(0);
    const std::vector<double> result = coupling_->log_beliefs(fields_);
    std::copy(result.begin(), result.end(), beliefs.begin());
    if (Record* record = task_.clique.record.get()) {
      std::shared_ptr<const Sketch> sketch = coupling_->sketch();
      const std::lock_guard lock(record->mutex);
      record->sketches[static_cast<size_t>(task_.reduction)] = std::move(sketch);
      record->outcome = coupling_->outcome;
    }
  }

  double finish(std::span<double> probabilities, Expectations* expectations) override {
    log_beliefs(probabilities);
    for (size_t variable = 0; variable < task_.free.size(); ++variable) softmax(task_.of(variable, probabilities));
    if (task_.clique.record) task_.clique.record->shares.clear();
    return coupling_->finish(fields_, expectations ? expectations->totals() : std::span<double>());
  }

 private:
  [[nodiscard]] std::unique_ptr<Coupling> couple() const {
    const RealClique& clique = task_.clique;
    if (clique.enumerates(task_.free)) return couple_by_enumeration(task_);
    if (needs_particles(clique.group, clique.choice, task_.weights, task_.favourites(fields_), task_.reduction))
      return couple_by_particles(task_);
    std::unique_ptr<Coupling> matching = couple_by_moments(task_);
    return matching ? std::move(matching) : couple_by_sampling(task_);
  }

  Task task_;
  std::unique_ptr<Coupling> coupling_;
  std::span<const double> fields_;
};

std::unique_ptr<Region> make_region(const Subgraph& graph, const RegionRequest& request) {
  const LargeFactor* factor = FactorGraph::is_large(graph.tables[0]) ? &request.graph.large(graph.tables[0]) : nullptr;
  const auto* clique = factor ? dynamic_cast<const RealClique*>(factor->clique) : nullptr;
  if (!clique)
    fail("{} cannot take template {}: it has no REAL variable", request.use.choice->name, *request.use.template_name);
  return std::make_unique<RealRegion>(graph, *clique, *factor);
}

}  // namespace
}  // namespace continuous

Backend gaussian_backend() {
  return {
      .name = "gaussian", .options = {"iterations"}, .factor_by_factor = true, .make_region = continuous::make_region};
}

Backend particles_backend() {
  return {.name = "particles",
          .options = {"particles", "rounds", "starts"},
          .factor_by_factor = true,
          .make_region = continuous::make_region};
}

}  // namespace rsmap
