#pragma once

#include <deque>
#include <functional>

#include "backends/log_messages.hpp"
#include "backends/region.hpp"

namespace rsmap {

/// The messages between the regions of one component and its variables.
class Exchange {
 public:
  /// How a sweep is to go.
  struct Pass {
    double damping = 0;
    /// A region is passed over if neither its fields nor its own messages have moved by this much.
    double stillness = 0;
    /// Whether it is the samplers' turn, or that of all the others.
    bool samplers = false;
  };

  explicit Exchange(const Subgraph& graph) : graph_(graph) {}

  /// `part` is the subgraph itself or a part of it, and outlives the exchange.
  void add(const Subgraph& part, std::unique_ptr<Region> region, bool samples);
  /// Settles the order of the regions, once all are added. In a tree, one sweep each way is then enough.
  void arrange(bool is_tree);
  /// Messages carry over. The fields stay in place until the next call.
  void start(std::span<const double> fields);
  /// Returns the largest change.
  double sweep(const Pass& pass);
  /// Whether the messages have left some variable no label.
  [[nodiscard]] bool is_contradicted() const { return is_contradicted_; }
  /// Whether one region is the whole component, and no messages are needed.
  [[nodiscard]] bool is_single() const { return parts_.size() == 1 && &parts_[0].graph == &graph_; }

  void log_beliefs(std::span<double> beliefs);
  /// As Region::finish().
  double finish(std::span<double> probabilities, Expectations* expectations);

 private:
  struct Part {
    const Subgraph& graph;
    std::unique_ptr<Region> region;
    bool samples;
    std::vector<double> fields;
    std::vector<double> messages;
    std::vector<double> beliefs;
    /// How much its next update might change with the same fields.
    double unrest = 0;
    bool has_news = false;
  };

  [[nodiscard]] std::vector<int> levels_in_tree() const;
  [[nodiscard]] std::vector<int> levels_without_clashes() const;
  void for_each_part(std::span<const int> indices, const std::function<void(int)>& visit);
  void refresh_totals();
  [[nodiscard]] double field_change(const Part& part) const;
  void give_fields(Part& part);
  double take_messages(Part& part, double damping);

  const Subgraph& graph_;
  std::deque<Part> parts_;
  /// The regions of one level are updated side by side.
  Lists<int> levels_;
  std::span<const double> fields_;
  /// Each label's field times all the regions' messages.
  std::vector<LogProduct> totals_;
  std::vector<double> belief_;
  bool backwards_ = false;
  bool is_contradicted_ = false;
};

}  // namespace rsmap
