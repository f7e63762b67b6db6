#pragma once

#include "network/network.hpp"

namespace rsmap {

/// All the cliques of a network in one list, whatever their form. *Cells* are numbered with the discrete variables
/// first, and the REAL ones after them.
class CliqueIndex {
 public:
  enum class Form { table, large, real };

  struct Entry {
    Form form;
    /// A position in Network::templates.
    int in_template;
    /// Among its template's tables, the network's large cliques, or its real ones.
    int position;
  };

  explicit CliqueIndex(const Network& network);

  [[nodiscard]] bool is_real(int cell) const { return cell >= first_real; }

  int first_real;
  std::vector<Entry> entries;
  /// For each clique; its discrete cells come first, in the clique's own order.
  Lists<int> cells_of;
  Lists<int> cliques_of;
};

}  // namespace rsmap
