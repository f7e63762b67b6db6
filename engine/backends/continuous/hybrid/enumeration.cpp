#include "backends/continuous/hybrid/coupling.hpp"

namespace rsmap::continuous {
namespace {

class Enumeration final : public Coupling {
 public:
  explicit Enumeration(const Task& task)
      : task_(task), fitter_(task.clique, task.weights), table_(task.clique.group, task.free), labels_(task.labels) {
    std::fill(table_.scores.begin(), table_.scores.end(), undefined);
  }

  double update(std::span<const double> /*fields*/, double /*damping*/) override { return 0; }

  std::vector<double> log_beliefs(std::span<const double> fields) override {
    return table_.marginals(joint(fields), task_.reduction);
  }

  double finish(std::span<const double> fields, std::span<double> totals) override {
    std::vector<double> probabilities = joint(fields);
    const double log_z = softmax(probabilities);
    for (size_t entry = 0; entry < probabilities.size(); ++entry) {
      table_.write_labels(entry, labels_);
      fitter_.add_share(labels_, probabilities[entry], totals);
    }
    return log_z;
  }

 private:
  /// Labels that the fields rule out are never fitted, so their integrals may diverge.
  std::vector<double> joint(std::span<const double> fields) {
    std::vector<double> result = table_.spread(fields);
    for (size_t entry = 0; entry < result.size(); ++entry) {
      if (result[entry] == impossible) continue;
      if (std::isnan(table_.scores[entry])) {
        table_.write_labels(entry, labels_);
        table_.scores[entry] = fitter_.value(labels_, task_.reduction);
      }
      result[entry] += table_.scores[entry];
    }
    return result;
  }

  const Task& task_;
  Fitter fitter_;
  LabelTable table_;
  std::vector<int> labels_;
};

}  // namespace

std::unique_ptr<Coupling> couple_by_enumeration(const Task& task) { return std::make_unique<Enumeration>(task); }

}  // namespace rsmap::continuous
