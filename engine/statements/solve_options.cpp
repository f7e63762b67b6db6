#include "statements/solve_options.hpp"

#include <array>
#include <cmath>

namespace rsmap {

Names with_solve_options(Names own) {
  own.insert(own.end(), {"sweeps", "damping", "seed", "threads", "memory"});
  return own;
}

void read_solve_options(const Options& options, SolveOptions& solving) {
  constexpr double mebibyte = 1U << 20U;
  solving.sweeps = static_cast<int>(options.integer("sweeps", 1).value_or(solving.sweeps));
  solving.damping = options.number("damping", 0, 0.999);
  solving.seed = options.integer("seed", 0, std::int64_t{1} << 53U).value_or(0);
  solving.memory_bytes = options.number("memory", 1).value_or(solving.memory_bytes / mebibyte) * mebibyte;
}

Names with_inference_options(Names own) {
  own.insert(own.end(), {"method", "tolerance", "timeout"});
  return with_solve_options(std::move(own));
}

Names inference_methods() { return {"auto", "exact", "bp", "gibbs", "mcsat"}; }

SolveOptions read_inference_options(const Options& options, const Control& control) {
  SolveOptions solving{.control = control};
  read_solve_options(options, solving);
  solving.method = options.choice<Method>("method", inference_methods()).value_or(solving.method);
  if (solving.method >= Method::gibbs && options.integer("sweeps", 1)) solving.samples = solving.sweeps;
  solving.tolerance = options.number("tolerance", 0).value_or(solving.tolerance);
  if (const std::optional<double> seconds = options.number("timeout", 0)) solving.control.set_timeout(*seconds);
  return solving;
}

Question read_question(const Node& statement) {
  constexpr int most_worlds = 1000000;
  if (const Node* count = statement.find(Kind::number)) {
    const double number = number_of(*count);
    const bool samples = statement.has("SAMPLES");
    if (number < 1 || number > most_worlds || number != std::floor(number))
      fail_at(count->text, "{} takes a whole number from 1 to {}", samples ? "SAMPLES" : "TOP", most_worlds);
    return {samples ? Question::Kind::samples : Question::Kind::best_worlds, static_cast<int>(number)};
  }
  return {statement.has("MAP") ? Question::Kind::best_worlds : Question::Kind::marginals};
}

std::string describe(Status status) {
  return std::array{"exact", "converged", "sampled", "not converged"}[static_cast<size_t>(status)];
}

}  // namespace rsmap
