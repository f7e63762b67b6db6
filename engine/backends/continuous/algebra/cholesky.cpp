#include "backends/continuous/algebra/cholesky.hpp"

#include <cmath>

namespace rsmap::continuous {
namespace {

using Panel = Supernodes::Panel;

struct Strided {
  const double* first;
  size_t stride;
};

/// out -= the sum over k < count of scales[k] * columns[k]. Nearly all the time goes here.
inline void subtract_columns(double* __restrict out, int length, Strided columns, Strided scales, int count) {
  int k = 0;
  for (; k + 3 <= count; k += 3) {
    const double* const a = columns.first + k * columns.stride;
    const double* const b = a + columns.stride;
    const double* const c = b + columns.stride;
    const double x = scales.first[k * scales.stride];
    const double y = scales.first[(k + 1) * scales.stride];
    const double z = scales.first[(k + 2) * scales.stride];
    for (int i = 0; i < length; ++i) out[i] -= x * a[i] + y * b[i] + z * c[i];
  }
  for (; k < count; ++k) {
    const double* const a = columns.first + k * columns.stride;
    const double x = scales.first[k * scales.stride];
    for (int i = 0; i < length; ++i) out[i] -= x * a[i];
  }
}

void allow_interruption(const Panel& panel, const Control& control) {
  constexpr int tall = 256;
  if (panel.height >= tall) control.proceed();
}

}  // namespace

bool factorise_in_place(const Supernodes& shape, std::span<double> entries, const PivotRule& rule,
                        const Control& control) {
  std::vector<int> within;
  std::vector<double> update;
  for (int index = 0; index < shape.panel_count(); ++index) {
    const Panel panel = shape.panel(index);
    const size_t height = panel.height;
    double* const own = entries.data() + panel.offset;
    allow_interruption(panel, control);
    for (int j = 0; j < panel.width; ++j) {
      double* const column = own + j * height;
      subtract_columns(column + j, panel.height - j, {own + j, height}, {own + j, height}, j);
      const double pivot = rule(panel.first + j, column[j]);
      if (pivot == 0) return false;
      column[j] = std::sqrt(pivot);
      const double scale = 1 / column[j];
      for (int i = j + 1; i < panel.height; ++i) column[i] *= scale;
    }
    if (panel.height > panel.width && update.size() < height) update.resize(height);
    shape.for_each_later_column(panel, within, [&](int j, size_t column) {
      subtract_columns(&update[j], panel.height - j, {own + j, height}, {own + j, height}, panel.width);
      for (int i = j; i < panel.height; ++i) {
        entries[column + within[i]] += update[i];
        update[i] = 0;
      }
    });
  }
  return true;
}

void solve_lower(const Supernodes& shape, std::span<const double> factor, std::span<double> vector) {
  for (int index = 0; index < shape.panel_count(); ++index) {
    const Panel panel = shape.panel(index);
    for (int j = 0; j < panel.width; ++j) {
      const double* const column = &factor[panel.offset + static_cast<size_t>(j) * panel.height];
      const double value = vector[panel.first + j] /= column[j];
      for (int i = j + 1; i < panel.height; ++i) vector[panel.rows[i]] -= value * column[i];
    }
  }
}

void solve_upper(const Supernodes& shape, std::span<const double> factor, std::span<double> vector) {
  for (int index = shape.panel_count(); index-- > 0;) {
    const Panel panel = shape.panel(index);
    for (int j = panel.width; j-- > 0;) {
      const double* const column = &factor[panel.offset + static_cast<size_t>(j) * panel.height];
      double value = vector[panel.first + j];
      for (int i = panel.height - 1; i > j; --i) value -= column[i] * vector[panel.rows[i]];
      vector[panel.first + j] = value / column[j];
    }
  }
}

void selected_inverse(const Supernodes& shape, std::span<const double> factor, std::span<double> inverse,
                      const Control& control) {
  std::vector<int> within;
  std::vector<double> block;  // the inverse among the panel's rows, in full
  for (int index = shape.panel_count(); index-- > 0;) {
    const Panel panel = shape.panel(index);
    const size_t height = panel.height;
    allow_interruption(panel, control);
    if (block.size() < height * height) block.resize(height * height);
    shape.for_each_later_column(panel, within, [&](int j, size_t column) {
      for (int i = j; i < panel.height; ++i)
        block[j * height + i] = block[i * height + j] = inverse[column + within[i]];
    });
    for (int j = panel.width; j-- > 0;) {
      const double* const column = &factor[panel.offset + j * height];
      double* const out = &inverse[panel.offset + j * height];
      const int rest = panel.height - j - 1;
      std::fill_n(out + j + 1, rest, 0);
      if (rest > 0)
        subtract_columns(out + j + 1, rest, {&block[(j + 1) * (height + 1)], height}, {column + j + 1, 1}, rest);
      const double scale = 1 / column[j];
      double diagonal = scale;
      for (int i = j + 1; i < panel.height; ++i) {
        block[j * height + i] = block[i * height + j] = out[i] *= scale;
        diagonal -= column[i] * out[i];
      }
      block[j * height + j] = out[j] = diagonal * scale;
    }
  }
}

}  // namespace rsmap::continuous
