#pragma once

#include <deque>

#include "backends/continuous/tape/kernel.hpp"
#include "solve/question.hpp"

namespace rsmap::continuous {

/// The REAL part of a network with its evidence applied and its programs compiled. The network must outlive it.
class RealModel {
 public:
  RealModel(const Network& network, RealEvidence evidence, SolveOptions options);

  [[nodiscard]] bool is_unknown(int real) const { return std::isnan(evidence[real]); }
  [[nodiscard]] const Kernel& kernel(int clique) const { return kernels_[kernel_of[clique]]; }
  /// Throws if that many bytes are over the budget. `real` is a variable of the group that needs them.
  void check_memory(double bytes, int real) const;

  const Network& network;
  RealEvidence evidence;
  SolveOptions options;
  std::vector<int> kernel_of;

 private:
  std::deque<Kernel> kernels_;
};

/// Some cliques, its *members*, with their variables numbered from 0.
struct Group {
  Group(const RealModel& model, std::vector<int> members);

  [[nodiscard]] int size() const { return static_cast<int>(reals.size()); }
  [[nodiscard]] int member_count() const { return static_cast<int>(cliques.size()); }
  [[nodiscard]] const Kernel& kernel(int member) const { return model.kernel(cliques[member]); }
  [[nodiscard]] int cardinality(int discrete) const { return model.network.cardinality[discretes[discrete]]; }
  /// The members of each real.
  [[nodiscard]] Lists<int> incidence() const;
  /// The steps that scoring every member takes.
  [[nodiscard]] double step_count() const;
  /// Each real's START, or 0.
  [[nodiscard]] std::vector<double> start() const;
  [[nodiscard]] bool has_start(int real) const { return !std::isnan(model.network.real.start[reals[real]]); }
  /// The largest value that a member's USING clause gives the option.
  [[nodiscard]] int option(const std::string& name, int least, int otherwise) const;
  /// Depends on the statement's seed and on which group this is.
  [[nodiscard]] std::uint64_t seed() const;
  [[noreturn]] void diverges(int real) const;

  const RealModel& model;
  /// Those of one kernel are adjacent.
  std::vector<int> cliques;
  /// The network's numbers for the unknown reals, and for all the discrete variables.
  std::vector<int> reals;
  std::vector<int> discretes;
  /// For each member, in its kernel's order.
  Lists<int> reals_of;
  Lists<int> discretes_of;
  bool quadratic = true;
};

/// The cliques of each connected group of unknown reals. A clique whose reals are all known is a group by itself.
Lists<int> connected_cliques(const RealModel& model);

/// Throws if an unknown real is in no clique.
void check_all_are_used(const RealModel& model);

}  // namespace rsmap::continuous
