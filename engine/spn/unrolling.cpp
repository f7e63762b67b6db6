#include "spn/unrolling.hpp"

#include "spn/decomposer.hpp"
#include "spn/mixture.hpp"
#include "spn/settings.hpp"
#include "spn/storage.hpp"
#include "support/disjoint_sets.hpp"

namespace rsmap::spn {
namespace {

class MixtureBuilder {
 public:
  MixtureBuilder(const Connection& connection, std::span<const TemplateRows> templates, Unrolled& unrolled)
      : templates_(templates), unrolled_(unrolled), decomposer_(templates, unrolled.cells) {
    for (const TemplateRows& rows : templates) {
      std::optional<Circuit> stored = load_circuit(connection, unrolled.model.name, *rows.plan);
      circuits_.push_back(std::make_shared<const Circuit>(
          stored ? std::move(*stored) : Circuit::uniform(Settings(*rows.plan).cardinalities)));
    }
  }

  void build(const UnrollOptions& options) {
    for (std::uint32_t index = 0; index < templates_.size(); ++index) {
      if (Settings(*templates_[index].plan).decompositions == 0) add_each_row(index);
    }
    find_components();
    check_memory(options.memory_bytes);
    for (int number = 0; number < decomposer_.count; ++number) {
      options.control.proceed([&] { return fmt::format("decomposition {} of {}", number + 1, decomposer_.count); });
      add_decomposition(number);
    }
  }

 private:
  /// A cell's place in the mixtures.
  struct Home {
    Mixture* mixture = nullptr;
    int position = 0;
  };

  static constexpr double piece_bytes = 120;

  Mixture& add_mixture(const TemplatePlan& plan) {
    const auto mixture = std::make_shared<Mixture>();
    mixture->name = plan.name;
    mixture->backend.name = backend_name;
    unrolled_.network.large.push_back(mixture);
    return *mixture;
  }

  void count_piece(std::uint32_t in_template) {
    TemplateSize& size = unrolled_.sizes[templates_[in_template].plan - unrolled_.model.templates.data()];
    ++size.cliques;
    size.bytes += piece_bytes;
  }

  void add_each_row(std::uint32_t in_template) {
    const TemplateRows& rows = templates_[in_template];
    Piece piece{circuits_[in_template], std::vector<int>(rows.width)};
    std::iota(piece.positions.begin(), piece.positions.end(), 0);
    for (size_t row = 0; row < rows.size(); ++row) {
      Mixture& mixture = add_mixture(*rows.plan);
      mixture.variables.assign(rows[row].begin(), rows[row].end());
      mixture.decompositions = {{piece}};
      count_piece(in_template);
    }
  }

  /// Each goes by the name of its widest template.
  void find_components() {
    const size_t cell_count = unrolled_.network.cardinality.size();
    DisjointSets sets(cell_count);
    std::vector<const TemplateRows*> widest(cell_count);
    std::vector<size_t> row_count(cell_count);
    const auto for_each_row = [&](const auto& visit) {
      for (const TemplateRows& rows : templates_) {
        const size_t count = Settings(*rows.plan).decompositions == 0 ? 0 : rows.size();
        for (size_t row = 0; row < count; ++row) visit(rows, rows[row]);
      }
    };
    for_each_row([&](const TemplateRows& /*rows*/, std::span<const int> row) {
      for (const int cell : row) sets.unite(row[0], cell);
    });
    for_each_row([&](const TemplateRows& rows, std::span<const int> row) {
      const int root = sets.find(row[0]);
      ++row_count[root];
      if (!widest[root] || widest[root]->width < rows.width) widest[root] = &rows;
    });
    homes_.resize(cell_count);
    for (const int cell : decomposer_.cells) {
      const int root = sets.find(cell);
      Mixture& mixture = root == cell ? add_mixture(*widest[root]->plan) : *homes_[root].mixture;
      // A single row is cut in only one way.
      mixture.decompositions.resize(row_count[root] == 1 ? 1 : decomposer_.count);
      homes_[cell] = {&mixture, static_cast<int>(mixture.variables.size())};
      mixture.variables.push_back(cell);
    }
  }

  void check_memory(double memory_bytes) const {
    double bytes = 0;
    for (const int cell : decomposer_.cells) {
      bytes += static_cast<double>(homes_[cell].mixture->decompositions.size()) *
               (piece_bytes + sizeof(double) * static_cast<double>(unrolled_.network.cardinality[cell]));
    }
    if (bytes > memory_bytes) {
      fail("{} decompositions of {} cells do not fit in the memory budget: ask for fewer, or raise the option memory",
           decomposer_.count, decomposer_.cells.size());
    }
  }

  void add_decomposition(size_t number) {
    std::vector<bool> is_taken(homes_.size());
    const auto add_piece = [&](const std::shared_ptr<const Circuit>& circuit, std::span<const int> cells) {
      std::vector<Decomposition>& decompositions = homes_[cells[0]].mixture->decompositions;
      if (number >= decompositions.size()) return false;
      Piece& piece = decompositions[number].emplace_back(Piece{circuit});
      for (const int cell : cells) {
        piece.positions.push_back(homes_[cell].position);
        is_taken[cell] = true;
      }
      return true;
    };
    for (const auto& [in_template, row] : decomposer_.decomposition(static_cast<int>(number))) {
      if (add_piece(circuits_[in_template], templates_[in_template][row])) count_piece(in_template);
    }
    for (const int cell : decomposer_.cells) {
      if (!is_taken[cell]) add_piece(uniform(unrolled_.network.cardinality[cell]), {&cell, 1});
    }
  }

  const std::shared_ptr<const Circuit>& uniform(int cardinality) {
    std::shared_ptr<const Circuit>& circuit = uniform_circuits_[cardinality];
    if (!circuit) circuit = std::make_shared<const Circuit>(Circuit::uniform({&cardinality, 1}));
    return circuit;
  }

  std::span<const TemplateRows> templates_;
  Unrolled& unrolled_;
  Decomposer decomposer_;
  std::vector<std::shared_ptr<const Circuit>> circuits_;
  std::map<int, std::shared_ptr<const Circuit>> uniform_circuits_;
  std::vector<Home> homes_;
};

}  // namespace

void add_mixtures(const Connection& connection, std::span<const TemplateRows> templates, const UnrollOptions& options,
                  Unrolled& unrolled) {
  if (!templates.empty()) MixtureBuilder(connection, templates, unrolled).build(options);
}

}  // namespace rsmap::spn
