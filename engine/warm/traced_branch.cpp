#include "warm/traced_branch.hpp"

#include <fmt/core.h>

#include "parse/parser.hpp"
#include "sql/quote.hpp"
#include "warm/cannot_reuse.hpp"
#include "warm/row_by_row.hpp"

namespace rsmap {
namespace {

/// The FROM clause's table, or the select of one table that the planner wrote in its place to apply the scope.
const Node* table_of(const Node& source) {
  const Node& content = source.children[0];
  if (content.kind == Kind::table) return &content;
  if (content.kind != Kind::select || content.children.size() != 1) return nullptr;
  return table_of(content.children[0].find(Kind::sources)->children[0]);
}

bool is_inner_join(const Node& select) {
  const Node& core = select.children[0];
  const auto keeps_unmatched = [](const Node& node) {
    return node.has("LEFT") || node.has("RIGHT") || node.has("FULL");
  };
  const auto spoils = [&](const Node& node) {
    return node.kind == Kind::group_by || node.kind == Kind::having || node.kind == Kind::windows ||
           (node.kind == Kind::join && keeps_unmatched(node)) || (node.kind == Kind::source && !table_of(node));
  };
  return select.children.size() == 1 && !core.has("DISTINCT") && !core.has("VALUES") && !find_within(core, spoils);
}

}  // namespace

int position_of_table(const Connection& connection, const Table& table, std::vector<Table>& tables) {
  for (size_t index = 0; index < tables.size(); ++index) {
    if (tables[index].qualified_name() == table.qualified_name()) return static_cast<int>(index);
  }
  require_plain_table(connection, table);
  tables.push_back(table);
  return static_cast<int>(tables.size() - 1);
}

TracedBranch::TracedBranch(const Connection& connection, const std::string& template_name, Branch& branch,
                           std::vector<Table>& tables) {
  Node select = parse_select(branch.sql);
  if (branch.members || !is_inner_join(select))
    throw CannotReuse("template " + template_name + " is no plain inner join of tables");
  Node& core = select.children[0];
  if (Node* from = core.find(Kind::sources)) {
    for (Node* source : from->all(Kind::source)) add_source(connection, *source, tables);
    for (Node* source : from->all(Kind::source)) {
      if (Node* on = source->find(Kind::on)) add_partners(*on, tables);
    }
    from_ = from->sql();
  }
  if (Node* where = core.find(Kind::where)) {
    add_partners(*where, tables);
    where_ = "(" + where->children[0].sql() + ")";
  }
  Names columns;
  for (const Node* item : core.all(Kind::item)) columns.push_back(item->sql());
  for (const std::string& rowid : rowids_) {
    origin_columns_.push_back(std::find(columns.begin(), columns.end(), rowid) - columns.begin());
    if (origin_columns_.back() == columns.size()) columns.push_back(rowid);
  }
  columns_ = join(columns);
  if (rowids_.empty()) return;
  branch.columns.resize(columns.size());
  branch.sql = fmt::format("SELECT {} FROM {} WHERE {}", columns_, from_, where_);
}

void TracedBranch::add_source(const Connection& connection, Node& node, std::vector<Table>& tables) {
  const Names name = table_of(node)->names();
  const Table table = describe_table(connection, name.back(), name.size() > 1 ? name[0] : "").value_or(Table{});
  const Node* alias = node.find(Kind::alias);
  Source source{alias ? alias->content() : name.back(), position_of_table(connection, table, tables)};
  if (table.has_rowid) {
    // The query may well select the key already.
    std::string column = table.key_is_rowid ? quote_name(table.key_names()[0]) : "_rowid_";
    if (Node& content = node.children[0]; content.kind == Kind::select && !table.key_is_rowid) {
      column = fmt::format("rs_rowid{}", sources_.size());
      content.children[0].children[0].replacement = "*, _rowid_ AS " + column;
    }
    source.rowid = rowids_.emplace_back(quote_name(source.alias) + "." + column);
    origin_tables_.push_back(source.table);
  }
  sources_.push_back(std::move(source));
}

/// Given `e.a = n.id` and a few rows of n, SQLite would index all of e or look up n for each of its rows. With
/// `e.a IN (SELECT id ...)` beside it, one quick scan does.
void TracedBranch::add_partners(Node& clause, const std::vector<Table>& tables) {
  const auto resolve = [&](const Node& side) -> std::pair<Source*, const Column*> {
    const Names parts = side.kind == Kind::column ? side.names() : Names{};
    for (Source& source : sources_) {
      if (parts.empty() || (parts.size() > 1 && !same_name(parts[0], source.alias))) continue;
      const Table& table = tables[source.table];
      const int column = table.find(parts.back());
      if (column >= 0) return {&source, &table.columns[column]};
    }
    return {};
  };
  for (const Node* conjunct : conjuncts(clause.children[0])) {
    const Node& equality = unbracketed(*conjunct);
    if (equality.kind != Kind::predicate || (equality.words != "=" && equality.words != "==")) continue;
    for (const size_t side : {0, 1}) {
      const auto [source, column] = resolve(equality.children[side]);
      const auto [other, other_column] = resolve(equality.children[1 - side]);
      if (!source || !other || source == other) continue;
      if (!same_name(column->comparing.collation, other_column->comparing.collation)) continue;
      const Table& table = tables[source->table];
      source->partners.push_back({quote_name(other->alias) + "." + quote_name(other_column->name),
                                  fmt::format("SELECT {} FROM {}", quote_name(column->name), table.qualified_name()),
                                  table.key_is_rowid && column == &table.columns[table.key[0]]});
    }
  }
}

std::set<Origin> TracedBranch::involving(const Connection& connection, const RowSets& changed, size_t most) const {
  std::set<Origin> origins;
  for (const Source& source : sources_) {
    const RowSet& rows = changed[source.table];
    if (rows.rowids().empty()) continue;
    Names conditions;
    for (const Partner& partner : source.partners) {
      // New rows have neighbouring rowids, and a range is far quicker to test. CAST compares as the key would.
      if (partner.equals_rowid) {
        conditions.push_back(fmt::format("{} BETWEEN CAST({} AS INTEGER) AND CAST({} AS INTEGER)", partner.column,
                                         *rows.rowids().begin(), *rows.rowids().rbegin()));
      }
      conditions.push_back(fmt::format("{} IN ({} WHERE {})", partner.column, partner.values, rows.holds("_rowid_")));
    }
    conditions.insert(conditions.end(), {rows.holds(source.rowid), where_});
    Query query =
        connection.prepare(fmt::format("SELECT {} FROM {} WHERE {}", join(rowids_), from_, join(conditions, " AND ")));
    while (query.step()) {
      Origin origin;
      for (int part = 0; part < std::ssize(rowids_); ++part) origin.push_back(query.integer(part));
      origins.insert(std::move(origin));
      if (origins.size() > most) throw CannotReuse("too many cliques have changed");
    }
  }
  return origins;
}

std::string TracedBranch::query(const std::set<Origin>& origins) const {
  if (origins.empty()) return "SELECT 1 WHERE 0";
  Names rows;
  for (const Origin& origin : origins) {
    Names parts;
    for (const std::int64_t rowid : origin) parts.push_back(std::to_string(rowid));
    rows.push_back("(" + join(parts) + ")");
  }
  Names names;
  Names conditions{where_};
  for (const std::string& rowid : rowids_) {
    names.push_back(fmt::format("rs_origin{}", names.size()));
    conditions.push_back(rowid + " = " + names.back());
  }
  return fmt::format("WITH rs_origins({}) AS (VALUES {}) SELECT {} FROM rs_origins CROSS JOIN {} WHERE {}", join(names),
                     join(rows), columns_, from_, join(conditions, " AND "));
}

}  // namespace rsmap
