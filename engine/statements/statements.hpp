#pragma once

#include "api/session.hpp"
#include "catalog/catalog.hpp"
#include "support/control.hpp"

// One function for each extended statement. Each runs inside a savepoint.
namespace rsmap {

struct Context {
  Session& session;
  Catalog catalog;
  Control control{session.interrupted, session.on_progress};

  [[nodiscard]] const Connection& connection() const { return session.connection; }
  void warn(const std::string& message) const { session.owner->warn(message); }
};

void create_domain(Context& context, const Node& statement);
void alter_domain(Context& context, const Node& statement);
void create_variable(Context& context, const Node& statement);
void create_template(Context& context, const Node& statement);
void create_step(Context& context, const Node& statement);
void create_model(Context& context, const Node& statement);
void drop(Context& context, const Node& statement);
Result infer(Context& context, Node& statement);
Result learn(Context& context, Node& statement);
Result evaluate(Context& context, Node& statement);
Result explain(Context& context, Node& explained);
Result import_file(Context& context, const Node& statement);
void export_model(Context& context, Node& statement);
void export_uai(Context& context, Node& statement, const std::string& path);

}  // namespace rsmap
