#pragma once

#include <deque>

#include "solve/solve.hpp"
#include "warm/traced_model.hpp"

namespace rsmap {

/// The network before an edit, or after it.
enum class Version { before, after };

/// What an edit does to a variable or clique. Nothing is changed in place: what a changed row gave leaves, and what it
/// gives now arrives.
enum class Fate : std::uint8_t { stays, leaves, arrives, gone };

inline bool exists(Fate fate, Version version) {
  return fate == Fate::stays || fate == (version == Version::before ? Fate::leaves : Fate::arrives);
}

/// A network and its marginals, kept from one INFER to the next. During an edit it holds both versions.
class KeptNetwork {
 public:
  struct Cell {
    /// A position in the plan's variables.
    int column;
    std::int64_t rowid;
    bool operator==(const Cell&) const = default;
    bool operator<(const Cell& other) const {
      return column != other.column ? column < other.column : rowid < other.rowid;
    }
  };

  /// Takes the potentials out of `unrolled`.
  KeptNetwork(Unrolled& unrolled, Weights weights, Origins origins, const Solution& solution);

  /// Begins an edit. `part` is what the changed rows unroll to now. Throws CannotReuse if it does not fit the rest.
  void edit(const TracedModel& model, const RowSets& changed, Unrolled& part, Weights weights, const Origins& origins);
  /// Ends it.
  void settle();

  [[nodiscard]] int variable_count() const { return static_cast<int>(cells_.size()); }
  [[nodiscard]] Cell cell(int variable) const { return cells_[variable]; }
  /// The latest variable of a cell, which must have one that is not gone.
  [[nodiscard]] int find(Cell cell) const;
  [[nodiscard]] bool is_free(int variable) const { return evidence_[variable] == unknown; }
  [[nodiscard]] int cardinality(int variable) const { return static_cast<int>(beliefs_[variable].size()); }
  [[nodiscard]] Fate variable_fate(int variable) const { return variable_fates_[variable]; }
  [[nodiscard]] std::span<const double> belief(int variable) const { return beliefs_[variable]; }
  [[nodiscard]] std::span<double> belief(int variable) { return beliefs_[variable]; }
  [[nodiscard]] std::int64_t unknown_count(Version version) const;

  [[nodiscard]] int clique_count() const { return static_cast<int>(clique_fates_.size()); }
  [[nodiscard]] Fate clique_fate(int clique) const { return clique_fates_[clique]; }
  [[nodiscard]] std::span<const int> variables(int clique) const { return variables_[clique]; }
  /// Sets `free` to the clique's unknown variables, ascending.
  void free_variables(int clique, std::vector<int>& free) const;
  /// Adds the clique's scores, given its known cells, to a table over its free variables.
  void add_scores(int clique, std::span<const int> free, std::span<double> table) const;
  /// The cliques of each template, after the edit.
  [[nodiscard]] const std::vector<std::int64_t>& template_sizes() const { return template_sizes_; }

  [[nodiscard]] size_t bytes() const;

 private:
  /// The potentials of one template from one unrolling.
  struct Batch {
    size_t in_template;
    Cliques cliques;
    std::vector<double> weights;
  };

  void reserve(const Network& network);
  int add_variable(const Cells& cells, Cell cell, int variable, Fate fate);
  /// `kept` gives the variable here for each of the network's.
  void add_cliques(Network& network, Weights weights, std::span<const int> kept, Fate fate);
  void retire(const TracedModel& model, const RowSets& changed);

  /// The first `sorted_cells_` are in order; `later_cells_` finds the others.
  std::vector<Cell> cells_;
  size_t sorted_cells_ = 0;
  std::map<Cell, int> later_cells_;
  Evidence evidence_;
  Lists<double> beliefs_;
  std::vector<Fate> variable_fates_;

  /// The first unrolling's come first, one for each template.
  std::deque<Batch> batches_;
  size_t batch_bytes_ = 0;
  std::vector<std::int64_t> template_sizes_;
  Origins origins_;
  Lists<int> variables_;
  std::vector<std::uint32_t> batch_of_;
  std::vector<std::uint32_t> potential_of_;
  std::vector<Fate> clique_fates_;
};

/// Calls visit(cell, variable) in the order of both.
template <class Visit>
void for_each_cell(const Cells& cells, const Visit& visit) {
  for (int index = 0; index < std::ssize(cells.columns()); ++index) {
    const CellColumn& column = cells.columns()[index];
    for (int row = 0; row < column.rows.size(); ++row)
      visit(KeptNetwork::Cell{index, column.rows.key(row)[0].integer}, column.first + row);
  }
}

}  // namespace rsmap
