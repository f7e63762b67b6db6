#include "backends/continuous/algebra/cholesky.hpp"

#include <array>
#include <cmath>

#include "backends/continuous/algebra/products.hpp"

namespace rsmap::continuous {
namespace {

using Panel = Supernodes::Panel;

void allow_interruption(const Panel& panel, const Control& control) {
  constexpr int tall = 256;
  if (panel.height >= tall) control.proceed();
}

/// Subtracts a finished panel's products from the panels after it.
class Updater {
 public:
  Updater(const Supernodes& shape, std::span<double> entries) : shape_(shape), entries_(entries.data()) {}

  void apply(const Panel& panel) {
    const View own{entries_ + panel.offset, 1, static_cast<size_t>(panel.height)};
    if (panel.width == 1) return apply_narrow<1>(panel, own);
    if (panel.width == 2) return apply_narrow<2>(panel, own);
    if (panel.width == 3) return apply_narrow<3>(panel, own);
    const View transposed{own.first, own.across, 1};
    products_.resize(std::max(products_.size(), product_columns * own.across));
    shape_.for_each_later_column(panel, within_, [&](int j, size_t column) {
      const int turn = (j - panel.width) % product_columns;
      if (turn == 0) {
        negated_product(&products_[j], own.across, own.from(j, 0), transposed.from(0, j), panel.height - j, panel.width,
                        std::min(product_columns, panel.height - j));
      }
      const double* const product = &products_[turn * own.across];
      for (int i = j; i < panel.height; ++i) entries_[column + within_[i]] += product[i];
    });
  }

 private:
  template <int width>
  void apply_narrow(const Panel& panel, View own) {
    shape_.for_each_later_column(panel, within_, [&](int j, size_t column) {
      std::array<double, width> scales;
      for (int k = 0; k < width; ++k) scales[k] = own(j, k);
      for (int i = j; i < panel.height; ++i) {
        double product = scales[0] * own(i, 0);
        for (int k = 1; k < width; ++k) product += scales[k] * own(i, k);
        entries_[column + within_[i]] -= product;
      }
    });
  }

  const Supernodes& shape_;
  double* entries_;
  std::vector<int> within_;
  std::vector<double> products_;
};

}  // namespace

bool factorise_in_place(const Supernodes& shape, std::span<double> entries, const PivotRule& rule,
                        const Control& control) {
  Updater updater(shape, entries);
  for (int index = 0; index < shape.panel_count(); ++index) {
    const Panel panel = shape.panel(index);
    const size_t height = panel.height;
    double* const own = entries.data() + panel.offset;
    allow_interruption(panel, control);
    for (int j = 0; j < panel.width; ++j) {
      double* const column = own + j * height;
      subtract_column_product(column + j, {own + j, 1, height}, {own + j, height, 0}, panel.height - j, j);
      const double pivot = rule(panel.first + j, column[j]);
      if (pivot == 0) return false;
      column[j] = std::sqrt(pivot);
      const double scale = 1 / column[j];
      for (int i = j + 1; i < panel.height; ++i) column[i] *= scale;
    }
    updater.apply(panel);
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
    const View own{&factor[panel.offset], 1, height};
    const View known{block.data(), 1, height};
    const int width = panel.width;
    const int below = panel.height - width;
    if (below > 0)
      negated_product(&inverse[panel.offset + width], height, known.from(width, width), own.from(width, 0), below,
                      below, width);
    for (int j = width; j-- > 0;) {
      const double* const column = own.first + j * height;
      double* const out = &inverse[panel.offset + j * height];
      if (const int after = j + 1; after < width) {
        std::fill(out + after, out + width, 0);
        subtract_column_product(out + after, known.from(after, after), own.from(after, j), width - after,
                                panel.height - after);
        subtract_column_product(out + width, known.from(width, after), own.from(after, j), below, width - after);
      }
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
