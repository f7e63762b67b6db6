#include "why/recalled_network.hpp"

#include "parse/parser.hpp"
#include "plan/model_planner.hpp"
#include "sql/quote.hpp"
#include "why/typical_values.hpp"

namespace rsmap {

RecalledNetwork::RecalledNetwork(Context& context, PastRun past_run, const AskedCell* freed)
    : run(std::move(past_run)),
      connection_(context.connection()),
      statement_(parse_statement(run.statement)),
      inference_(context, statement_),
      stages_(plan_stages(context.catalog, statement_)) {
  ModelPlan& stage = stages_[run.stage];
  for (VariablePlan& plan : stage.variables) {
    if (run.is_from_results) plan.hidden = was_unknown(connection_, plan);
    if (freed && plan.index == freed->variable_index)
      plan.hidden += (plan.hidden.empty() ? "" : " OR ") + row_with_key(plan.table, freed->key);
  }
  unrolled_.emplace(connection_, stage,
                    UnrollOptions{false, inference_.solving.memory_bytes, inference_.solving.control});
  index_.emplace(network());
  for (const Cliques& cliques : network().templates) typical_.push_back(typical_values(cliques));
  knowledge_ = {cells().evidence(), cells().real_evidence()};
  for (const CellColumn& column : cells().columns()) {
    const auto reads_column = [&](const ModelPlan& earlier) {
      return variable_in(earlier, column.plan->index) != nullptr;
    };
    if (std::none_of(stages_.begin(), stages_.begin() + run.stage, reads_column)) continue;
    read_results(
        column, [&](const auto& key) { return !is_new_in(connection_, stage, column.plan->table, key); }, knowledge_);
  }
}

const Knowledge& RecalledNetwork::chosen_world() {
  if (chosen_world_) return *chosen_world_;
  Knowledge world = knowledge_;
  for (const CellColumn& column : cells().columns()) {
    read_results(
        column, [&](const auto& key) { return knowledge_.is_unknown(find_cell(column, key)); }, world);
  }
  return chosen_world_.emplace(std::move(world));
}

void RecalledNetwork::read_results(const CellColumn& column,
                                   const std::function<bool(const std::vector<Value>&)>& is_wanted,
                                   Knowledge& knowledge) const {
  const VariablePlan& plan = *column.plan;
  if (!has_results(connection_, plan.variable))
    fail("this explains the world that an INFER has chosen, and {} has no results: run it first", plan.variable.name());
  Query query = connection_.prepare(fmt::format("SELECT {0}, {1} FROM main.{2} WHERE {1} IS NOT NULL",
                                                quote_names(plan.table.key_names()), quote_name(plan.variable.column),
                                                quote_name("inferred_" + plan.table.name)));
  for (std::vector<Value>& key : query.rows()) {
    const Value label = std::move(key.back());
    key.pop_back();
    const int cell = find_cell(column, key);
    if (cell < 0 || !is_wanted(key)) continue;
    if (plan.is_real()) {
      knowledge.reals[cell - index_->first_real] = Datum::of(label).is_number() ? Datum::of(label).number() : NAN;
    } else {
      knowledge.labels[cell] = find_label(cell, label);
    }
  }
}

int RecalledNetwork::find_cell(const CellColumn& column, const std::vector<Value>& key) const {
  std::vector<Datum> parts;
  std::vector<int> positions;
  for (const Value& part : key) {
    positions.push_back(static_cast<int>(parts.size()));
    parts.push_back(Datum::of(part));
  }
  const int row = column.rows.find(parts.data(), positions);
  return row == RowIndex::not_found ? -1 : (column.plan->is_real() ? index_->first_real : 0) + column.first + row;
}

int RecalledNetwork::cell_of(const AskedCell& asked) const {
  const int cell = find_cell(cells().column(asked.variable_index), asked.key);
  if (cell < 0) fail("{} is outside the scope of that INFER", asked.describe());
  return cell;
}

const CellColumn& RecalledNetwork::column_of(int cell) const {
  return cells().column_of(index_->is_real(cell) ? cell - index_->first_real : cell, index_->is_real(cell));
}

std::vector<Value> RecalledNetwork::key_of(int cell) const {
  const CellColumn& column = column_of(cell);
  std::vector<Value> key;
  for (const Datum& part : column.rows.key(cell - (index_->is_real(cell) ? index_->first_real : 0) - column.first))
    key.push_back(part.value());
  return key;
}

Value RecalledNetwork::key_argument(int cell) const {
  std::vector<Value> key = key_of(cell);
  if (key.size() == 1) return key[0];
  for (Value& part : key) {
    if (std::holds_alternative<Blob>(part)) part = literal(part);  // JSON has no bytes
  }
  return connection_.texts("SELECT json_array(" + join(Names(key.size(), "?")) + ")", key)[0];
}

int RecalledNetwork::find_label(int cell, const Value& label) const {
  const LabelSet& set = cells().labels(cell);
  std::string packed;
  Datum::of(label).pack(packed);
  if (const auto found = set.position_of_packed.find(packed); found != set.position_of_packed.end())
    return found->second;
  // The column's affinity may have made a number of text, or text of a number.
  const auto found = std::find_if(set.labels.begin(), set.labels.end(),
                                  [&](const Value& own) { return unquote(literal(own)) == unquote(literal(label)); });
  return found == set.labels.end() ? -1 : static_cast<int>(found - set.labels.begin());
}

std::shared_ptr<RecalledNetwork> Recollection::network_of(const AskedCell& cell, const Value& model, bool frees) {
  PastRun run = runs_.find(cell, model);
  if (!latest_ || latest_has_freed_ || latest_->run != run) {
    latest_.reset();
  } else if (!frees || latest_->knowledge().is_unknown(latest_->cell_of(cell))) {
    return latest_;
  }
  // A cell that was hidden is freed anyway, and its network serves for others.
  const std::optional<StoredCell> stored = stored_cell(context.connection(), cell.variable, cell.table, cell.key);
  const bool was_hidden = run.is_from_results && stored && stored->certainty != Value(1.0);
  latest_has_freed_ = frees && cell.content != Value(nullptr) && !was_hidden;
  return latest_ = std::make_shared<RecalledNetwork>(context, std::move(run), latest_has_freed_ ? &cell : nullptr);
}

}  // namespace rsmap
