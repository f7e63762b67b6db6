#include "backends/continuous/hybrid/real_clique.hpp"

#include "backends/continuous/gaussian/laplace.hpp"
#include "backends/log_messages.hpp"

namespace rsmap::continuous {
namespace {

class FittingScorer final : public Scorer {
 public:
  FittingScorer(const RealClique& clique, Weights weights, std::span<const int> labels, Reduction reduction)
      : fitter_(clique, weights), labels_(labels.begin(), labels.end()), reduction_(reduction) {}

  void set(int position, int label) override { labels_[position] = label; }
  double score() override { return fitter_.value(labels_, reduction_); }
  void add_features(double share, std::span<double> totals) override { fitter_.add_share(labels_, share, totals); }

 private:
  Fitter fitter_;
  std::vector<int> labels_;
  Reduction reduction_;
};

class SketchScorer final : public Scorer {
 public:
  SketchScorer(std::shared_ptr<const Sketch> sketch, std::span<const int> labels)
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

  void set(int position, int label) override {
    for (const LabelTable* table : tables_of_[position]) total_.divide(score_of(*table));
    labels_[position] = label;
    for (const LabelTable* table : tables_of_[position]) total_.multiply(score_of(*table));
  }
  double score() override { return total_.value(); }
  /// Sketches exist only in inference, where the region has recorded the posterior already.
  void add_features(double /*share*/, std::span<double> /*totals*/) override {}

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

}  // namespace

RealClique::RealClique(std::shared_ptr<const RealModel> model, std::span<const int> cliques, double share)
    : model(std::move(model)),
      group(*this->model, {cliques.begin(), cliques.end()}),
      choice(choose(group)),
      share_(share) {
  variables = group.discretes;
  name = group.kernel(0).owner.name;
  backend.name = choice.way == Choice::Way::particles ? "particles" : "gaussian";
}

std::unique_ptr<Scorer> RealClique::scorer(Weights weights, std::span<const int> labels, Reduction reduction) const {
  if (std::shared_ptr<const Sketch> sketch = sketch_of(*this, reduction))
    return std::make_unique<SketchScorer>(std::move(sketch), labels);
  return std::make_unique<FittingScorer>(*this, weights, labels, reduction);
}

bool RealClique::enumerates(std::span<const int> free) const {
  constexpr double always = 16;
  constexpr double never = 1U << 20U;
  const double count = combination_count(group, free);
  if (free.size() <= 1 || count <= always) return true;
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
