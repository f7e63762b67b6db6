#include "plan/outline.hpp"

#include <algorithm>
#include <cmath>

#include "parse/definitions.hpp"
#include "parse/options.hpp"
#include "support/mistake.hpp"

namespace rsmap {
namespace {

void add_templates(const Catalog& catalog, const Node& list, Outline& outline) {
  for (const Node& member : list.children) {
    if (outline.lists(Catalog::templates, member.content()))
      fail_at(member.text, "template {} is listed twice", member.content());
    outline.stages.back().templates.push_back(
        catalog.definition(Catalog::templates, member.content(), member.text).name);
  }
}

void read_keep(const Node& keep, Outline& outline) {
  constexpr int most_kept = 10000;
  const double count = number_of(keep.children[0]);
  if (count < 1 || count > most_kept || count != std::floor(count))
    fail_at(keep.children[0].text, "KEEP takes a whole number from 1 to {}", most_kept);
  outline.stages.back().keep = static_cast<int>(count);
  const std::string by = keep.has("BY") ? keep.names()[0] : "";
  if (outline.stages.size() > 1 && !same_name(by, outline.by))
    fail_at(keep.text, "every KEEP of a model must have the same BY");
  outline.by = by;
}

}  // namespace

bool Outline::lists(std::string_view kind, std::string_view name) const {
  return std::any_of(stages.begin(), stages.end(), [&](const Stage& stage) {
    return find_name(kind == Catalog::steps ? stage.steps : stage.templates, name) >= 0;
  });
}

Outline read_outline(const Catalog& catalog, const Node& statement) {
  if (statement.kind != Kind::create_model) fail_at(statement.text, "this is not a CREATE MODEL statement");
  Outline outline{{{}}};
  add_templates(catalog, *statement.find(Kind::name_list), outline);
  for (const Node* next : statement.all(Kind::next_stage)) {
    const Node* keep = next->find(Kind::keep);
    if (keep && outline.stages.back().templates.empty()) fail_at(keep->text, "KEEP must follow a list of templates");
    if (keep) read_keep(*keep, outline);
    if (!outline.stages.back().templates.empty()) outline.stages.emplace_back();
    if (const Node* step = next->find(Kind::name)) {
      outline.stages.back().steps.push_back(catalog.definition(Catalog::steps, step->content(), step->text).name);
    } else {
      add_templates(catalog, *next->find(Kind::name_list), outline);
    }
  }
  return outline;
}

Outline read_outline(const Catalog& catalog, const Definition& model) {
  return locating_mistakes({model.sql, "model " + model.name},
                           [&] { return read_outline(catalog, parse_definition(model.sql)); });
}

}  // namespace rsmap
