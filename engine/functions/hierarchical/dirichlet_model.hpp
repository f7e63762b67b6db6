#pragma once

#include "functions/hierarchical/membership.hpp"
#include "functions/hierarchical/model_text.hpp"

namespace rsmap {

/// Each map draws its values' frequencies from one Dirichlet distribution; and what has been seen of one map.
class DirichletModel {
 public:
  static constexpr const char* family = "dirichlet";
  static constexpr const char* adapt_name = "dirichlet_adapt";
  static constexpr const char* loglik_name = "dirichlet_loglik";

  struct Row {
    Row(Arguments arguments, double usual_weight)
        : value(name_argument(arguments, 0)), membership(arguments, 1, usual_weight) {}

    std::string value;
    Membership membership;
  };

  /// `unseen` is the alpha of any value that is not listed.
  DirichletModel(NumberByName alpha, double unseen);
  explicit DirichletModel(const ModelText& text);

  /// Replaces what has been seen. Rows in doubt are weighed by expectation maximisation.
  void adapt(std::span<const Row> rows);
  /// The predictive probability, with the row itself taken back out of what has been seen.
  [[nodiscard]] double loglik(const Row& row) const;
  [[nodiscard]] std::string json() const;

 private:
  [[nodiscard]] double log_share(const std::string& value, double left_out) const;
  void see(NumberByName counts);

  NumberByName alpha_;
  double unseen_;
  NumberByName seen_;
  /// Of every alpha and count.
  double total_ = 0;
};

}  // namespace rsmap
