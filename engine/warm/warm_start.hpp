#pragma once

#include "statements/solving.hpp"

namespace rsmap {

/// One INFER statement's dealings with the previous one and the next. If the statement fails, nothing is kept.
class WarmStart {
 public:
  /// Takes over what the previous INFER left.
  WarmStart(Inference& inference, const Node& statement);

  /// If the statement asks for it and it can be done, brings the previous results and the summary up to date.
  /// Otherwise it writes nothing and returns false.
  bool update();

  /// For a cold run: alters the plan so that its cliques can be traced, and returns what must observe its unrolling.
  CliqueObserver trace(ModelPlan& plan);
  /// Keeps what the next run needs, once the results are written.
  void remember(Solved solved);
  /// Says why this model is never run warm, if that was asked for.
  void decline(const std::string& reason);

  /// Call it after the statement's last write.
  void watch_for_changes();

 private:
  [[nodiscard]] double most_bytes() const;

  Inference& inference_;
  const Node& statement_;
  std::shared_ptr<PreviousRun> run_;
};

}  // namespace rsmap
