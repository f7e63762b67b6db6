#include "backends/continuous/hybrid/real_clique.hpp"

#include "backends/continuous/gaussian/laplace.hpp"
#include "backends/continuous/real_failure.hpp"
#include "backends/factor_scores.hpp"
#include "backends/log_messages.hpp"

namespace rsmap::continuous {
namespace {

class SketchScore {
 public:
  SketchScore(std::shared_ptr<const Sketch> sketch, std::span<const int> labels)
      : sketch_(std::move(sketch)),
        labels_(labels.begin(), labels.end()),
        tables_of_(Lists<const LabelTable*>::grouped(labels.size(), [&](const auto& add) {
          for (const LabelTable& table : sketch_->tables) {
            for (const int discrete : table.discretes) add(discrete, &table);
          }
        })) {
    total_.multiply(sketch_->constant);
    for (const LabelTable& table : sketch_->tables) total_.multiply(score_of(table));
  }

  void set(int position, int label) {
    for (const LabelTable* table : tables_of_[position]) total_.divide(score_of(*table));
    labels_[position] = label;
    for (const LabelTable* table : tables_of_[position]) total_.multiply(score_of(*table));
  }
  [[nodiscard]] double score() const { return total_.value(); }

 private:
  [[nodiscard]] double score_of(const LabelTable& table) const { return table.scores[table.entry_of(labels_)]; }

  std::shared_ptr<const Sketch> sketch_;
  std::vector<int> labels_;
  Lists<const LabelTable*> tables_of_;
  LogProduct total_;
};

std::shared_ptr<const Sketch> sketch_of(const RealClique& clique, Reduction reduction) {
  if (!clique.record) return nullptr;
  const std::lock_guard lock(clique.record->mutex);
  return clique.record->sketches[static_cast<size_t>(reduction)];
}

/// Gives true scores until the region has made a sketch, and the sketch's from then on.
class RealScorer final : public Scorer {
 public:
  RealScorer(const RealClique& clique, Weights weights, std::span<const int> labels, Reduction reduction)
      : clique_(clique), fitter_(clique, weights), labels_(labels.begin(), labels.end()), reduction_(reduction) {}

  void set(int position, int label) override {
    labels_[position] = label;
    if (sketched_) sketched_->set(position, label);
  }
  double score() override {
    if (!sketched_) {
      std::shared_ptr<const Sketch> sketch = sketch_of(clique_, reduction_);
      if (!sketch) return fitter_.value(labels_, reduction_);
      sketched_.emplace(std::move(sketch), labels_);
    }
    return sketched_->score();
  }
  void add_features(double share, std::span<double> totals) override { fitter_.add_share(labels_, share, totals); }

 private:
  const RealClique& clique_;
  Fitter fitter_;
  std::vector<int> labels_;
  Reduction reduction_;
  std::optional<SketchScore> sketched_;
};

}  // namespace

RealClique::RealClique(std::shared_ptr<const RealModel> model, std::span<const int> cliques, double share)
    : model(std::move(model)),
      group(*this->model, {cliques.begin(), cliques.end()}),
      choice(choose(group)),
      share_(share) {
  variables = group.discretes;
  name = group.kernel(0).owner.name;
  backend.name = choice.way == Choice::Way::particles ? "particles" : "gaussian";
  if (group.size() == 0) prefer_a_table();
}

void RealClique::prefer_a_table() {
  std::vector<int> all(variables.size());
  std::iota(all.begin(), all.end(), 0);
  if (fits_a_table(all)) backend.name = "exact";
}

bool RealClique::fits_a_table(std::span<const int> free) const {
  return (model->options.method == Method::exact || combination_count(group, free) <= always_tabulated_entries) &&
         enumerates(free);
}

void RealClique::prepare_inference(Weights weights, std::vector<int> labels, Reduction reduction) {
  record = std::make_unique<Record>();
  for (int discrete = 0; discrete < std::ssize(labels); ++discrete) {
    if (labels[discrete] == unknown) free_discretes.push_back(discrete);
  }
  if (!fits_a_table(free_discretes) || model->options.method >= Method::gibbs) return;
  Fitter fitter(*this, weights);
  const LabelTable table(group, free_discretes);
  try {
    for (size_t entry = 0; entry < table.scores.size(); ++entry) {
      table.write_labels(entry, labels);
      fitter.value(labels, reduction);
      fitter.value(labels, Reduction::sum);  // even the best worlds come with log Z
    }
    backend.name = "exact";
  } catch (const RealFailure&) {
    // Other cliques may rule those labels out, and the group's own region will not fit them then.
  }
}

std::unique_ptr<Scorer> RealClique::scorer(Weights weights, std::span<const int> labels, Reduction reduction) const {
  return std::make_unique<RealScorer>(*this, weights, labels, reduction);
}

bool RealClique::enumerates(std::span<const int> free) const {
  constexpr double always = 16;
  constexpr double never = 1U << 20U;
  const double count = combination_count(group, free);
  if (count <= always || (free.size() <= 1 && count <= never)) return true;
  return count <= never && (model->options.method == Method::exact ||
                            count * fit_cost(group, choice) <= model->options.exact_allowance * share_);
}

Fit Fitter::fit(std::span<const int> labels, Reduction reduction) {
  if (!conditional_) {
    conditional_ = make_conditional(clique_.group, clique_.choice, weights_);
    const std::shared_ptr<const Sketch> sketch = sketch_of(clique_, reduction);
    if (auto* laplace = dynamic_cast<Laplace*>(conditional_.get()); laplace && sketch)
      laplace->start_from(sketch->point);
  }
  clique_.model->options.control.proceed();
  return conditional_->fit(labels, reduction);
}

double Fitter::value(const std::vector<int>& labels, Reduction reduction) {
  constexpr size_t most_labels_remembered = size_t{1} << 22U;
  Record& record = clique_.record ? *clique_.record : own_record_;
  std::map<std::vector<int>, double>& values = record.values[static_cast<size_t>(reduction)];
  {
    const std::lock_guard lock(record.mutex);
    if (const auto found = values.find(labels); found != values.end()) return found->second;
  }
  const double value = fit(labels, reduction).log_value;
  const std::lock_guard lock(record.mutex);
  if (values.size() * labels.size() < most_labels_remembered) values.emplace(labels, value);
  return value;
}

void Fitter::add_share(const std::vector<int>& labels, double share, std::span<double> totals) {
  if (share == 0) return;
  if (clique_.record) {
    const std::lock_guard lock(clique_.record->mutex);
    clique_.record->shares[labels] += share;
  } else if (!totals.empty() && fit(labels, Reduction::sum).log_value != impossible) {
    conditional_->add_features(share, totals);
  }
}

}  // namespace rsmap::continuous
