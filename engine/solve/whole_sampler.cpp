#include "solve/whole_sampler.hpp"

#include "backends/sampling/sampling_backends.hpp"
#include "solve/memory.hpp"

namespace rsmap {

WholeSampler::WholeSampler(const Problem& problem, const Tables& tables, std::span<const double> fields,
                           SamplerSettings settings, bool needs_log_z)
    : options_(problem.options), sampler_(problem.graph, settings, options_) {
  options_.needs_log_z = needs_log_z;
  check_memory(bytes(problem), options_, fmt::format("sampling {} variables", problem.graph.variable_count()));
  sampler_.load(tables, Reduction::sum);
  sampler_.set_fields(fields);
  for (int batch = 0; batch < Sampler::warming_batches; ++batch) sampler_.update(0);
  sampler_.start_measuring();
  for (int batch = 0; batch < Sampler::batches && (batch == 0 || options_.control.proceed()); ++batch)
    sampler_.update(0);
  finished_in_time_ = options_.control.proceed();
  sampler_.conclude();
  report_ = sampler_.report();
}

SamplerSettings WholeSampler::usual_settings(const Problem& problem) {
  const BackendChoice choice{problem.options.method == Method::gibbs ? "gibbs" : "mcsat"};
  return sampler_settings(problem.graph, problem.whole, choice, problem.options);
}

double WholeSampler::bytes(const Problem& problem) {
  return Sampler::bytes(problem.graph, stored_entries(problem.whole, problem.graph));
}

Outcome WholeSampler::finish(std::span<double> probabilities) {
  const double log_z = sampler_.finish(probabilities, nullptr);
  return {report_.chains_agree && finished_in_time_ ? Status::sampled : Status::not_converged, report_.samples,
          std::isnan(log_z) ? std::nullopt : std::optional(log_z), report_.largest_error};
}

}  // namespace rsmap
