#include "backends/continuous/choice.hpp"

#include "backends/continuous/gaussian/laplace.hpp"
#include "backends/continuous/particles/particles.hpp"

namespace rsmap::continuous {
namespace {

constexpr int small_group = 64;

/// Whether particles are accurate and quick enough to be picked unasked. `widest` is the most reals in a rough member.
bool suits_particles(const Group& group, int widest) {
  constexpr int one_block = 6;
  constexpr int long_chain = 500;
  int links = 0;
  for (int member = 0; member < group.member_count(); ++member) links += group.kernel(member).unknown_count() - 1;
  return group.size() <= one_block || (group.size() <= small_group && widest <= 4) ||
         (group.size() <= long_chain && links < group.size() && widest <= 2);
}

/// Finds out, for each set of labels, whether one Gaussian will do.
class Either final : public Conditional {
 public:
  Either(const Group& group, const Choice& choice, Weights weights)
      : group_(group),
        choice_(choice),
        weights_(weights),
        blocks_(singletons(group.size())),
        survey_(group, weights, blocks_) {}

  /// The only mode that matters, or null if there are several or it is misshapen.
  const Mode* lone_bell(std::span<const int> labels, Reduction reduction) {
    constexpr double negligible = 8;
    constexpr int shape_matters_up_to = 3;
    const int starts = static_cast<int>(std::clamp(1e6 / group_.step_count(), 4.0, 24.0));
    survey_.search({labels.begin(), labels.end()}, {}, starts, reduction);
    const auto size_of = [&](const Mode& mode) { return reduction == Reduction::sum ? mode.log_mass : mode.score; };
    std::vector<Mode>& modes = survey_.modes;
    std::stable_sort(modes.begin(), modes.end(), [&](const Mode& a, const Mode& b) { return size_of(a) > size_of(b); });
    if (modes.empty() || !modes[0].rounded) return nullptr;
    if (modes.size() > 1 && size_of(modes[1]) > size_of(modes[0]) - negligible) return nullptr;
    const bool shape_matters = reduction == Reduction::sum && group_.size() <= shape_matters_up_to;
    return !shape_matters || survey_.is_bell_shaped(modes[0]) ? modes.data() : nullptr;
  }

  Fit fit(std::span<const int> labels, Reduction reduction) override {
    if (const Mode* mode = lone_bell(labels, reduction)) {
      if (!laplace_) laplace_.emplace(group_, weights_);
      laplace_->start_from(mode->point);
      current_ = &*laplace_;
    } else {
      if (!particles_) particles_.emplace(group_, weights_, choice_.by_particles);
      current_ = &*particles_;
    }
    return current_->fit(labels, reduction);
  }
  Moments moments() override { return current_->moments(); }
  Point draw(Draws& draws) override { return current_->draw(draws); }
  void add_features(double share, std::span<double> totals) override { current_->add_features(share, totals); }

 private:
  static Lists<int> singletons(int count) {
    Lists<int> lists;
    for (int real = 0; real < count; ++real) lists.add({&real, 1});
    return lists;
  }

  const Group& group_;
  const Choice& choice_;
  Weights weights_;
  Lists<int> blocks_;
  Survey survey_;
  std::optional<Laplace> laplace_;
  std::optional<Particles> particles_;
  Conditional* current_ = nullptr;
};

}  // namespace

Choice choose(const Group& group) {
  using Way = Choice::Way;
  if (group.size() == 0) return {};
  bool named_particles = false;
  bool rough = false;
  int widest_open = 0;
  const auto is_open = [](const Kernel& kernel) { return kernel.owner.backend.name.empty() && !kernel.quadratic; };
  for (int member = 0; member < group.member_count(); ++member) {
    const Kernel& kernel = group.kernel(member);
    const std::string& name = kernel.owner.backend.name;
    if (!name.empty() && name != "gaussian" && name != "particles")
      fail("{} cannot take template {}: its unknown REAL variables need gaussian or particles", name,
           kernel.owner.name);
    named_particles = named_particles || name == "particles";
    if (!is_open(kernel)) continue;
    rough = rough || kernel.rough;
    widest_open = std::max(widest_open, kernel.unknown_count());
  }

  Choice choice{Way::gaussian, {}, "its score is not quadratic, and its group is too large for particles"};
  if ((rough || named_particles) && suits_particles(group, widest_open)) {
    choice = {Way::particles, {}, rough ? "its group is small, and has corners or jumps" : "its group has particles"};
  } else if (group.size() <= small_group) {
    choice = {Way::either, {}, "its score is not quadratic; particles take over if a search finds no single bell"};
  }
  if (widest_open == 0) choice.way = Way::gaussian;
  const bool takes_open = choice.way != Way::gaussian;
  if (named_particles) choice.way = Way::particles;
  for (int member = 0; member < group.member_count() && choice.way != Way::gaussian; ++member) {
    const Kernel& kernel = group.kernel(member);
    choice.by_particles.push_back(kernel.owner.backend.name == "particles" || (takes_open && is_open(kernel)));
  }
  return choice;
}

std::unique_ptr<Conditional> make_conditional(const Group& group, const Choice& choice, Weights weights) {
  if (choice.way == Choice::Way::gaussian) return std::make_unique<Laplace>(group, weights);
  if (choice.way == Choice::Way::either) return std::make_unique<Either>(group, choice, weights);
  return std::make_unique<Particles>(group, weights, choice.by_particles);
}

bool needs_particles(const Group& group, const Choice& choice, Weights weights, std::span<const int> labels,
                     Reduction reduction) {
  if (choice.way != Choice::Way::either) return choice.way == Choice::Way::particles;
  return !Either(group, choice, weights).lone_bell(labels, reduction);
}

double fit_cost(const Group& group, const Choice& choice) {
  const double solve = 500 + 10 * group.step_count();
  if (choice.way == Choice::Way::gaussian) return group.quadratic ? solve : 10 * solve;
  return choice.way == Choice::Way::either ? 300 * solve : 1e6 * group.member_count();
}

}  // namespace rsmap::continuous
