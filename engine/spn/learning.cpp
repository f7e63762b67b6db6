#include "spn/learning.hpp"

#include "spn/decomposer.hpp"
#include "spn/settings.hpp"
#include "spn/structure.hpp"

namespace rsmap::spn {
namespace {

/// For each row of each template, how much it counts. Rows overlap, and a small template gets only what the large ones
/// leave, so a row counts as often as decompositions take it. A tenth is spread over all rows, lest a template get
/// none.
std::vector<std::vector<double>> weigh_rows(std::span<const TemplateRows> templates, const Cells& cells,
                                            const Control& control) {
  constexpr int least_decompositions = 20;
  constexpr double spread = 0.1;
  std::vector<std::vector<double>> weights;
  for (const TemplateRows& rows : templates) {
    std::vector<bool> is_used(cells.evidence().size());
    for (const int cell : rows.cells) is_used[cell] = true;
    const double overlap =
        static_cast<double>(rows.cells.size()) / static_cast<double>(std::count(is_used.begin(), is_used.end(), true));
    weights.emplace_back(rows.size(), Settings(*rows.plan).decompositions == 0 ? 1 : spread / overlap);
  }
  const Decomposer decomposer(templates, cells);
  const int count = std::max(least_decompositions, decomposer.count);
  for (int number = 0; number < count; ++number) {
    control.proceed([&] { return fmt::format("decomposition {} of {}", number + 1, count); });
    for (const auto& [in_template, row] : decomposer.decomposition(number))
      weights[in_template][row] += (1 - spread) / count;
  }
  return weights;
}

/// The weight of each distinct row of labels that has a known one.
using Tally = std::map<std::vector<int>, double>;

/// Returns how many rows went into it.
std::int64_t add_rows(Tally& tally, const TemplateRows& rows, std::span<const double> weights,
                      const Evidence& evidence) {
  std::int64_t count = 0;
  std::vector<int> labels(rows.width);
  for (size_t row = 0; row < rows.size(); ++row) {
    std::transform(rows[row].begin(), rows[row].end(), labels.begin(), [&](int cell) { return evidence[cell]; });
    if (std::count(labels.begin(), labels.end(), unknown) == std::ssize(labels)) continue;
    tally[labels] += weights[row];
    ++count;
  }
  return count;
}

}  // namespace

LearnedCircuits learn_circuits(std::span<const TemplateRows> templates, std::vector<std::optional<Circuit>> stored,
                               const Cells& cells, const FitOptions& options) {
  constexpr double usual_tolerance = 1e-5;
  const Control& control = options.solving.control;
  const std::vector<std::vector<double>> weights = weigh_rows(templates, cells, control);
  LearnedCircuits learned;
  for (size_t index = 0; index < templates.size(); ++index) {
    const Settings settings(*templates[index].plan);
    Tally tally;
    learned.rows += add_rows(tally, templates[index], weights[index], cells.evidence());
    Examples examples;
    for (const auto& [labels, weight] : tally) examples.push_back({labels, weight});
    Circuit& circuit =
        learned.circuits.emplace_back(stored[index] ? std::move(*stored[index])
                                                    : learn_structure(examples, settings.cardinalities,
                                                                      {settings.penalty, settings.smoothing, control},
                                                                      Random(options.solving.seed, index)));
    if (examples.empty()) continue;
    const Minimum own =
        fit_weights(circuit, examples,
                    {settings.smoothing, options.iterations, options.tolerance.value_or(usual_tolerance), control});
    Minimum& all = learned.minimum;
    all = {{}, all.value + own.value, std::max(all.iterations, own.iterations), std::max(all.ending, own.ending)};
  }
  return learned;
}

}  // namespace rsmap::spn
