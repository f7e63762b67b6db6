#include <filesystem>

#include "files/replace_file.hpp"
#include "parse/parser.hpp"
#include "plan/model_planner.hpp"
#include "sql/quote.hpp"
#include "statements/statements.hpp"

namespace rsmap {
namespace {

std::string literals(const std::vector<Value>& values) {
  Names parts;
  for (const Value& value : values) parts.push_back(literal(value));
  return "(" + join(parts) + ")";
}

/// A stored CREATE statement that also works where the name is taken.
std::string replacing(std::string_view definition) {
  const Node statement = parse_statement(definition);
  constexpr std::string_view create = "CREATE";
  return (statement.find(Kind::or_replace) ? std::string(statement.text)
                                           : "CREATE OR REPLACE" + std::string(statement.text.substr(create.size()))) +
         ";\n";
}

std::string weight_statements(const Connection& connection, const ModelPlan& model) {
  constexpr size_t rows_per_statement = 500;
  std::string script = fmt::format("DELETE FROM rs_weight WHERE model = {};", literal(model.name));
  Query query = connection.prepare(
      "SELECT model, template, labels, feature, value FROM rs_weight WHERE model = ? AND template = ?");
  for (const TemplatePlan& plan : model.templates) {
    const auto rows = query.with({model.name, plan.name}).rows();
    for (size_t row = 0; row < rows.size(); ++row) {
      if (row % rows_per_statement == 0)
        script += "\nINSERT INTO rs_weight (model, template, labels, feature, value) VALUES";
      script +=
          "\n  " + literals(rows[row]) + ((row + 1) % rows_per_statement == 0 || row + 1 == rows.size() ? ";" : ",");
    }
  }
  return script + "\n";
}

std::string model_script(const Catalog& catalog, const ModelPlan& model) {
  std::string script =
      "-- A model and its weights. Run it on a database that has the tables that the templates read.\n\n";
  Names domains;
  for (const VariablePlan& plan : model.variables) {
    const std::string& domain = plan.variable.definition;
    if (plan.variable.type == Variable::Type::domain && find_name(domains, domain) < 0) {
      script += fmt::format("CREATE OR REPLACE DOMAIN {} AS {};\n", readable_name(domain), literals(plan.labels));
      domains.push_back(domain);
    }
    script += plan.variable.create_statement() + ";\n";
  }
  for (const TemplatePlan& plan : model.templates) script += "\n" + replacing(*plan.definition);
  script += "\n" + replacing(catalog.definition(Catalog::models, model.name, {}).sql);
  return script + "\n" + weight_statements(catalog.connection(), model);
}

}  // namespace

void export_model(Context& context, Node& statement) {
  const Node& file = statement.children[1];
  const std::filesystem::path path = file.content();
  if (same_name(path.extension().string(), ".uai")) return export_uai(context, statement, path);
  if (!same_name(path.extension().string(), ".sql"))
    fail_at(file.text, "EXPORT MODEL writes a file whose name ends in .sql or .uai");
  replace_file(path, model_script(context.catalog, plan_model(context.catalog, statement)));
}

}  // namespace rsmap
