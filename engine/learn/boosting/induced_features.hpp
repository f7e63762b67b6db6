#pragma once

#include "learn/boosting/vocabulary.hpp"
#include "sql/connection.hpp"

// Rules become ordinary indicator features of an unrolled template, so solvers and weights know nothing of them.
namespace rsmap::boosting {

/// Appends one feature for each rule, under these names. Refuses if that would take more than `memory_bytes`.
/// The caller finds room for their weights.
void add_rule_features(Cliques& cliques, const Vocabulary& vocabulary, std::span<const Rule> rules, const Names& names,
                       double memory_bytes);

/// Appends the rules that rs_weight has for this template of the model. A name that is no rule over the template's
/// items is left for the reader of weights to warn of.
void add_stored_rules(const Connection& connection, const std::string& model, const TemplatePlan& plan,
                      Cliques& cliques, double memory_bytes);

}  // namespace rsmap::boosting
