#include "backends/continuous/tape/slopes.hpp"

#include <algorithm>
#include <numbers>

#include "support/mistake.hpp"

namespace rsmap::continuous {
namespace {

using Op = Step::Op;

/// Lets the rules below read as formulas.
struct Symbol {
  Expressions* graph;
  int id;

  [[nodiscard]] Symbol number(double value) const { return {graph, graph->constant(value)}; }
  [[nodiscard]] Symbol with(Op op, Symbol other) const { return {graph, graph->add(op, id, other.id)}; }
  [[nodiscard]] Symbol call(std::string_view name) const { return {graph, graph->call(name, id)}; }
  [[nodiscard]] Symbol power(Symbol exponent) const { return {graph, graph->call("pow", id, exponent.id)}; }
  [[nodiscard]] Symbol inverse() const { return number(1).with(Op::divide, *this); }
  Symbol operator+(Symbol other) const { return with(Op::add, other); }
  Symbol operator-(Symbol other) const { return with(Op::subtract, other); }
  Symbol operator*(Symbol other) const { return with(Op::times, other); }
  Symbol operator+(double other) const { return *this + number(other); }
  Symbol operator*(double other) const { return *this * number(other); }
  Symbol operator-() const { return *this * -1; }
};

Slopes unary(Symbol first, Symbol second) {
  const int zero = first.number(0).id;
  return {{first.id, zero, zero}, {second.id, zero, zero}};
}

Slopes binary(Symbol a, Symbol b, Symbol aa, Symbol ab, Symbol bb) {
  return {{a.id, b.id, a.number(0).id}, {aa.id, ab.id, bb.id}};
}

Slopes linear(Symbol a, Symbol b) { return binary(a, b, a.number(0), a.number(0), a.number(0)); }

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

bool is_staircase(std::string_view name) { return is_among(name, {"floor", "ceil", "ceiling", "round", "trunc"}); }

[[noreturn]] void refuse(std::string_view name) { fail("{}() of a REAL variable has no derivative", name); }

Slopes of_unary_function(std::string_view name, Symbol a, Symbol value) {
  if (is_staircase(name)) return unary(a.number(0), a.number(0));
  if (name == "exp") return unary(value, value);
  if (name == "sin") return unary(a.call("cos"), -value);
  if (name == "cos") return unary(-a.call("sin"), -value);
  if (name == "sinh") return unary(a.call("cosh"), value);
  if (name == "cosh") return unary(a.call("sinh"), value);
  if (name == "tan") return unary(value * value + 1, (value * value + 1) * value * 2);
  if (name == "tanh") return unary(-(value * value) + 1, (value * value + -1) * value * 2);
  if (name == "sqrt") return unary(value.inverse() * 0.5, (value * a).inverse() * -0.25);
  if (name == "ln" || name == "log10") {
    const double scale = name == "ln" ? 1 : std::numbers::log10e;
    return unary(a.inverse() * scale, a.inverse() * a.inverse() * -scale);
  }
  if (name == "atan") {
    const Symbol slope = (a * a + 1).inverse();
    return unary(slope, slope * slope * a * -2);
  }
  if (name == "asin" || name == "acos") {
    const Symbol slope = (-(a * a) + 1).call("sqrt").inverse() * (name == "asin" ? 1 : -1);
    return unary(slope, slope * slope * slope * a);
  }
  refuse(name);
}

Slopes of_binary_function(std::string_view name, Symbol a, Symbol b, Symbol value) {
  if (name == "mod") return linear(a.number(1), (value - a) * b.inverse());

  if (name == "atan2") {
    const Symbol scale = (a * a + b * b).inverse();
    const Symbol by_a = b * scale;
    const Symbol by_b = -(a * scale);
    return binary(by_a, by_b, by_a * by_b * 2, by_b * by_b - by_a * by_a, by_a * by_b * -2);
  }
  if (name == "pow") {
    const Symbol lower = a.power(b + -1);
    const Symbol log = a.call("ln");
    return binary(b * lower, value * log, b * (b + -1) * a.power(b + -2), lower * (b * log + 1), value * log * log);
  }
  refuse(name);
}

}  // namespace

Slopes slopes_of(Expressions& graph, int id) {
  const Step step = graph[id];
  const Symbol value{&graph, id};
  const Symbol a{&graph, step.inputs[0]};
  const Symbol b{&graph, step.inputs[1]};
  const Symbol zero = value.number(0);
  const Symbol one = value.number(1);
  switch (step.op) {
    case Op::add:
      return linear(one, one);
    case Op::subtract:
      return linear(one, -one);
    case Op::multiply:
      return binary(b, a, zero, one, zero);
    case Op::divide:
      return binary(b.inverse(), -(value * b.inverse()), zero, -(b.inverse() * b.inverse()),
                    value * b.inverse() * b.inverse() * 2);
    case Op::absolute:
      return unary(a.with(Op::less, zero) * -2 + 1, zero);
    case Op::minimum:
      return linear(a.with(Op::less, b), b.with(Op::less_equal, a));
    case Op::maximum:
      return linear(b.with(Op::less, a), a.with(Op::less_equal, b));
    case Op::math1:
      return of_unary_function(function_name(step), a, value);
    case Op::math2:
      return of_binary_function(function_name(step), a, b, value);
    case Op::select:
      return {{zero.id, graph.add(Op::select, a.id, one.id, zero.id), graph.add(Op::select, a.id, zero.id, one.id)},
              {zero.id, zero.id, zero.id}};
    default:
      return linear(zero, zero);
  }
}

bool is_rough(const Step& step) {
  // Staircases are left out: they wrap angles, and then jump only where the score is far below its peak.
  return step.op == Op::absolute || step.op == Op::minimum || step.op == Op::maximum || step.op == Op::less ||
         step.op == Op::less_equal || step.op == Op::equal;
}

bool is_periodic(const Step& step) {
  const std::string_view name = function_name(step);
  return is_staircase(name) || is_among(name, {"sin", "cos", "tan", "mod"});
}

}  // namespace rsmap::continuous
