#include "backends/sampling/sampling_backends.hpp"

namespace rsmap {
namespace {

std::unique_ptr<Region> make_sampler(const Subgraph& part, const RegionRequest& request) {
  const SamplerSettings settings = sampler_settings(part, request.graph, *request.use.choice, request.options);
  return std::make_unique<Sampler>(part, settings, request.options);
}

double option(const BackendChoice& choice, const std::string& name, double otherwise) {
  const auto found = choice.options.find(name);
  return found == choice.options.end() ? otherwise : found->second;
}

}  // namespace

Backend gibbs_backend() {
  return {.name = "gibbs", .options = {"samples"}, .make_region = make_sampler, .samples = true};
}

Backend mcsat_backend() {
  return {.name = "mcsat", .options = {"samples", "near_hard"}, .make_region = make_sampler, .samples = true};
}

double affordable_samples(const FactorGraph& graph, const SolveOptions& options) {
  // Counted without a pass over the graph, as every region of it asks.
  const double work =
      4 * static_cast<double>(graph.first_label.back()) +
      static_cast<double>(graph.factor_variables.items().size()) * (graph.large_factors.empty() ? 2 : 10);
  return options.exact_allowance / work;
}

SamplerSettings sampler_settings(const Subgraph& part, const FactorGraph& graph, const BackendChoice& choice,
                                 const SolveOptions& options) {
  constexpr double least_samples = 400;
  constexpr double most_samples = 40000;
  constexpr double usual_near_hard = 1;
  const double usual =
      std::max(least_samples, std::min(affordable_samples(graph, options), most_samples * options.effort()));
  const double samples = option(choice, "samples", options.samples ? *options.samples : usual);
  return {static_cast<int>(std::clamp(samples, 1.0, 1e9)),
          choice.name == "mcsat" ? option(choice, "near_hard", usual_near_hard) : -impossible,
          mix_hash(part.tables[0], part.outer_variable.empty() ? 0 : part.outer_variable[0])};
}

}  // namespace rsmap
