#include "functions/table_function.hpp"

#include <algorithm>

#include "functions/table_cache.hpp"
#include "support/mistake.hpp"

namespace rsmap {
namespace {

struct Definition {
  TableFunction function;
  std::shared_ptr<BlobShelf> shelf;
};

struct VirtualTable : sqlite3_vtab {
  VirtualTable(const Definition& definition, sqlite3* database)
      : sqlite3_vtab(), function(definition.function), shelf(*definition.shelf), database(database) {}

  const TableFunction& function;
  BlobShelf& shelf;
  sqlite3* database;
  TableCache cache;
  int open_scans = 0;
};

struct Scan : sqlite3_vtab_cursor {
  std::shared_ptr<const ComputedTable> computed;
  NodeIndex node = 0;
  NodeIndex end = 0;
  /// The current node's rows, and where the current row begins.
  std::vector<Cell> cells;
  size_t offset = 0;

  [[nodiscard]] VirtualTable& table() const { return *static_cast<VirtualTable*>(pVtab); }

  /// Moves to the first row of this or a later node.
  void seek_rows() {
    cells.clear();
    for (offset = 0; node < end; ++node) {
      computed->table->append_rows(node, cells);
      if (!cells.empty()) return;
    }
  }
};

Scan& scan_of(sqlite3_vtab_cursor* cursor) { return *static_cast<Scan*>(cursor); }

/// Keeps exceptions from crossing into SQLite.
template <class Work>
int guarded(VirtualTable& table, const Work& work) {
  try {
    work();
    return SQLITE_OK;
  } catch (const std::bad_alloc&) {
    return SQLITE_NOMEM;
  } catch (const std::exception& error) {
    sqlite3_free(table.zErrMsg);
    table.zErrMsg = sqlite3_mprintf("%s(): %s", table.function.name.c_str(), error.what());
    return SQLITE_ERROR;
  }
}

int connect(sqlite3* database, void* data, int /*argc*/, const char* const* /*argv*/, sqlite3_vtab** table,
            char** /*error*/) {
  const auto& definition = *static_cast<const Definition*>(data);
  Names columns = definition.function.columns;
  // Parameters are hidden columns. These names keep `radius` or `source` in a query from being ambiguous.
  for (const std::string& name : definition.function.parameters) columns.push_back("`argument " + name + "` HIDDEN");
  const int status = sqlite3_declare_vtab(database, fmt::format("CREATE TABLE x({})", join(columns)).c_str());
  if (status != SQLITE_OK) return status;
  sqlite3_vtab_config(database, SQLITE_VTAB_INNOCUOUS);
  *table = new VirtualTable(definition, database);
  return SQLITE_OK;
}

/// The position of an `=` constraint on the column, a usable one if there is any, or -1.
int find_equality(const sqlite3_index_info& plan, size_t column) {
  int found = -1;
  for (int i = 0; i < plan.nConstraint; ++i) {
    const auto& constraint = plan.aConstraint[i];
    if (constraint.iColumn != static_cast<int>(column) || constraint.op != SQLITE_INDEX_CONSTRAINT_EQ) continue;
    if (constraint.usable) return i;
    found = i;
  }
  return found;
}

/// Has start() receive the arguments, whose count is the plan's number, and then the node to look up, if any.
int choose_plan(sqlite3_vtab* base, sqlite3_index_info* plan) {
  auto& table = *static_cast<VirtualTable*>(base);
  const TableFunction& function = table.function;
  table.shelf.clear_if_idle(table.database);
  size_t count = 0;
  while (count < function.parameters.size()) {
    const int argument = find_equality(*plan, function.columns.size() + count);
    if (argument < 0) break;
    if (!plan->aConstraint[argument].usable) return SQLITE_CONSTRAINT;
    plan->aConstraintUsage[argument] = {static_cast<int>(++count), 1};
  }
  plan->idxNum = static_cast<int>(count);
  const int key = find_equality(*plan, 0);
  const bool looks_up =
      key >= 0 && plan->aConstraint[key].usable && same_name(sqlite3_vtab_collation(plan, key), "binary");
  if (looks_up) plan->aConstraintUsage[key].argvIndex = plan->idxNum + 1;
  // A look-up is priced high, so that the function is the outer loop wherever the planner has the choice.
  plan->estimatedRows = looks_up ? 1 : 10'000;
  plan->estimatedCost = looks_up ? 1e4 : 2e4;
  // The branches of an OR are also planned without the arguments, so only start() can tell that they are missing.
  if (count + function.optional_count < function.parameters.size()) plan->estimatedCost = 1e50;
  return SQLITE_OK;
}

int start(sqlite3_vtab_cursor* cursor, int argument_count, const char* /*plan*/, int count, sqlite3_value** values) {
  Scan& scan = scan_of(cursor);
  return guarded(scan.table(), [&] {
    const TableFunction& function = scan.table().function;
    const Arguments arguments(values, argument_count);
    scan.node = scan.end = 0;
    if (arguments.size() + function.optional_count < function.parameters.size()) {
      fail("the argument '{}' is missing", function.parameters[arguments.size()]);
    }
    if (std::any_of(arguments.begin(), arguments.end(), is_null)) return;
    scan.computed = scan.table().cache.get(function, arguments);
    scan.end = scan.computed->table->nodes().size();
    if (count > argument_count) std::tie(scan.node, scan.end) = scan.computed->candidates(values[argument_count]);
    scan.seek_rows();
  });
}

int next_row(sqlite3_vtab_cursor* cursor) {
  Scan& scan = scan_of(cursor);
  scan.offset += scan.table().function.columns.size() - 1;
  if (scan.offset < scan.cells.size()) return SQLITE_OK;
  ++scan.node;
  return guarded(scan.table(), [&] { scan.seek_rows(); });
}

void set_result(sqlite3_context* context, std::int64_t integer) { sqlite3_result_int64(context, integer); }
void set_result(sqlite3_context* context, double real) { sqlite3_result_double(context, real); }
void set_result(sqlite3_context* context, const Value* node) {
  if (const auto* integer = std::get_if<std::int64_t>(node)) return set_result(context, *integer);
  if (const auto* real = std::get_if<double>(node)) return set_result(context, *real);
  if (const auto* text = std::get_if<std::string>(node)) {
    return sqlite3_result_text64(context, text->data(), text->size(), SQLITE_TRANSIENT, SQLITE_UTF8);
  }
  if (const auto* blob = std::get_if<Blob>(node)) {
    if (blob->empty()) return sqlite3_result_zeroblob(context, 0);
    sqlite3_result_blob64(context, blob->data(), blob->size(), SQLITE_TRANSIENT);
  }
}

int read_column(sqlite3_vtab_cursor* cursor, sqlite3_context* context, int column) {
  const Scan& scan = scan_of(cursor);
  if (column == 0) {
    set_result(context, &scan.computed->table->nodes()[scan.node]);
  } else if (static_cast<size_t>(column) < scan.table().function.columns.size()) {
    std::visit([&](auto cell) { set_result(context, cell); }, scan.cells[scan.offset + column - 1]);
  }
  return SQLITE_OK;
}

int read_rowid(sqlite3_vtab_cursor* cursor, sqlite3_int64* rowid) {
  *rowid = static_cast<sqlite3_int64>(std::uint64_t{scan_of(cursor).node} << 32U | scan_of(cursor).offset);
  return SQLITE_OK;
}

int open_scan(sqlite3_vtab* base, sqlite3_vtab_cursor** cursor) {
  auto& table = *static_cast<VirtualTable*>(base);
  return guarded(table, [&] {
    *cursor = new Scan();
    ++table.open_scans;
  });
}

int close_scan(sqlite3_vtab_cursor* cursor) {
  // A correlated subquery opens its next scan before it closes the last, so the cache lasts for the statement.
  VirtualTable& table = scan_of(cursor).table();
  if (--table.open_scans == 0) table.cache.clear();
  delete &scan_of(cursor);
  return SQLITE_OK;
}

int disconnect(sqlite3_vtab* table) {
  delete static_cast<VirtualTable*>(table);
  return SQLITE_OK;
}

constexpr sqlite3_module callbacks{
    .xConnect = connect,
    .xBestIndex = choose_plan,
    .xDisconnect = disconnect,
    .xOpen = open_scan,
    .xClose = close_scan,
    .xFilter = start,
    .xNext = next_row,
    .xEof = [](sqlite3_vtab_cursor* cursor) { return scan_of(cursor).node < scan_of(cursor).end ? 0 : 1; },
    .xColumn = read_column,
    .xRowid = read_rowid,
};

}  // namespace

void register_table_function(const Connection& connection, TableFunction function, std::shared_ptr<BlobShelf> shelf) {
  auto* definition = new Definition{std::move(function), std::move(shelf)};
  sqlite3_create_module_v2(connection.handle(), definition->function.name.c_str(), &callbacks, definition,
                           [](void* data) { delete static_cast<Definition*>(data); });
}

}  // namespace rsmap
