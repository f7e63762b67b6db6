#include "why/row_function.hpp"

#include <utility>

#include "functions/result.hpp"
#include "support/mistake.hpp"

namespace rsmap {
namespace {

struct RowTable : sqlite3_vtab {
  explicit RowTable(const RowFunction& function) : sqlite3_vtab(), function(function) {}

  const RowFunction& function;
  /// Shared by the scans that are open, since a correlated subquery opens one for each outer row.
  std::weak_ptr<RowFunction::Call> call;
  bool is_running = false;
};

struct RowScan : sqlite3_vtab_cursor {
  std::shared_ptr<RowFunction::Call> call;
  ValueRows rows;
  size_t position = 0;
};

RowScan& scan_of(sqlite3_vtab_cursor* cursor) { return *static_cast<RowScan*>(cursor); }

int declare(sqlite3* database, void* data, int /*argc*/, const char* const* /*argv*/, sqlite3_vtab** table,
            char** /*error*/) {
  const auto& function = *static_cast<const RowFunction*>(data);
  std::string columns = join(function.columns);
  for (const std::string& name : function.parameters) columns += fmt::format(", `argument {}` HIDDEN", name);
  sqlite3_vtab_config(database, SQLITE_VTAB_DIRECTONLY);
  const int status = sqlite3_declare_vtab(database, fmt::format("CREATE TABLE x({})", columns).c_str());
  if (status == SQLITE_OK) *table = new RowTable(function);
  return status;
}

/// Asks for the arguments in their order, as far as they are given.
int take_arguments(sqlite3_vtab* table, sqlite3_index_info* plan) {
  const int first = static_cast<int>(static_cast<RowTable*>(table)->function.columns.size());
  int count = 0;
  for (int i = 0; i < plan->nConstraint; ++i) {
    const auto& constraint = plan->aConstraint[i];
    if (constraint.iColumn != first + count || constraint.op != SQLITE_INDEX_CONSTRAINT_EQ) continue;
    if (!constraint.usable) return SQLITE_CONSTRAINT;
    plan->aConstraintUsage[i] = {++count, 1};
    i = -1;
  }
  // A call is dear, so it should be the outer loop where it can. The branches of an OR come without arguments.
  plan->estimatedCost = count > 0 ? 1e9 : 1e50;
  plan->estimatedRows = 10;
  return SQLITE_OK;
}

int compute(sqlite3_vtab_cursor* cursor, int /*plan*/, const char* /*plan*/, int count, sqlite3_value** values) {
  RowScan& scan = scan_of(cursor);
  auto& table = *static_cast<RowTable*>(cursor->pVtab);
  const bool was_running = std::exchange(table.is_running, true);
  int status = SQLITE_OK;
  try {
    if (was_running) fail("a template of the model calls this function");
    if (!scan.call) scan.call = table.call.lock();
    if (!scan.call) table.call = scan.call = std::make_shared<RowFunction::Call>(table.function.start());
    std::vector<Value> arguments(table.function.parameters.size());
    for (int i = 0; i < count; ++i) arguments[i] = to_value(values[i]);
    scan.position = 0;
    scan.rows = (*scan.call)(arguments);
  } catch (const std::bad_alloc&) {
    status = SQLITE_NOMEM;
  } catch (const std::exception& error) {
    sqlite3_free(table.zErrMsg);
    table.zErrMsg = sqlite3_mprintf("%s(): %s", table.function.name.c_str(), error.what());
    status = SQLITE_ERROR;
  }
  table.is_running = was_running;
  return status;
}

int give_value(sqlite3_vtab_cursor* cursor, sqlite3_context* context, int column) {
  const std::vector<Value>& row = scan_of(cursor).rows[scan_of(cursor).position];
  const auto give = [&]<class T>(const T& value) {
    if constexpr (std::is_same_v<T, Blob>) {
      sqlite3_result_blob64(context, value.empty() ? static_cast<const void*>("") : value.data(), value.size(),
                            SQLITE_TRANSIENT);
    } else if constexpr (!std::is_null_pointer_v<T>) {
      set_result(context, value);
    }
  };
  if (column < std::ssize(row)) std::visit(give, row[column]);
  return SQLITE_OK;
}

constexpr sqlite3_module callbacks{
    .xConnect = declare,
    .xBestIndex = take_arguments,
    .xDisconnect = [](sqlite3_vtab* table) { return delete static_cast<RowTable*>(table), SQLITE_OK; },
    .xOpen =
        [](sqlite3_vtab* /*table*/, sqlite3_vtab_cursor** cursor) {
          return (*cursor = new (std::nothrow) RowScan()) ? SQLITE_OK : SQLITE_NOMEM;
        },
    .xClose = [](sqlite3_vtab_cursor* cursor) { return delete &scan_of(cursor), SQLITE_OK; },
    .xFilter = compute,
    .xNext = [](sqlite3_vtab_cursor* cursor) { return ++scan_of(cursor).position, SQLITE_OK; },
    .xEof = [](sqlite3_vtab_cursor* cursor) { return scan_of(cursor).position < scan_of(cursor).rows.size() ? 0 : 1; },
    .xColumn = give_value,
    .xRowid =
        [](sqlite3_vtab_cursor* cursor, sqlite3_int64* rowid) {
          return *rowid = static_cast<sqlite3_int64>(scan_of(cursor).position), SQLITE_OK;
        },
};

}  // namespace

void register_row_function(const Connection& connection, RowFunction function) {
  auto* kept = new RowFunction(std::move(function));
  sqlite3_create_module_v2(connection.handle(), kept->name.c_str(), &callbacks, kept,
                           [](void* data) { delete static_cast<RowFunction*>(data); });
}

}  // namespace rsmap
