#include "solve/exchange.hpp"

#include "backends/semiring.hpp"
#include "support/parallel.hpp"

namespace rsmap {

void Exchange::add(const Subgraph& part, std::unique_ptr<Region> region, bool samples) {
  const std::vector<double> labels(&part == &graph_ ? 0 : part.label_count());
  parts_.push_back({part, std::move(region), samples, labels, labels, labels});
}

/// Each region's distance from the first.
std::vector<int> Exchange::levels_in_tree() const {
  const auto parts_of = Lists<int>::grouped(graph_.variable_count(), [&](const auto& add) {
    for (int index = 0; index < std::ssize(parts_); ++index) {
      for (const int variable : parts_[index].graph.outer_variable) add(variable, index);
    }
  });
  std::vector<int> levels(parts_.size(), -1);
  std::vector<bool> crossed(graph_.variable_count());
  std::vector<int> reached{0};
  levels[0] = 0;
  for (size_t next = 0; next < reached.size(); ++next) {
    for (const int variable : parts_[reached[next]].graph.outer_variable) {
      if (crossed[variable]) continue;
      crossed[variable] = true;
      for (const int other : parts_of[variable]) {
        if (levels[other] >= 0) continue;
        levels[other] = levels[reached[next]] + 1;
        reached.push_back(other);
      }
    }
  }
  return levels;
}

/// As if the regions took turns in order: each comes after all the earlier ones with which it shares a variable.
std::vector<int> Exchange::levels_without_clashes() const {
  std::vector<int> levels;
  std::vector<int> first_free(graph_.variable_count());
  for (const Part& part : parts_) {
    int& level = levels.emplace_back();
    for (const int variable : part.graph.outer_variable) level = std::max(level, first_free[variable]);
    for (const int variable : part.graph.outer_variable) first_free[variable] = level + 1;
  }
  return levels;
}

void Exchange::arrange(bool is_tree) {
  if (is_single() || parts_.empty()) return;
  const std::vector<int> levels = is_tree ? levels_in_tree() : levels_without_clashes();
  levels_ = Lists<int>::grouped(1 + *std::max_element(levels.begin(), levels.end()), [&](const auto& add) {
    for (int index = 0; index < std::ssize(levels); ++index) add(levels[index], index);
  });
}

void Exchange::start(std::span<const double> fields) {
  fields_ = fields;
  backwards_ = is_contradicted_ = false;
  if (is_single()) return parts_[0].region->set_fields(fields);
  for (Part& part : parts_) part.unrest = -impossible;
  refresh_totals();
}

void Exchange::for_each_part(std::span<const int> indices, const std::function<void(int)>& visit) {
  constexpr size_t most_tasks = 32;
  parallel_ranges(indices.size(), 1 + indices.size() / most_tasks, [&](size_t begin, size_t end) {
    for (const int index : indices.subspan(begin, end - begin)) visit(index);
  });
}

/// Sheds the rounding that taking messages out and putting them in has gathered.
void Exchange::refresh_totals() {
  totals_.assign(fields_.size(), {});
  for (size_t label = 0; label < fields_.size(); ++label) totals_[label].multiply(fields_[label]);
  for (const Part& part : parts_) {
    const double* message = part.messages.data();
    for (const int variable : part.graph.outer_variable) {
      for (LogProduct& total : graph_.of(variable, totals_)) total.multiply(*message++);
    }
  }
}

double Exchange::field_change(const Part& part) const {
  double change = 0;
  size_t label = 0;
  for (const int variable : part.graph.outer_variable) {
    for (const LogProduct& total : graph_.of(variable, totals_)) {
      const double field = total.without(part.messages[label]);
      if (field != part.fields[label]) change = std::max(change, std::abs(field - part.fields[label]));
      ++label;
    }
  }
  return change;
}

void Exchange::give_fields(Part& part) {
  size_t label = 0;
  for (const int variable : part.graph.outer_variable) {
    for (const LogProduct& total : graph_.of(variable, totals_)) {
      part.fields[label] = total.without(part.messages[label]);
      ++label;
    }
  }
  part.region->set_fields(part.fields);
}

double Exchange::take_messages(Part& part, double damping) {
  double change = 0;
  for (int variable = 0; variable < part.graph.variable_count(); ++variable) {
    const std::span<double> fresh = part.graph.of(variable, part.beliefs);
    const std::span<const double> field = part.graph.of(variable, part.fields);
    const std::span<double> stored = part.graph.of(variable, part.messages);
    const std::span<LogProduct> totals = graph_.of(part.graph.outer_variable[variable], totals_);
    belief_.assign(fresh.begin(), fresh.end());
    normalise_log_message(belief_);
    for (size_t label = 0; label < fresh.size(); ++label) fresh[label] = LogScale::divide(fresh[label], field[label]);
    normalise_log_message(fresh);
    for (size_t label = 0; label < fresh.size(); ++label) {
      if (field[label] == impossible) continue;  // the region was not asked about this label
      change = std::max(change, message_change(stored[label], fresh[label], belief_[label]));
      totals[label].divide(stored[label]);
      stored[label] = damped(stored[label], fresh[label], damping);
      totals[label].multiply(stored[label]);
    }
    if (std::all_of(totals.begin(), totals.end(), [](const LogProduct& total) { return total.zeros > 0; }))
      is_contradicted_ = true;
  }
  return change;
}

double Exchange::sweep(const Pass& pass) {
  if (is_single()) return parts_[0].samples == pass.samplers ? parts_[0].region->update(pass.damping) : 0;
  refresh_totals();
  const std::function<void(int)> update = [&](int index) {
    Part& part = parts_[index];
    part.has_news =
        part.samples == pass.samplers && (part.unrest >= pass.stillness || field_change(part) >= pass.stillness);
    if (!part.has_news) return;
    give_fields(part);
    part.unrest = part.region->update(pass.damping);
    part.region->log_beliefs(part.beliefs);
  };
  double change = 0;
  // Back and forth, so that news crosses a chain of regions in either direction.
  backwards_ = !backwards_;
  for (size_t i = 0; i < levels_.size() && !is_contradicted_; ++i) {
    const std::span<const int> level = levels_[backwards_ ? levels_.size() - 1 - i : i];
    for_each_part(level, update);
    for (const int index : level) {
      Part& part = parts_[index];
      if (!part.has_news) continue;
      const double moved = take_messages(part, pass.damping);
      change = std::max({change, moved, part.unrest});
      if (pass.damping > 0) part.unrest = std::max(part.unrest, moved);
    }
  }
  return change;
}

void Exchange::log_beliefs(std::span<double> beliefs) {
  if (is_single()) return parts_[0].region->log_beliefs(beliefs);
  std::transform(totals_.begin(), totals_.end(), beliefs.begin(),
                 [](const LogProduct& total) { return total.value(); });
}

double Exchange::finish(std::span<double> probabilities, Expectations* expectations) {
  if (is_single()) return parts_[0].region->finish(probabilities, expectations);
  // The Bethe estimate: each region's log Z, less what its variables have already counted.
  log_beliefs(probabilities);
  std::vector<double> own(graph_.variable_count());
  for (int variable = 0; variable < graph_.variable_count(); ++variable)
    own[variable] = softmax(graph_.of(variable, probabilities));
  const double of_variables = std::accumulate(own.begin(), own.end(), 0.0);
  if (of_variables == impossible) return impossible;
  std::vector<double> shares(parts_.size());
  const std::function<void(int)> finish_part = [&](int index) {
    Part& part = parts_[index];
    give_fields(part);
    shares[index] = part.region->finish(part.beliefs, expectations);
    for (const int variable : part.graph.outer_variable) shares[index] -= own[variable];
  };
  if (expectations) {
    std::for_each(levels_.items().begin(), levels_.items().end(), finish_part);
  } else {
    for_each_part(levels_.items(), finish_part);
  }
  // Another region's NaN, for a log Z that it does not know, must not hide a contradiction.
  if (std::find(shares.begin(), shares.end(), impossible) != shares.end()) return impossible;
  return std::accumulate(shares.begin(), shares.end(), of_variables);
}

}  // namespace rsmap
