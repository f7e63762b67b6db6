#include "backends/custom_region.hpp"

#include <rsmap/backend.hpp>

#include "backends/factor_scores.hpp"
#include "support/log_math.hpp"
#include "support/mistake.hpp"

namespace rsmap {
namespace {

class CustomRegion final : public Region {
 public:
  CustomRegion(const Subgraph& graph, const RegionRequest& request)
      : graph_(graph), backend_(*request.use.choice->custom), template_name_(*request.use.template_name) {
    problem_.options = request.use.choice->options;
    problem_.seed = request.options.seed;
    problem_.fields.resize(graph.variable_count());
    double entries = 0;
    for (int factor = 0; factor < graph.factor_count(); ++factor) {
      problem_.factors.push_back({{graph.scopes[factor].begin(), graph.scopes[factor].end()}});
      entries += entry_count(request.graph, graph.tables[factor]);
    }
    if (entries * sizeof(double) > request.options.memory_bytes) refuse("its tables do not fit in the option memory");
  }

  void load(const Tables& tables, Reduction reduction) override {
    tables_ = &tables;
    problem_.maximises = reduction == Reduction::max;
    std::vector<double> scratch;
    for (int factor = 0; factor < graph_.factor_count(); ++factor) {
      const std::span<const double> scores = factor_scores(tables, graph_.tables[factor], reduction, scratch);
      problem_.factors[factor].scores.assign(scores.begin(), scores.end());
    }
    answer_.reset();
  }

  void set_fields(std::span<const double> fields) override {
    for (int variable = 0; variable < graph_.variable_count(); ++variable) {
      const std::span<const double> field = graph_.of(variable, fields);
      std::vector<double>& known = problem_.fields[variable];
      if (std::equal(field.begin(), field.end(), known.begin(), known.end())) continue;
      known.assign(field.begin(), field.end());
      answer_.reset();
    }
  }

  double update(double /*damping*/) override { return 0; }
  void log_beliefs(std::span<double> beliefs) override { copy_beliefs(answer(), beliefs); }

  double finish(std::span<double> probabilities, Expectations* expectations) override {
    if (expectations && !problem_.learns) answer_.reset();
    problem_.learns = expectations != nullptr;
    const RegionAnswer& found = answer();
    copy_beliefs(found, probabilities);
    for (int variable = 0; variable < graph_.variable_count(); ++variable) {
      if (softmax(graph_.of(variable, probabilities)) == impossible) return impossible;
    }
    if (expectations) add_expectations(found, *expectations);
    return found.log_z.value_or(std::numeric_limits<double>::quiet_NaN());
  }

 private:
  [[noreturn]] void refuse(std::string_view reason) const {
    fail("backend {} failed on template {}: {}", backend_.name, template_name_, reason);
  }

  const RegionAnswer& answer() {
    try {
      if (!answer_) answer_ = backend_.solve(problem_);
    } catch (const std::exception& error) {
      refuse(error.what());
    }
    return *answer_;
  }

  void copy_beliefs(const RegionAnswer& found, std::span<double> beliefs) const {
    if (found.log_beliefs.size() != problem_.fields.size()) refuse("log_beliefs must have an entry for each variable");
    for (int variable = 0; variable < graph_.variable_count(); ++variable) {
      const std::vector<double>& given = found.log_beliefs[variable];
      if (std::ssize(given) != graph_.cardinality(variable)) refuse("log_beliefs must have a number for each label");
      if (!std::all_of(given.begin(), given.end(), [](double belief) { return belief < -impossible; }))
        refuse("a belief is NaN or plus infinity");
      std::copy(given.begin(), given.end(), graph_.of(variable, beliefs).begin());
    }
  }

  void add_expectations(const RegionAnswer& found, Expectations& expectations) const {
    if (!found.log_z || found.factor_probabilities.size() != problem_.factors.size())
      refuse("LEARN needs log_z, and factor_probabilities for each factor");
    for (int factor = 0; factor < graph_.factor_count(); ++factor) {
      const std::vector<double>& given = found.factor_probabilities[factor];
      if (given.size() != problem_.factors[factor].scores.size())
        refuse("factor_probabilities must be shaped like the factors' scores");
      if (wants_factor_belief(&expectations, graph_.tables[factor]))
        add_factor_belief(*tables_, graph_.tables[factor], given, expectations);
    }
  }

  const Subgraph& graph_;
  const CustomBackend& backend_;
  const std::string& template_name_;
  const Tables* tables_ = nullptr;
  RegionProblem problem_;
  std::optional<RegionAnswer> answer_;
};

}  // namespace

std::unique_ptr<Region> make_custom_region(const Subgraph& graph, const RegionRequest& request) {
  return std::make_unique<CustomRegion>(graph, request);
}

}  // namespace rsmap
