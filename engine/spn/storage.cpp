#include "spn/storage.hpp"

#include <charconv>
#include <set>

#include "support/mistake.hpp"

namespace rsmap::spn {
namespace {

constexpr std::string_view separator = ", ";

/// Each label of the domain, as rs_weight writes it.
Names label_arrays(const Connection& connection, const std::vector<Value>& domain) {
  Names arrays;
  for (const Value& label : domain) arrays.push_back(connection.texts("SELECT json_array(?)", {label})[0]);
  return arrays;
}

std::vector<Names> label_arrays(const Connection& connection, const TemplatePlan& plan) {
  std::vector<Names> arrays;
  for (const std::vector<Value>& domain : plan.label_domains) arrays.push_back(label_arrays(connection, domain));
  return arrays;
}

std::string extended(const std::string& path, std::string_view word, size_t number) {
  return fmt::format("{}{}{} {}", path, path.empty() ? "" : separator, word, number);
}

/// A unit as the rows describe it, before it is checked.
struct Draft {
  /// "case", "part" or "label": how its paths go on.
  std::string word;
  std::map<size_t, Draft> children;
  /// By `labels`.
  std::map<std::string, double> values;
};

class Reader {
 public:
  Reader(const Connection& connection, const TemplatePlan& plan)
      : plan_(plan), arrays_(label_arrays(connection, plan)) {}

  void add_row(const std::string& labels, std::string_view path, const Datum& value) {
    if (!value.is_number() || !std::isfinite(value.number()) || value.number() < 0)
      refuse(path, "a probability is a finite number, and not negative");
    Draft* draft = &root_;
    // Each unit on a path has fewer labels than the one two steps before it.
    size_t steps_left = 2 * arrays_.size() + 2;
    for (size_t begin = 0, end = 0; end < path.size(); begin = end + separator.size()) {
      end = std::min(path.find(separator, begin), path.size());
      const std::string_view step = path.substr(begin, end - begin);
      const std::string word(step.substr(0, step.find(' ')));
      const std::string_view digits = step.substr(std::min(step.size(), word.size() + 1));
      size_t number = 0;
      const bool is_whole = std::from_chars(digits.begin(), digits.end(), number).ptr == digits.end();
      if (!is_whole || number == 0 || steps_left-- == 0 || (word != "case" && word != "part" && word != "label"))
        refuse(path, "this is no path such as 'case 2, part 1, label 3'");
      if (!draft->word.empty() && draft->word != word) refuse(path, "other rows have a " + draft->word + " there");
      draft->word = word;
      draft = &draft->children[number];
    }
    draft->values[labels] = value.number();
  }

  Circuit finish() {
    if (build(root_, "").size() != arrays_.size()) refuse("the root", "some of the template's labels have no leaf");
    return std::move(circuit_);
  }

 private:
  [[noreturn]] void refuse(std::string_view path, std::string_view problem) const {
    fail("in rs_weight, at {} of template {}: {}. If the template has changed, LEARN again", path, plan_.name, problem);
  }

  /// Adds the unit to the circuit, last, and returns the positions that it is about.
  std::set<size_t> build(const Draft& draft, const std::string& path) {
    if (draft.children.empty()) refuse(path, "no leaf lies below it");
    std::set<size_t> scope;
    std::vector<int> children;
    std::vector<double> amounts;
    for (const auto& [number, child] : draft.children) {
      const std::string own = extended(path, draft.word, number);
      const std::set<size_t> below = draft.word == "label" ? build_leaf(child, own, number - 1) : build(child, own);
      children.push_back(static_cast<int>(circuit_.units.size() - 1));
      amounts.push_back(child.values.contains("[]") ? child.values.at("[]") : 0);
      const size_t before = scope.size();
      scope.insert(below.begin(), below.end());
      if (draft.word == "case" && before > 0 && (scope.size() != before || below.size() != before))
        refuse(own, "the cases of a sum must be about the same labels");
      if (draft.word != "case" && scope.size() != before + below.size())
        refuse(own, "the parts of a product must be about different labels");
    }
    if (draft.word == "case") {
      circuit_.add_sum(std::move(children), std::move(amounts));
    } else {
      circuit_.add_product(std::move(children));
    }
    return scope;
  }

  std::set<size_t> build_leaf(const Draft& draft, const std::string& path, size_t position) {
    if (position >= arrays_.size() || !draft.children.empty())
      refuse(path, fmt::format("a path ends at a label from 1 to {}", arrays_.size()));
    const Names& arrays = arrays_[position];
    std::vector<double> amounts(arrays.size());
    for (const auto& [labels, value] : draft.values) {
      const auto found = std::find(arrays.begin(), arrays.end(), labels);
      if (found != arrays.end()) amounts[found - arrays.begin()] = value;
      if (found == arrays.end() && value != 0) refuse(path, labels + " is no label" + did_you_mean(labels, arrays));
    }
    circuit_.add_leaf(static_cast<int>(position), std::move(amounts));
    return {position};
  }

  const TemplatePlan& plan_;
  std::vector<Names> arrays_;
  Draft root_;
  Circuit circuit_;
};

}  // namespace

std::optional<Circuit> load_circuit(const Connection& connection, const std::string& model, const TemplatePlan& plan) {
  Query query = connection.prepare(
      "SELECT iif(json_valid(labels), json(labels), labels), feature, value FROM rs_weight "
      "WHERE model = ? AND template = ?");
  if (!query.with({model, plan.name}).step()) return std::nullopt;
  Reader reader(connection, plan);
  do {
    reader.add_row(query.text(0), text_of(query.raw(1)), Datum::of(query.raw(2)));
  } while (query.step());
  return reader.finish();
}

std::int64_t store_circuit(const Connection& connection, const std::string& model, const TemplatePlan& plan,
                           const Circuit& circuit) {
  connection.execute("DELETE FROM rs_weight WHERE model = ? AND template = ?", {model, plan.name});
  const std::vector<Names> arrays = label_arrays(connection, plan);
  Query insert = connection.prepare("INSERT INTO rs_weight VALUES (?, ?, ?, ?, ?)");
  std::int64_t count = 0;
  Names paths(circuit.units.size());
  for (size_t index = paths.size(); index-- > 0;) {
    const Unit& unit = circuit.units[index];
    const bool is_leaf = unit.kind == Unit::Kind::leaf;
    for (size_t i = 0; i < unit.children.size(); ++i)
      paths[unit.children[i]] = extended(paths[index], unit.kind == Unit::Kind::sum ? "case" : "part", i + 1);
    const auto is_a_leaf = [&](int child) { return circuit.units[child].kind == Unit::Kind::leaf; };
    // A product of leaves needs no numbers for its parts.
    if (unit.kind == Unit::Kind::product && std::all_of(unit.children.begin(), unit.children.end(), is_a_leaf)) {
      for (const int child : unit.children) paths[child] = paths[index];
    }
    for (size_t i = 0; i < unit.probabilities.size(); ++i, ++count) {
      insert
          .with({model, plan.name, is_leaf ? arrays[unit.position][i] : "[]",
                 is_leaf ? extended(paths[index], "label", unit.position + 1) : paths[unit.children[i]],
                 unit.probabilities[i]})
          .run();
    }
  }
  return count;
}

}  // namespace rsmap::spn
