#include "plan/template_planner.hpp"

#include <algorithm>
#include <rsmap/backend.hpp>

#include "backends/registry.hpp"
#include "parse/definitions.hpp"
#include "parse/options.hpp"
#include "plan/branch_planner.hpp"
#include "spn/settings.hpp"
#include "sql/quote.hpp"

namespace rsmap {
namespace {

using Scoring = TemplatePlan::Scoring;

BackendChoice choose_backend(const Connection& connection, const Node& clause) {
  BackendChoice choice{lower(clause.content())};
  Names known = backend_names();
  for (const auto& custom : connection.backends) {
    known.push_back(custom->name);
    if (custom->name == choice.name) choice.custom = custom;
  }
  if (find_name(known, choice.name) < 0) {
    fail_at(clause.children[0].text, "no such backend: {}; there are {}{}", clause.content(), join(known),
            did_you_mean_if_close(clause.content(), known));
  }
  const Names& valid = choice.custom ? choice.custom->options : find_backend(choice.name)->options;
  const Options options(clause, valid);
  const double least = choice.custom ? std::numeric_limits<double>::lowest() : 0;
  for (const std::string& name : valid) {
    if (const std::optional<double> value = options.number(name, least)) choice.options[name] = *value;
  }
  return choice;
}

/// What makes the rows of the select depend on each other, so that it cannot be unrolled row by row; or nothing.
std::string_view tie_between_rows(const Node& select) {
  if (select.find(Kind::limit)) return "under LIMIT";
  for (const Node& child : select.children) {
    if (child.kind == Kind::core && child.has("DISTINCT")) return "under DISTINCT";
    if (child.kind == Kind::core && child.has("VALUES")) return "beside VALUES";
    if (child.kind == Kind::compound && child.words != "UNION ALL")
      return "under UNION, INTERSECT or EXCEPT; use UNION ALL";
  }
  return {};
}

Branch plan_observed_select(Resolver& resolver, Node& select, std::string_view place) {
  Branch branch;
  for (const Field& field : resolver.observed_select(select, nullptr, place)) {
    const Formula input{Formula::Op::input, static_cast<int>(branch.columns.size())};
    branch.items.push_back({.name = field.name, .text = select.text, .named = true, .value = input});
    branch.columns.push_back(field.name);
  }
  branch.sql = select.sql();
  return branch;
}

std::vector<Branch> plan_branches(Resolver& resolver, Node& select, Scoring scoring) {
  if (const std::string_view tie = tie_between_rows(select); !tie.empty())
    return {plan_observed_select(resolver, select, tie)};
  std::vector<Branch> branches;
  Frame& frame = resolver.open(select, nullptr);
  for (Node* core : select.all(Kind::core)) branches.push_back(plan_branch(resolver, *core, frame, scoring));
  if (const Node* with = select.find(Kind::with_clause)) {
    for (Branch& branch : branches) branch.sql = with->sql() + " " + branch.sql;
  }
  return branches;
}

void check_feature_names(const std::vector<Item>& items) {
  Names seen;
  for (const Item& item : items) {
    if (item.name_from_data) continue;
    if (!item.named && items.size() > 1)
      fail_at(item.text, "a feature among several needs a name: add AS and an alias");
    if (same_name(item.name, "bias"))
      fail_at(item.text, "the name bias is the template's own: give this feature an alias");
    if (find_name(seen, item.name) >= 0) fail_at(item.text, "two features are called {}: give one an alias", item.name);
    seen.push_back(item.name);
  }
}

std::vector<std::vector<Value>> label_domains(const Catalog& catalog, const Branch& branch) {
  std::vector<std::vector<Value>> domains;
  for (const int slot : branch.labels)
    domains.push_back(catalog.labels(catalog.variables()[branch.slots[slot].variable]));
  return domains;
}

/// Later branches take the first one's names, as the columns of a UNION ALL do.
void unite_branches(const Catalog& catalog, const Node& select, TemplatePlan& plan) {
  const Branch& first = plan.branches[0];
  plan.label_domains = label_domains(catalog, first);
  for (size_t i = 1; i < plan.branches.size(); ++i) {
    Branch& branch = plan.branches[i];
    if (label_domains(catalog, branch) != plan.label_domains) {
      fail_at(select.all(Kind::core)[i]->text, "every SELECT of a UNION ALL must have the same labels as the first");
    }
    for (size_t item = 0; item < branch.items.size(); ++item) branch.items[item].name = first.items[item].name;
  }
}

/// The backends that take one kind of clique only are refused now; the others answer when they see the network.
void check_backend(const TemplatePlan& plan, std::string_view where) {
  const std::string& name = plan.backend.name;
  const bool is_continuous = name == "gaussian" || name == "particles";
  for (const Branch& branch : plan.branches) {
    if (branch.has_reals != is_continuous) {
      fail_at(where, "{} cannot take template {}: it has {}", name, plan.name,
              is_continuous ? "no REAL variable" : "REAL variables, which need gaussian or particles");
    }
    if (name == "fft" && !branch.members)
      fail_at(where, "fft cannot take template {}: it has no count or sum over variables", plan.name);
  }
}

void check_symmetry(const TemplatePlan& plan, std::string_view where) {
  const auto& domains = plan.label_domains;
  if (plan.scoring != Scoring::learned) fail_at(where, "SYMMETRIC ties learned weights, and this template learns none");
  if (domains.size() < 2) fail_at(where, "a SYMMETRIC template needs at least two labels");
  if (std::count(domains.begin(), domains.end(), domains[0]) != std::ssize(domains)) {
    fail_at(where, "the labels of a SYMMETRIC template must share a domain");
  }
}

}  // namespace

TemplatePlan plan_template(Resolver& resolver, std::string_view definition) {
  Node& statement = resolver.adopt(parse_definition(definition));
  if (statement.kind != Kind::create_template) fail_at(statement.text, "this is not a CREATE TEMPLATE statement");
  const Node& name = *statement.find(Kind::name);
  TemplatePlan plan{.name = name.content(), .symmetric = statement.has("SYMMETRIC")};
  if (statement.has("HARD")) plan.scoring = Scoring::hard;
  if (const Node* weight = statement.find(Kind::number)) {
    plan.scoring = Scoring::weighted;
    plan.weight = number_of(*weight);
  }
  if (const Node* backend = statement.find(Kind::backend))
    plan.backend = choose_backend(resolver.catalog().connection(), *backend);

  Node& select = *statement.find(Kind::select);
  std::string_view for_sqlite = select.text;
  resolver.catalog().connection().prepare_first(for_sqlite);
  plan.branches = plan_branches(resolver, select, plan.scoring);
  unite_branches(resolver.catalog(), select, plan);

  if (spn::is_spn(plan)) {
    spn::check_template(plan, *statement.find(Kind::backend));
    plan.scoring = Scoring::weighted;
  }
  const std::vector<Item>& items = plan.branches[0].items;
  if (plan.scoring == Scoring::learned) check_feature_names(items);
  if (plan.scoring == Scoring::hard && items.size() > 1)
    fail_at(items[1].text, "a HARD template has one item; join conditions with AND");
  const auto has_reals = [](const Branch& branch) { return branch.has_reals; };
  if (plan.scoring == Scoring::hard && std::any_of(plan.branches.begin(), plan.branches.end(), has_reals)) {
    fail_at(name.text, "a HARD template takes no REAL variable; use a steep WEIGHT instead");
  }
  if (const Node* backend = statement.find(Kind::backend)) check_backend(plan, backend->children[0].text);
  if (plan.symmetric) check_symmetry(plan, name.text);
  return plan;
}

TemplatePlan plan_stored_template(Resolver& resolver, const Definition& definition) {
  const auto text = std::make_shared<const std::string>(definition.sql);
  TemplatePlan plan =
      locating_mistakes({*text, "template " + definition.name}, [&] { return plan_template(resolver, *text); });
  plan.name = definition.name;
  plan.definition = text;
  return plan;
}

}  // namespace rsmap
