// Highway includes this once for each instruction set, so its guard toggles.
#if defined(RSMAP_TABLE_PRODUCTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RSMAP_TABLE_PRODUCTS_INL
#undef RSMAP_TABLE_PRODUCTS_INL
#else
#define RSMAP_TABLE_PRODUCTS_INL
#endif

#include <hwy/highway.h>

#include "backends/pairwise/kernel.hpp"

#define RSMAP_UNROLL _Pragma("GCC unroll 8")

HWY_BEFORE_NAMESPACE();
namespace rsmap::pairwise::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// A table in any Form times a cavity: one message, before scaling.
/// `fixed_width` is 0 if the width is known only at run time, and is then a multiple of 16.
template <int fixed_width, Reduction reduction>
class TableProducts {
 public:
  using D = hn::CappedTag<float, fixed_width == 4 ? 4 : 8>;
  using V = hn::Vec<D>;
  static constexpr D d{};
  static constexpr size_t lanes = hn::MaxLanes(d);

  explicit TableProducts(int labels) : labels_(labels), width_(padded_width(labels)) {}

  [[nodiscard]] HWY_INLINE size_t width() const { return fixed_width > 0 ? fixed_width : width_; }

  HWY_INLINE void apply(Form form, const float* table, const float* cavity, float* out) const {
    if (form == Form::by_sender) return by_sender<1>(table, cavity, out);
    if (form == Form::attractive_potts) return attractive_potts(table, cavity, out);
    if (form == Form::by_receiver) return by_receiver(table, cavity, out);
    repulsive_potts(table, cavity, out);
  }

  HWY_INLINE V total_of(const float* cavity) const {
    V total = hn::LoadU(d, cavity);
    for (size_t i = lanes; i < width(); i += lanes) total = join(total, hn::LoadU(d, cavity + i));
    return join_lanes(total);
  }

  HWY_INLINE V dot(const float* left, const float* right) const { return join_lanes(fold_rows<1>(left, right)); }

  /// `count` consecutive messages through one table, each entry of which is then loaded only once.
  template <size_t count>
  HWY_INLINE void by_sender(const float* table, const float* cavities, float* out) const {
    constexpr size_t vectors = (fixed_width + (fixed_width == 0 ? 16 : 0)) / lanes;
    // With few sums, odd and even rows get their own, to keep enough multiplications in flight.
    constexpr size_t ways = count * vectors < 6 ? 2 : 1;
    const size_t rows = fixed_width == 4 || fixed_width == 8 ? fixed_width : labels_;
    for (size_t first = 0; first < width(); first += vectors * lanes) {
      V totals[ways][count][vectors];
      const auto take_row = [&](size_t row, size_t way, bool starts) HWY_ATTR {
        RSMAP_UNROLL
        for (size_t i = 0; i < vectors; ++i) {
          V entries = hn::LoadU(d, table + row * width() + first + i * lanes);
          if (count > 1) keep_in_register(entries);
          RSMAP_UNROLL
          for (size_t message = 0; message < count; ++message) {
            const V weight = hn::Set(d, cavities[message * width() + row]);
            V& total = totals[way][message][i];
            total = starts ? hn::Mul(weight, entries) : join_product(weight, entries, total);
          }
        }
      };
      take_row(0, 0, true);
      take_row(1, ways - 1, ways == 2);
      // An odd count borrows a row of padding.
#pragma GCC unroll 3
      for (size_t row = 2; row < rows; row += 2) {
        take_row(row, 0, false);
        take_row(row + 1, ways - 1, false);
      }
      RSMAP_UNROLL
      for (size_t at = 0; at < count * vectors; ++at) {
        const V total = totals[0][at / vectors][at % vectors];
        hn::StoreU(ways == 1 ? total : join(total, totals[ways - 1][at / vectors][at % vectors]), d,
                   out + at / vectors * width() + first + at % vectors * lanes);
      }
    }
  }

 private:
  static constexpr bool sums = reduction == Reduction::sum;

  /// GCC would otherwise load it again for each use, and loads are the bottleneck.
  static HWY_INLINE void keep_in_register([[maybe_unused]] V& v) {
#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
    asm("" : "+x"(v.raw));
#endif
  }
  static HWY_INLINE V join(V a, V b) { return sums ? hn::Add(a, b) : hn::Max(a, b); }
  static HWY_INLINE V join_product(V a, V b, V total) {
    return sums ? hn::MulAdd(a, b, total) : hn::Max(hn::Mul(a, b), total);
  }
  static HWY_INLINE V join_lanes(V v) { return sums ? hn::SumOfLanes(d, v) : hn::MaxOfLanes(d, v); }

  /// `count` rows, each folded into lanes / count neighbouring lanes.
  template <size_t count>
  HWY_INLINE V fold_rows(const float* rows, const float* cavity) const {
    V total = hn::Zero(d);
    if constexpr (count == 1) {
      for (size_t i = 0; i < width(); i += lanes)
        total = join_product(hn::LoadU(d, rows + i), hn::LoadU(d, cavity + i), total);
    } else {
#if HWY_TARGET != HWY_SCALAR
      const V low = fold_rows<count / 2>(rows, cavity);
      const V high = fold_rows<count / 2>(rows + count / 2 * width(), cavity);
      total = join(hn::ConcatEven(d, high, low), hn::ConcatOdd(d, high, low));
#endif
    }
    return total;
  }

  HWY_INLINE void by_receiver(const float* table, const float* cavity, float* out) const {
    for (size_t row = 0; row < width(); row += lanes)
      hn::StoreU(fold_rows<lanes>(table + row * width(), cavity), d, out + row);
  }

  HWY_INLINE void attractive_potts(const float* table, const float* cavity, float* out) const {
    const V floor = hn::Mul(total_of(cavity), hn::Set(d, table[1]));
    const V bonus = hn::Set(d, sums ? table[0] - table[1] : table[0]);
    for (size_t i = 0; i < width(); i += lanes)
      hn::StoreU(join_product(hn::LoadU(d, cavity + i), bonus, floor), d, out + i);
  }

  /// Taking a dominant label out of the total would cancel, so for that label the others are added up afresh.
  HWY_INLINE void repulsive_potts(const float* table, const float* cavity, float* out) const {
    const V total = total_of(cavity);
    const V dominant = sums ? hn::Mul(total, hn::Set(d, 0.75F)) : total;
    V rest = hn::Zero(d);
    size_t dominant_count = 0;
    for (size_t i = 0; i < width(); i += lanes) {
      const V own = hn::LoadU(d, cavity + i);
      rest = join(rest, hn::IfThenZeroElse(hn::Ge(own, dominant), own));
      if (!sums) dominant_count += hn::CountTrue(d, hn::Ge(own, dominant));
    }
    rest = dominant_count > 1 ? total : join_lanes(rest);
    for (size_t i = 0; i < width(); i += lanes) {
      const V own = hn::LoadU(d, cavity + i);
      const V others = hn::IfThenElse(hn::Ge(own, dominant), rest, sums ? hn::Sub(total, own) : total);
      hn::StoreU(join_product(own, hn::Set(d, table[0]), hn::Mul(others, hn::Set(d, table[1]))), d, out + i);
    }
  }

  size_t labels_;
  size_t width_;
};

}  // namespace rsmap::pairwise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
