#pragma once

#include "network/subgraph.hpp"
#include "network/tables.hpp"

namespace rsmap {

/// The seam between belief propagation and a backend. A region is a group of factors that acts as one: it takes a
/// field on each of its variables and gives back beliefs. Arrays hold a number for every label of its subgraph.
class Region {
 public:
  Region() = default;
  Region(const Region&) = delete;
  Region& operator=(const Region&) = delete;
  virtual ~Region() = default;

  /// Takes new weights. Messages carry over, as a warm start. The tables outlive every call up to the next load().
  virtual void load(const Tables& tables, Reduction reduction) = 0;
  /// Takes scores from outside, which stay in place until the next call.
  virtual void set_fields(std::span<const double> fields) = 0;
  /// Runs one sweep. Returns the largest relative change of a message within the region, before damping.
  virtual double update(double damping) = 0;
  /// Fields included, and up to a constant for each variable. Only what is impossible gets minus infinity.
  virtual void log_beliefs(std::span<double> beliefs) = 0;
  /// Gives normalised beliefs and returns log Z, fields included. Adds the factors' beliefs to `expectations`, if any.
  virtual double finish(std::span<double> probabilities, Expectations* expectations) = 0;
};

}  // namespace rsmap
