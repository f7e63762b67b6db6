#pragma once

#include <array>

#include "backends/junction_tree/bucket.hpp"

// The inner loops of exact inference, written so that the compiler turns them into vector instructions.
namespace rsmap {

template <class Ring>
class Blocks {
 public:
  using Input = typename Bucket<Ring>::Input;
  using Shape = typename Bucket<Ring>::Shape;
  using Workspace = typename Bucket<Ring>::Workspace;

  Blocks(const Shape& shape, Workspace& space) : shape_(shape), space_(space), size_(shape.block) {}

  /// Returns the largest entry that it wrote.
  double collect(size_t first, size_t end, double* message) {
    double top = Ring::zero;
    for (size_t outer = first; outer < end; ++outer) {
      locate(outer);
      double* __restrict sums = message + outer * size_;
      const double* __restrict row = space_.row.data();
      std::fill_n(sums, size_, Ring::zero);
      for (size_t label = 0; label < shape_.weights.size(); ++label) {
        if (!compute_row(label, Ring::one, nullptr)) continue;
        for (size_t i = 0; i < size_; ++i) sums[i] = Ring::add(sums[i], row[i]);
      }
      top = std::max(top, total<LogMax>(sums));
    }
    return top;
  }

  void distribute(size_t first, size_t end, const double* message, double scale) {
    for (size_t outer = first; outer < end; ++outer) {
      locate(outer);
      for (size_t label = 0; label < shape_.weights.size(); ++label) {
        const bool possible = compute_row(label, scale, message + outer * size_);
        const double mass = possible ? total<Ring>(space_.row.data()) : Ring::zero;
        space_.sums[label] = Ring::add(space_.sums[label], mass);
        for (size_t index = 0; index < shape_.inputs.size(); ++index) {
          const Input& input = shape_.inputs[index];
          const size_t start = space_.starts[index] + label * input.label_stride;
          if (input.in_place()) {
            replace(input, mass, input.target + start);
          } else if (input.target && mass != Ring::zero) {
            project(input, mass, &space_.sums[input.first_sum + start]);
          }
        }
      }
    }
  }

  void multiply_in(const Input& input, const double* values, double* row) const {
    along(input, values, [row](size_t i, double value) { row[i] = Ring::multiply(row[i], value); });
  }

 private:
  /// Finds each input's entries for one combination of the outer variables.
  void locate(size_t outer) {
    const size_t count = shape_.outer_labels.size();
    std::fill(space_.starts.begin(), space_.starts.end(), 0);
    for (size_t place = count; place-- > 0; outer /= shape_.outer_labels[place]) {
      const size_t label = outer % shape_.outer_labels[place];
      for (size_t index = 0; index < space_.starts.size(); ++index)
        space_.starts[index] += label * shape_.outer_strides[index * count + place];
    }
  }

  /// Calls visit(i, the input's entry) for each place i of a block.
  template <class Entry, class Visit>
  void along(const Input& input, Entry* __restrict values, const Visit& visit) const {
    if (input.stride == 1) {
      for (size_t i = 0; i < size_; ++i) visit(i, values[i]);
    } else if (input.stride == Input::irregular) {
      const std::uint32_t* offsets = &shape_.offsets[input.first_offset];
      for (size_t i = 0; i < size_; ++i) visit(i, values[offsets[i]]);
    } else {
      const size_t stride = input.stride;
      for (size_t i = 0; i < size_; ++i) visit(i, values[i * stride]);
    }
  }

  /// Returns false, and leaves the row alone, if it is plainly all zeros.
  bool compute_row(size_t label, double scale, const double* __restrict message) {
    const auto entries = [&](size_t index) {
      return shape_.inputs[index].values + space_.starts[index] + label * shape_.inputs[index].label_stride;
    };
    double weight = shape_.weights[label];
    for (size_t index = 0; index < shape_.inputs.size(); ++index) {
      if (shape_.inputs[index].stride == 0) weight = Ring::multiply(weight, *entries(index));
    }
    if (weight == Ring::zero) return false;
    weight = Ring::multiply(weight, scale);

    double* __restrict row = space_.row.data();
    const bool has_common = !shape_.common.empty();
    bool started = has_common;
    for (size_t i = 0; has_common && i < size_; ++i) row[i] = Ring::multiply(weight, shape_.common[label * size_ + i]);
    for (size_t index = 0; index < shape_.inputs.size(); ++index) {
      const Input& input = shape_.inputs[index];
      if (input.stride == 0 || (has_common && input.ignores_outer)) continue;
      if (started) {
        multiply_in(input, entries(index), row);
      } else {
        along(input, entries(index), [row, weight](size_t i, double value) { row[i] = Ring::multiply(weight, value); });
      }
      started = true;
    }
    if (!started) std::fill_n(row, size_, weight);
    for (size_t i = 0; message && i < size_; ++i) row[i] = Ring::multiply(row[i], message[i]);
    return true;
  }

  /// Several running totals, because a single one would make each addition wait for the last.
  template <class Adder>
  double total(const double* values) const {
    constexpr size_t lanes = 8;
    double result = Adder::zero;
    size_t i = 0;
    if (size_ >= 2 * lanes) {
      std::array<double, lanes> totals{};
      std::copy_n(values, lanes, totals.begin());
      for (i = lanes; i + lanes <= size_; i += lanes) {
        for (size_t lane = 0; lane < lanes; ++lane) totals[lane] = Adder::add(totals[lane], values[i + lane]);
      }
      for (const double part : totals) result = Adder::add(result, part);
    }
    for (; i < size_; ++i) result = Adder::add(result, values[i]);
    return result;
  }

  void project(const Input& input, double mass, double* sums) const {
    const double* row = space_.row.data();
    if (input.stride == 0) return void(sums[0] = Ring::add(sums[0], mass));
    along(input, sums, [row](size_t i, double& sum) { sum = Ring::add(sum, row[i]); });
  }

  void replace(const Input& input, double mass, double* __restrict message) {
    if (mass == Ring::zero) return void(std::fill_n(message, input.block_entries, Ring::zero));
    const double* __restrict marginal = input.stride == 0 ? &mass : space_.row.data();
    if (input.stride > 1) {
      std::fill_n(space_.part.data(), input.block_entries, Ring::zero);
      project(input, mass, space_.part.data());
      marginal = space_.part.data();
    }
    for (size_t i = 0; i < input.block_entries; ++i) message[i] = Ring::divide(marginal[i], message[i]);
  }

  const Shape& shape_;
  Workspace& space_;
  const size_t size_;
};

}  // namespace rsmap
