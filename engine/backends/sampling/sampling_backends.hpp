#pragma once

#include "backends/registry.hpp"
#include "backends/sampling/sampler.hpp"

namespace rsmap {

Backend gibbs_backend();
Backend mcsat_backend();

/// What `choice`, which names one of those two, comes to for this part of the graph.
SamplerSettings sampler_settings(const Subgraph& part, const FactorGraph& graph, const BackendChoice& choice,
                                 const SolveOptions& options);

/// How many sweeps of the whole graph the options' effort pays for. A sampler makes some hundreds whatever this says.
double affordable_samples(const FactorGraph& graph, const SolveOptions& options);

}  // namespace rsmap
