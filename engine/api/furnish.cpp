#include "api/furnish.hpp"

#include <algorithm>
#include <set>

#include "api/session_functions.hpp"
#include "functions/functions.hpp"
#include "sql/internal_functions.hpp"
#include "support/mistake.hpp"

namespace rsmap {
namespace {

/// SQLite answers an interrupted write by rolling back the caller's whole transaction, so such a write runs to its end.
int should_stop(void* state) {
  const Session& session = *static_cast<const Session*>(state);
  if (session.depth == 0 || !session.interrupted.is_due()) return 0;
  sqlite3* handle = session.connection.handle();
  for (sqlite3_stmt* query = sqlite3_next_stmt(handle, nullptr); query; query = sqlite3_next_stmt(handle, query)) {
    if (sqlite3_stmt_busy(query) && !sqlite3_stmt_readonly(query)) return sqlite3_get_autocommit(handle);
  }
  return 1;
}

/// A function's name and number of arguments.
using Signature = std::pair<std::string, int>;
using Signatures = std::set<Signature>;
constexpr int any_count = -1;
constexpr int table_valued = -100;

Signatures list_functions(const Connection& connection) {
  Signatures found;
  for (Query list = connection.prepare("PRAGMA function_list"); list.step();) {
    if (list.integer(1) == 0) found.emplace(lower(list.text(0)), list.integer(4));
  }
  for (const std::string& name : connection.texts("PRAGMA module_list")) found.emplace(lower(name), table_valued);
  return found;
}

Signatures functions_added(const Connection& connection, const std::function<void()>& add) {
  const Signatures before = list_functions(connection);
  add();
  Signatures added = list_functions(connection);
  std::erase_if(added, [&](const Signature& signature) { return before.contains(signature); });
  return added;
}

void register_lasting_functions(const Connection& connection) {
  register_internal_functions(connection);
  register_functions(connection);
}

/// The clashes that would cost the application a function. Which are rsmap's is seen on a connection of its own.
void refuse_clashes(Session& session, const Signatures& theirs) {
  Session scratch(*session.owner, Connection(":memory:"), Hooks::kept);
  const Signatures ours = functions_added(scratch.connection, [&] {
    register_lasting_functions(scratch.connection);
    register_session_functions(scratch);
  });
  for (const auto& [name, count] : ours) {
    if (count != any_count && theirs.contains({name, count == table_valued ? table_valued : any_count}))
      fail("cannot adopt this connection: rsmap's function {} would hide the application's", name);
  }
}

void furnish_adopted(Session& session) {
  const Connection& connection = session.connection;
  const Signatures theirs = list_functions(connection);
  const bool was_adopted = theirs.contains({"rs_ln", 1});
  if (theirs.contains({"rsmap_version", 0})) fail("cannot adopt this connection: another rsmap Database has it");
  if (!was_adopted) refuse_clashes(session, theirs);
  // While a statement is under way, SQLite replaces no function.
  Query under_way = connection.prepare("SELECT 1");
  under_way.step();
  if (!was_adopted) register_lasting_functions(connection);
  const Signatures own = functions_added(connection, [&] { register_session_functions(session); });

  session.leave = [handle = connection.handle(), own, hooks = session.hooks] {
    if (hooks == Hooks::lent) sqlite3_progress_handler(handle, 0, nullptr, nullptr);
    for (const auto& [name, count] : own) {
      if (count == table_valued) {
        sqlite3_create_module_v2(handle, name.c_str(), nullptr, nullptr, nullptr);
      } else {
        sqlite3_create_function(handle, name.c_str(), count, SQLITE_UTF8, nullptr, nullptr, nullptr, nullptr);
      }
    }
  };
}

}  // namespace

void furnish_connection(Session& session) {
  constexpr int steps_between_checks = 100000;
  if (session.connection.is_borrowed()) {
    furnish_adopted(session);
  } else {
    register_lasting_functions(session.connection);
    register_session_functions(session);
  }
  if (session.hooks == Hooks::lent)
    sqlite3_progress_handler(session.connection.handle(), steps_between_checks, should_stop, &session);
}

}  // namespace rsmap
