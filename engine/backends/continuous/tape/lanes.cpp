#include "backends/continuous/tape/lanes.hpp"

namespace rsmap::continuous {
namespace {

template <class T>
void grow(std::vector<T>& values, size_t size) {
  if (values.size() < size) values.resize(size);
}

}  // namespace

void Lanes::begin(const Kernel& kernel, int count) {
  kernel_ = &kernel;
  count_ = count;
  grow(integers_, (2 + kernel.discrete_count) * count);
  grow(unknowns_, kernel.unknown_count() * count);
}

double Lanes::table_entry(const Step& step, int lane) {
  const Network& network = model_.network;
  const int clique = cliques()[lane];
  size_t entry = 0;
  for (const int position : kernel_->program.selections[step.selection])
    entry = entry * network.cardinality[network.real.discretes[clique][position]] + labels(position)[lane];
  return network.real.parameters[clique][step.index + entry];
}

void Lanes::load(const Step& step, double* out) {
  const RealNetwork& real = model_.network.real;
  const auto fill = [&](const auto& value_of) {
    for (int lane = 0; lane < count_; ++lane) out[lane] = value_of(lane);
  };
  switch (step.op) {
    case Step::Op::constant:
      return fill([value = step.value](int /*lane*/) { return value; });
    case Step::Op::parameter:
      return fill([&](int lane) { return real.parameters[cliques()[lane]][step.index]; });
    case Step::Op::known:
      return fill([&](int lane) { return model_.evidence[real.reals[cliques()[lane]][step.index]]; });
    case Step::Op::table:
      return fill([&](int lane) { return table_entry(step, lane); });
    default:
      return fill([values = unknown(step.index)](int lane) { return values[lane]; });
  }
}

void Lanes::load_weights(const double* indices, bool raised, double* out) {
  for (int lane = 0; lane < count_; ++lane) {
    // On a branch that is not taken, the index may be anything.
    const double index = static_cast<double>(kernel_->owner.first_weight) + indices[lane];
    const bool exists = indices[lane] >= 0 && index < static_cast<double>(weights_.size());
    out[lane] = exists ? weights_[static_cast<size_t>(index)] + (raised ? 1 : 0) : 0;
    if (raised) integers_[count_ + lane] = exists ? static_cast<int>(index) : no_weight;
  }
}

void Lanes::run(const Tape& tape, int raised) {
  tape_ = &tape;
  const int count = count_;
  grow(registers_, static_cast<size_t>(tape.register_count) * count);
  const auto row = [&](int index) { return registers_.data() + std::max(index, 0) * count; };
  int weight_step = 0;
  for (size_t i = 0; i < tape.steps.size(); ++i) {
    const Step& step = tape.steps[i];
    double* const out = row(tape.targets[i]);
    const double* const a = row(step.inputs[0]);
    if (step.is_arithmetic()) {
      const double* const b = row(step.inputs[1]);
      const double* const c = row(step.inputs[2]);
      with_arithmetic(step, [=](const auto& apply) {
        for (int lane = 0; lane < count; ++lane) out[lane] = apply(a[lane], b[lane], c[lane]);
      });
    } else if (step.op == Step::Op::weight) {
      load_weights(a, weight_step++ == raised, out);
    } else {
      load(step, out);
    }
  }
}

}  // namespace rsmap::continuous
