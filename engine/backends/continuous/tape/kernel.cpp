#include "backends/continuous/tape/kernel.hpp"

#include <algorithm>
#include <bit>

#include "backends/continuous/tape/slopes.hpp"

namespace rsmap::continuous {
namespace {

using Op = Step::Op;

/// Makes a step of each parameter: a constant if all the cliques agree on it, and one step for two that are always
/// equal. That uncovers the exponent of a square, and a residual that the SQL spells out several times.
class ParameterSteps {
 public:
  ParameterSteps(const Lists<double>& parameters, std::span<const int> cliques)
      : parameters_(parameters), cliques_(cliques) {}

  Step of(int index) {
    if (always([&](int clique) { return bits(clique, index) == bits(cliques_[0], index); }))
      return {.op = Op::constant, .value = parameters_[cliques_[0]][index]};
    std::uint64_t hash = 0;
    for (const int clique : cliques_) hash = mix_hash(hash, bits(clique, index));
    const int twin = by_hash_.try_emplace(hash, index).first->second;
    const bool same = twin == index || always([&](int clique) { return bits(clique, index) == bits(clique, twin); });
    return {.op = Op::parameter, .index = same ? twin : index};
  }

 private:
  [[nodiscard]] std::uint64_t bits(int clique, int index) const {
    return std::bit_cast<std::uint64_t>(parameters_[clique][index]);
  }
  template <class Holds>
  [[nodiscard]] bool always(const Holds& holds) const {
    return std::all_of(cliques_.begin(), cliques_.end(), holds);
  }

  const Lists<double>& parameters_;
  std::span<const int> cliques_;
  std::unordered_map<std::uint64_t, int> by_hash_;
};

/// For an instruction whose operands are earlier steps; `ids` has those steps' expressions.
Step operation(const Instruction& instruction, const std::vector<int>& ids) {
  using From = Instruction::Op;
  const auto unary = [&](Op op) { return Step{op, {ids[instruction.a], Step::none, Step::none}, instruction.c}; };
  const auto binary = [&](Op op) {
    return Step{op, {ids[instruction.a], ids[instruction.b], Step::none}, instruction.c};
  };
  switch (instruction.op) {
    case From::weight:
      return unary(Op::weight);
    case From::absolute:
      return unary(Op::absolute);
    case From::math1:
      return unary(Op::math1);
    case From::add:
      return binary(Op::add);
    case From::subtract:
      return binary(Op::subtract);
    case From::multiply:
      return binary(Op::multiply);
    case From::divide:
      return binary(Op::divide);
    case From::minimum:
      return binary(Op::minimum);
    case From::maximum:
      return binary(Op::maximum);
    case From::math2:
      return binary(Op::math2);
    case From::less:
      return binary(Op::less);
    case From::less_equal:
      return binary(Op::less_equal);
    case From::equal:
      return binary(Op::equal);
    default:
      return {Op::select, {ids[instruction.a], ids[instruction.b], ids[instruction.c]}};
  }
}

}  // namespace

Kernel::Kernel(const Network& network, std::span<const int> cliques, std::span<const int> places)
    : owner(network.templates[network.real.template_of[cliques[0]]]),
      program(network.real.programs[network.real.program_of[cliques[0]]]),
      discrete_count(static_cast<int>(network.real.discretes[cliques[0]].size())) {
  for (int position = 0; position < std::ssize(places); ++position) {
    if (places[position] == unknown_count()) unknown_positions.push_back(position);
  }
  ParameterSteps parameters(network.real.parameters, cliques);
  std::vector<int> ids;
  const auto translate = [&](const Instruction& instruction) -> Step {
    if (instruction.op == Instruction::Op::parameter) return parameters.of(instruction.a);
    if (instruction.op == Instruction::Op::table)
      return {.op = Op::table, .index = instruction.a, .selection = instruction.b};
    if (instruction.op != Instruction::Op::real) return operation(instruction, ids);
    if (places[instruction.a] == known) return {.op = Op::known, .index = instruction.a};
    return {.op = Op::unknown, .index = places[instruction.a]};
  };
  for (const Instruction& instruction : program.steps) ids.push_back(graph_.add(translate(instruction)));
  root_ = ids.back();
  score = graph_.tape({&root_, 1});

  const std::vector<int> degree = degrees(graph_, root_);
  quadratic = degree[root_] <= 2;
  periodic.resize(unknown_count());
  std::vector<bool> repeats(root_ + 1);
  for (int id = root_; id >= 0 && !quadratic; --id) {
    const Step& step = graph_[id];
    if (degree[id] == 0) continue;
    // A value compared with itself is only a test for NULL.
    rough = rough || (is_rough(step) && step.inputs[0] != step.inputs[1]);
    if (!repeats[id] && !is_periodic(step)) continue;
    if (step.op == Op::unknown) periodic[step.index] = true;
    for (const int input : step.inputs) {
      if (input != Step::none) repeats[input] = true;
    }
  }
}

const Derivatives& Kernel::derivatives() const {
  std::call_once(compiled_, [&] { derivatives_ = differentiate(std::move(graph_), root_, unknown_count()); });
  return derivatives_;
}

}  // namespace rsmap::continuous
