#pragma once

#include "plan/plan.hpp"

// A warm run counts on each clique being decided by the table rows that it joins, and by nothing else.
// These throw CannotReuse where that is not certain.
namespace rsmap {

/// For the statement, with its scope and HIDING, and for the model's variables and the text of its templates.
void require_row_by_row(const Connection& connection, const Node& statement, const ModelPlan& plan);
/// For a table that the model reads: it must be stored, and writing the results must leave it alone.
void require_plain_table(const Connection& connection, const Table& table);
/// Triggers on the result tables would see other writes than in a cold run, and could make changes unseen.
void require_no_result_triggers(const Connection& connection);

}  // namespace rsmap
