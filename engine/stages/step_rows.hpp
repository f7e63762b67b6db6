#pragma once

#include "plan/plan.hpp"

// The rows that a model's steps have inserted. rs_step_row has the key and a digest of each, so that the next INFER
// can take them away again and tell which the user has edited.
namespace rsmap {

/// For each insert, the keys of its rows.
using InsertedRows = std::vector<std::vector<std::vector<Value>>>;

/// Runs the inserts, for a hypothesis that will be taken back.
InsertedRows try_steps(const Connection& connection, const std::vector<InsertPlan>& inserts);
/// Whether delete_rows() undoes all that these inserts do: they fire no trigger and advance no counter.
bool can_be_deleted(const Connection& connection, const std::vector<InsertPlan>& inserts);
void delete_rows(const Connection& connection, const std::vector<InsertPlan>& inserts, const InsertedRows& rows);
/// Runs them and records their rows.
void run_steps(const Connection& connection, const std::string& model, const std::vector<InsertPlan>& inserts);

/// Deletes the recorded rows in scope from the tables that the stages insert into. Refuses if one has been edited.
void remove_step_rows(const Connection& connection, const std::vector<ModelPlan>& stages);

}  // namespace rsmap
