#include "evaluate/trial.hpp"

#include "parse/parser.hpp"
#include "plan/model_planner.hpp"
#include "sql/quote.hpp"
#include "statements/learn_options.hpp"

namespace rsmap {
namespace {

bool remove_prefix(Node& name, std::string_view prefix) {
  if (name.text.size() <= prefix.size() || !same_name(name.text.substr(0, prefix.size()), prefix)) return false;
  name.text.remove_prefix(prefix.size());
  return true;
}

/// A slip of the fingers counts, so that the complaint about it lists the right methods.
bool names_inference_method(const std::string& value) {
  return find_name(inference_methods(), value) >= 0 || !did_you_mean_if_close(value, inference_methods()).empty();
}

}  // namespace

TrialStatements::TrialStatements(Context& context, const Node& evaluate) : evaluate_(evaluate) {
  const Node* hiding = evaluate.find(Kind::hiding);
  hiding_ = hiding ? *hiding : hide_everything(context.catalog);
  Node own{.children = {Node{Kind::option_list}}};
  if (const Node* options = evaluate.find(Kind::option_list)) {
    for (const Node& option : options->children) share_out(option, own.children[0]);
  }
  constexpr int most_bins = 1000;
  bins_ = static_cast<int>(Options(own, {"bins"}).integer("bins", 2, most_bins).value_or(bins_));
  check_options(context);
  // What is rolled back must not be remembered.
  inference_options_.children.push_back(parse("INFER m WITH (warm = 0)").children[1].children[0]);
}

Node TrialStatements::learning(const std::string& condition) {
  Node learn = statement(Kind::learn, condition);
  learn.children.push_back(learning_options_);
  return learn;
}

Node TrialStatements::inference(const std::string& condition) {
  Node infer = statement(Kind::infer, condition);
  infer.children.insert(infer.children.end(), {hiding_, inference_options_});
  return infer;
}

Node TrialStatements::parse(std::string text) { return parse_statement(texts_.emplace_back(std::move(text))); }

Node TrialStatements::statement(Kind kind, const std::string& condition) {
  Node made{.kind = kind, .text = evaluate_.text, .children = {evaluate_.children[0]}};
  const Node* scope = evaluate_.find(Kind::where);
  if (condition.empty()) {
    if (scope) made.children.push_back(*scope);
    return made;
  }
  Node& where = made.children.emplace_back(parse("INFER m WHERE " + condition).children[1]);
  if (scope) where.children[0] = Node{Kind::expr, scope->text, "AND", {scope->children[0], where.children[0]}};
  return made;
}

Node TrialStatements::hide_everything(const Catalog& catalog) {
  Node whole = statement(Kind::infer, "");
  Names variables;
  for (const ModelPlan& stage : plan_stages(catalog, whole)) {
    for (const VariablePlan& plan : stage.variables)
      variables.push_back(quote_name(plan.variable.table) + "." + quote_name(plan.variable.column));
  }
  const Node& model = evaluate_.children[0];
  if (variables.empty()) fail_at(model.text, "model {} has no variable to score", model.content());
  return parse("INFER m HIDING (" + join(variables) + ")").children[1];
}

void TrialStatements::share_out(Node option, Node& own_options) {
  Node& name = option.children[0];
  const bool for_learning = remove_prefix(name, "learn_");
  const bool for_inference = !for_learning && remove_prefix(name, "infer_");
  const std::string word = lower(name.content());
  const bool has_folds = evaluate_.find(Kind::folds) != nullptr;
  const bool inference_takes_it = word == "method" ? names_inference_method(option.children[1].content())
                                                   : find_name(with_inference_options({}), word) >= 0;
  const bool both_take_it = find_name(with_solve_options({"tolerance"}), word) >= 0;
  if (word == "bins") {
    own_options.children.push_back(option);
  } else if (for_inference || (inference_takes_it && !for_learning)) {
    inference_options_.children.push_back(option);
    if (!for_inference && both_take_it && has_folds) learning_options_.children.push_back(option);
  } else {
    learning_options_.children.push_back(option);
  }
}

void TrialStatements::check_options(Context& context) {
  const Node infer = inference("");
  (void)read_inference_options(Options(infer, with_inference_options({})), context.control);
  const Node learn = learning("");
  if (LearnRequest(learn, context.control).is_warm) {
    fail_at(evaluate_.find(Kind::option_list)->text,
            "EVALUATE does not continue from the stored weights: they may have seen the labels that it hides");
  }
  if (!evaluate_.find(Kind::folds) && !learning_options_.children.empty()) {
    fail_at(learning_options_.children[0].text,
            "this is an option of learning, and without FOLDS BY, EVALUATE uses the stored weights");
  }
}

}  // namespace rsmap
